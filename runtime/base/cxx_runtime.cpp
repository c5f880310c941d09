// The runtime has private copies of what the standard containers need of the C++ library. So they
// stay off the program's malloc, and no part of libstdc++ with a static constructor is linked.

#include "base/memory.h"
#include "common/support/output.h"

#include <new>

#include <unwind.h>

namespace {
constexpr std::size_t kHeaderSize = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
} // namespace

void *operator new(std::size_t size) {
  auto *block = static_cast<std::byte *>(reqsan::memory::allocate(size + kHeaderSize));
  *reinterpret_cast<std::size_t *>(block) = size + kHeaderSize;
  return block + kHeaderSize;
}

void operator delete(void *pointer) noexcept {
  if (pointer == nullptr) return;
  void *block = static_cast<std::byte *>(pointer) - kHeaderSize;
  reqsan::memory::release(block, *static_cast<std::size_t *>(block));
}

void operator delete(void *pointer, std::size_t /*size*/) noexcept { operator delete(pointer); }

// NOLINTBEGIN(bugprone-std-namespace-modification): libstdc++ only declares these.
namespace std {
void __throw_bad_alloc() { reqsan::fatal("an allocation is too large"); }
void __throw_bad_array_new_length() { __throw_bad_alloc(); }
void __throw_system_error(int /*number*/) { reqsan::fatal("a lock was misused"); }
void __throw_length_error(const char *cause) { reqsan::fatal(cause); }
void __throw_logic_error(const char *cause) { reqsan::fatal(cause); }
void __throw_out_of_range_fmt(const char *cause, ...) { reqsan::fatal(cause); }
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

// An MPI error handler may throw through the runtime. Its frames catch nothing and only run
// destructors, for which libgcc's personality is enough.
extern "C" {
// The containers' handlers are for exceptions of their elements, which throw none.
void *__cxa_begin_catch(void * /*exception*/) noexcept { reqsan::fatal("an exception was caught"); }
void __cxa_end_catch() { __cxa_begin_catch(nullptr); }
[[noreturn]] void __cxa_rethrow() { reqsan::fatal("an exception was rethrown"); }

_Unwind_Reason_Code __gcc_personality_v0(int, _Unwind_Action, _Unwind_Exception_Class,
                                         _Unwind_Exception *, _Unwind_Context *);

[[gnu::used]] _Unwind_Reason_Code __gxx_personality_v0(int version, _Unwind_Action actions,
                                                       _Unwind_Exception_Class exception_class,
                                                       _Unwind_Exception *exception,
                                                       _Unwind_Context *context) {
  return __gcc_personality_v0(version, actions, exception_class, exception, context);
}
}
