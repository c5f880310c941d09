#include "globals.h"

#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Module.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

/// Arrays of no or one element stand for any length. Padding may follow one that ends a struct.
bool is_open_ended(const Type *type) {
  if (type->isArrayTy()) return type->getArrayNumElements() <= 1;
  return type->isStructTy() && any_of(type->subtypes(), is_open_ended);
}

} // namespace

std::optional<std::uint64_t> certain_size_of(const GlobalVariable &global) {
  Type *type = global.getValueType();
  // The linker lays a named section's globals side by side, and programs use them as one array.
  if (global.isInterposable() || global.hasSection() || global.hasImplicitSection() ||
      global.getAddressSpace() != 0 || !type->isSized())
    return std::nullopt;
  const std::uint64_t size = global.getDataLayout().getTypeAllocSize(type).getFixedValue();
  if (size == 0) return std::nullopt;
  // `extern char start;` is how programs name an address that the linker defines.
  if (global.isDeclaration() && (size == 1 || is_open_ended(type))) return std::nullopt;
  return size;
}

} // namespace reqsan::pass
