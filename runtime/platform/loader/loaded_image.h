#pragma once

#include "common/support/function_ref.h"
#include "platform/loader/modules.h"

#include <span>

#include <link.h>

namespace reqsan {

/// The ELF structures of a module, as the loader has mapped them. The module stays loaded
/// meanwhile.
class LoadedImage {
public:
  explicit LoadedImage(const Module &module);

  /// The module's own exported definition of this name, or null.
  [[nodiscard]] ElfW(Sym) * definition_of(const char *name) const;

  /// The function that the loader would bind to for this definition.
  [[nodiscard]] void *function_of(const ElfW(Sym) & definition) const;

  /// Makes the loader bind to `function` from now on. False if the table cannot be written.
  [[nodiscard]] bool redefine(ElfW(Sym) & definition, void *function) const;

  /// The names that the module imports or exports, each ended by a NUL.
  [[nodiscard]] std::string_view symbol_names() const {
    return {names_, static_cast<std::size_t>(value_at(DT_STRSZ))};
  }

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
  [[nodiscard]] std::span<const ElfW(Rela)> relocations(int table_tag, int size_tag) const;
  [[nodiscard]] Range bytes_of(const ElfW(Phdr) & segment) const;
  [[nodiscard]] const ElfW(Phdr) * segment_at(ElfW(Word) type, Address byte) const;
  [[nodiscard]] Address value_at(int tag) const;
  template <typename T> [[nodiscard]] T *table_at(int tag) const;
  [[nodiscard]] int protection_of(Address byte) const;
  template <typename T> [[nodiscard]] bool write(T *place, T value) const;

  Address bias_;
  Range extent_;
  std::span<const ElfW(Phdr)> segments_;
  ElfW(Sym) *symbols_ = nullptr;
  const char *names_ = nullptr;
};

} // namespace reqsan
