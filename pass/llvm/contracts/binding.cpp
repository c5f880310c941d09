#include "pass/llvm/contracts/binding.h"

#include "common/support/text.h"

#include <llvm/IR/Argument.h>
#include <llvm/IR/DerivedTypes.h>

namespace reqsan::pass {

using namespace llvm;
using contracts::Operand;
using contracts::Terms;

namespace {

/// A Role lists the types that may give one kind of value.
struct Role {
  StringRef wanted;
  bool takes_pointer;
  unsigned min_bits; // of an integer
  unsigned max_bits;

  [[nodiscard]] bool fits(const Type *type) const {
    if (type->isPointerTy()) return takes_pointer && type->getPointerAddressSpace() == 0;
    return type->isIntegerTy() && type->getIntegerBitWidth() >= min_bits &&
           type->getIntegerBitWidth() <= max_bits;
  }
};

constexpr Role kAddress{"a pointer", true, 64, 64};
constexpr Role kToken{"a pointer or an integer", true, 1, 64};
constexpr Role kSize{"an integer", false, 1, 64};
constexpr Role kDatatype{"an MPI_Datatype (an int or a pointer)", true, 32, 32};

struct Key {
  StringRef word;
  std::optional<Operand> Terms::*operand;
  const Role *role;
  Source BoundRule::*source;
};

constexpr Key kKeys[] = {
    {"reads", &Terms::reads, &kAddress, &BoundRule::address},
    {"writes", &Terms::writes, &kAddress, &BoundRule::address},
    {"pointer", &Terms::pointer, &kAddress, &BoundRule::address},
    {"count", &Terms::count, &kSize, &BoundRule::size},
    {"bytes", &Terms::bytes, &kSize, &BoundRule::size},
    {"type", &Terms::type, &kDatatype, &BoundRule::datatype},
    {"token", &Terms::token, &kToken, &BoundRule::token},
};

std::string in_words(const Type *type) {
  if (type != nullptr && type->isPointerTy()) return "a pointer";
  if (type != nullptr && type->isIntegerTy())
    return "an integer of " + std::to_string(type->getIntegerBitWidth()) + " bits";
  if (type != nullptr && type->isFloatingPointTy()) return "a floating-point number";
  return "neither a plain pointer nor a plain integer";
}

Error misfit(const Twine &cause) { return createStringError(inconvertibleErrorCode(), cause); }

Error misfit(StringRef wanted, const Parameter &parameter, const Twine &found) {
  const std::string name =
      parameter.name.empty() ? "that parameter" : "'" + printable(parameter.name) + "'";
  return misfit("needs " + wanted + ", but " + name + " " + found);
}

Expected<Source> bind_indirect(const Role &role, const Parameter &parameter) {
  Pointee pointee = declared_pointee(parameter);
  if (pointee.type != nullptr && !role.fits(pointee.type))
    return misfit(role.wanted, parameter, "points to what is " + in_words(pointee.type));
  if (&role == &kDatatype) return Source{parameter.value, true};
  if (pointee.type == nullptr) pointee = accessed_pointee(parameter);
  if (pointee.type == nullptr || !role.fits(pointee.type)) {
    // A token that is read at the wrong width would never be completed.
    if (&role == &kToken && parameter.variable == nullptr)
      return misfit("the token's type", parameter, "does not show it; compile with -g");
    // The low half of a wider count is the count, as long as that is below 2^31.
    Type *pointer = parameter.value->getType();
    pointee = {role.takes_pointer ? pointer : Type::getInt32Ty(pointer->getContext())};
  }
  return Source{parameter.value, true, pointee.type, pointee.is_unsigned};
}

Expected<Source> bind_operand(Operand operand, const Role &role, const Parameters &parameters) {
  const std::size_t count = parameters.known.size();
  if (operand.position >= count) {
    if (!parameters.is_complete)
      return misfit("cannot be found, because a parameter such as an empty struct leaves no trace "
                    "of its position; compile with -g");
    return misfit("is past the last parameter: there are " + Twine(count) + ", counted from 0");
  }
  const Parameter &parameter = parameters.known[operand.position];
  const Type *type = parameter.value == nullptr ? nullptr : parameter.value->getType();
  if (operand.indirect) {
    if (type != nullptr && type->isPointerTy()) return bind_indirect(role, parameter);
    return misfit("a pointer to read through", parameter, "is " + in_words(type));
  }
  if (type == nullptr || !role.fits(type))
    return misfit(role.wanted, parameter, "is " + in_words(type));
  return Source{parameter.value, false, nullptr, parameter.value->hasZExtAttr()};
}

std::string name_of(Operand operand, const Parameters &parameters) {
  const std::string &name = parameters.known[operand.position].name;
  return (operand.indirect ? "*" : "") +
         (name.empty() ? "argument " + std::to_string(operand.position) : name);
}

} // namespace

Expected<BoundRule> bind(const Terms &terms, const Parameters &parameters) {
  BoundRule bound_rule;
  bound_rule.verb = terms.verb;
  bound_rule.writes = terms.writes.has_value();
  if (terms.type)
    bound_rule.measure =
        terms.type->indirect ? abi::Measure::ElementsIndirect : abi::Measure::Elements;
  for (const Key &key : kKeys) {
    const std::optional<Operand> &operand = terms.*key.operand;
    if (!operand) continue;
    Expected<Source> source = bind_operand(*operand, *key.role, parameters);
    if (!source)
      return misfit(key.word + (operand->indirect ? "=*" : "=") + Twine(operand->position) + " " +
                    toString(source.takeError()));
    bound_rule.*key.source = *source;
    if (key.role == &kAddress) bound_rule.parameter = name_of(*operand, parameters);
  }
  return bound_rule;
}

} // namespace reqsan::pass
