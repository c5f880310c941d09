#include "pass/llvm/analysis/posting_code.h"

#include "pass/llvm/analysis/mpi_calls.h"
#include "pass/llvm/ir/ir_queries.h"
#include "pass/llvm/rewrite/library_calls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

/// These are the starts of names in libstdc++, libc++ and their ABI. The functions call no code of
/// the program's but its allocator.
constexpr StringLiteral kQuietCxxFunctions[] = {
    "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
    "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
    "_ZNSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE",
    "_ZNKSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE",
    "_ZSt18_Rb_tree_",
    "_ZSt28_Rb_tree_",
    "_ZSt29_Rb_tree_",
    "_ZNSt8__detail15_List_node_base",
    "_ZNKSt8__detail20_Prime_rehash_policy",
    "_ZSt11_Hash_bytes",
    "_ZNSt11logic_error",
    "_ZNSt12out_of_range",
    "_ZNSt13runtime_error",
    "_ZNSt16invalid_argument",
    "__cxa_allocate_exception",
    "__cxa_free_exception",
    "__cxa_throw",
    "__cxa_rethrow",
    "__cxa_begin_catch"};

/// LLVM knows the functions that start like this, but its attributes do not show them to be quiet.
constexpr StringLiteral kQuietKnownFunctions[] = {"_Znw", "_Zna", "_Zdl", "_Zda", "strto"};

bool starts_with_any(StringRef name, ArrayRef<StringLiteral> prefixes) {
  return any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

/// Returns whether the name is that of a function such as std::__throw_length_error.
bool is_throw_helper(StringRef name) {
  return name.consume_front("_ZSt") && name.drop_while(isDigit).starts_with("__throw_");
}

bool is_quiet_declaration(const Function &function, const TargetLibraryInfoImpl &c_library) {
  const StringRef name = function.getName();
  if (function.onlyReadsMemory() || is_throw_helper(name) ||
      starts_with_any(name, kQuietCxxFunctions))
    return true;
  if (function.isIntrinsic()) {
    return function.hasFnAttribute(Attribute::NoCallback) &&
           (function.hasNoSync() || function.onlyAccessesArgMemory());
  }
  LibFunc known{};
  return c_library.getLibFunc(function, known) && !name.starts_with("__atomic") &&
         (function.onlyWritesMemory() || function.onlyAccessesInaccessibleMemOrArgMem() ||
          starts_with_any(name, kQuietKnownFunctions));
}

} // namespace

PostingCode::PostingCode(Module &module) {
  // Each definition starts out as quiet, so that recursion alone does not count as a post.
  const TargetLibraryInfoImpl c_library{Triple(module.getTargetTriple())};
  for (const Function &function : module) {
    if (mpi::find_call(function.getName()) != nullptr || posts_for_library(function)) continue;
    if (function.isDeclaration() ? is_quiet_declaration(function, c_library)
                                 : !function.isInterposable())
      quiet_.insert(&function);
  }

  SmallVector<Function *> work;
  const auto posts = [&](const Instruction &instruction) { return includes(instruction); };
  for (Function &function : module)
    if (any_of(instructions(function), posts) && quiet_.erase(&function)) work.push_back(&function);
  while (!work.empty()) {
    for (CallBase *call : direct_calls_of(*work.pop_back_val()))
      if (includes(*call) && quiet_.erase(call->getFunction())) work.push_back(call->getFunction());
  }
}

bool PostingCode::includes(const Instruction &instruction) const {
  if (instruction.isAtomic() || instruction.isVolatile() || is_setjmp(instruction)) return true;
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr) return false;
  // Such a call is left only by a jump, which has its own checks.
  if (call->doesNotReturn() && call->doesNotThrow()) return false;
  return !quiet_.contains(call->getCalledFunction());
}

} // namespace reqsan::pass
