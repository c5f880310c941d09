#pragma once

#include <type_traits>

namespace reqsan {

template <typename Signature> class FunctionRef;

/// A callable parameter that allocates nothing. It must not outlive its argument.
template <typename Result, typename... Types> class FunctionRef<Result(Types...)> {
public:
  template <typename Callable>
    requires(!std::is_same_v<Callable, FunctionRef>)
  FunctionRef(const Callable &callable) // NOLINT(google-explicit-constructor)
      : callable_(&callable), call_([](const void *target, Types... values) -> Result {
          return (*static_cast<const Callable *>(target))(values...);
        }) {}

  Result operator()(Types... values) const { return call_(callable_, values...); }

private:
  const void *callable_;
  Result (*call_)(const void *, Types...);
};

} // namespace reqsan
