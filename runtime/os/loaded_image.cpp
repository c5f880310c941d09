#include "os/loaded_image.h"

#include <algorithm>

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace reqsan::os {

LoadedImage::LoadedImage(const Module &module) : bias_(module.bias), extent_(module.extent) {
  const auto take_segments_if_own = [](dl_phdr_info *info, std::size_t /*size*/, void *self) {
    LoadedImage &image = *static_cast<LoadedImage *>(self);
    if (static_cast<Address>(info->dlpi_addr) != image.bias_) return 0;
    image.segments_ = {info->dlpi_phdr, info->dlpi_phnum};
    return 1;
  };
  dl_iterate_phdr(take_segments_if_own, this);
}

void LoadedImage::for_each_reference(FunctionRef<void(const Reference &)> visit) const {
  const auto *symbols = pointer_to<const ElfW(Sym)>(address_at(DT_SYMTAB));
  const auto *names = pointer_to<const char>(address_at(DT_STRTAB));
  for (const auto &[table, size] :
       {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
    const std::span relocations(pointer_to<const ElfW(Rela)>(address_at(table)),
                                value_at(size) / sizeof(ElfW(Rela)));
    for (const ElfW(Rela) & relocation : relocations) {
      const auto type = ELF64_R_TYPE(relocation.r_info);
      if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT && type != R_X86_64_64) continue;
      visit({names + symbols[ELF64_R_SYM(relocation.r_info)].st_name,
             pointer_to<void *>(bias_ + static_cast<Address>(relocation.r_offset)),
             type == R_X86_64_JUMP_SLOT});
    }
  }
}

bool LoadedImage::store(void **slot, void *value) const {
  // The loader protects only those pages that the RELRO segment fills to their end.
  const Address page = address_of(slot) / kPageSize * kPageSize;
  const bool is_protected = is_in_segment(PT_GNU_RELRO, PF_R, page + kPageSize - 1);
  if (!is_in_segment(PT_LOAD, PF_W, address_of(slot)) ||
      (is_protected && syscall(SYS_mprotect, page, kPageSize, PROT_READ | PROT_WRITE) != 0))
    return false;
  *slot = value;
  if (is_protected) syscall(SYS_mprotect, page, kPageSize, PROT_READ);
  return true;
}

Range LoadedImage::bytes_of(const ElfW(Phdr) & segment) const {
  return Range::of(pointer_to(bias_ + static_cast<Address>(segment.p_vaddr)), segment.p_memsz);
}

bool LoadedImage::is_in_segment(ElfW(Word) type, ElfW(Word) flag, Address byte) const {
  return std::ranges::any_of(segments_, [&](const ElfW(Phdr) & segment) {
    return segment.p_type == type && (segment.p_flags & flag) != 0 &&
           bytes_of(segment).contains(byte);
  });
}

Address LoadedImage::value_at(int tag) const {
  const auto dynamic = std::ranges::find(segments_, ElfW(Word){PT_DYNAMIC}, &ElfW(Phdr)::p_type);
  if (dynamic == segments_.end()) return 0;
  for (const auto *entry = pointer_to<const ElfW(Dyn)>(bytes_of(*dynamic).begin);
       entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == tag) return static_cast<Address>(entry->d_un.d_val);
  return 0;
}

// glibc adds the bias to these entries only where the dynamic section is writable.
Address LoadedImage::address_at(int tag) const {
  const Address value = value_at(tag);
  return extent_.contains(value) ? value : bias_ + value;
}

} // namespace reqsan::os
