#pragma once

#include "os/modules.h"
#include "support/function_ref.h"

#include <span>

#include <link.h>

namespace reqsan::os {

/// The ELF structures of a module, as the loader has mapped them. The module stays loaded
/// meanwhile.
class LoadedImage {
public:
  explicit LoadedImage(const Module &module);

  /// A place where the loader puts the address of a symbol.
  struct Reference {
    const char *name;
    void **slot;
    bool is_call; // until its first use, such a slot may lead to the module's own PLT
  };

  void for_each_reference(FunctionRef<void(const Reference &)> visit) const;

  /// Also where the loader has made the slot read-only. False if it cannot be written.
  [[nodiscard]] bool store(void **slot, void *value) const;

private:
  [[nodiscard]] Range bytes_of(const ElfW(Phdr) & segment) const;
  [[nodiscard]] bool is_in_segment(ElfW(Word) type, ElfW(Word) flag, Address byte) const;

  /// These read an entry of the dynamic section. Its value is 0 if there is none.
  [[nodiscard]] Address value_at(int tag) const;
  [[nodiscard]] Address address_at(int tag) const;

  Address bias_;
  Range extent_;
  std::span<const ElfW(Phdr)> segments_;
};

} // namespace reqsan::os
