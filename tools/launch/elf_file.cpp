#include "launch/elf_file.h"

#include <algorithm>
#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace reqsan::tools {
namespace {

std::string_view map_file(const std::filesystem::path &path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  struct stat status{};
  const auto size = static_cast<std::size_t>(fstat(file, &status) == 0 ? status.st_size : 0);
  const void *bytes = size != 0 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  close(file);
  if (bytes == MAP_FAILED) return {};
  return {static_cast<const char *>(bytes), size};
}

/// As much of that range as exists. Every read of the file goes through here.
std::string_view part(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return offset < bytes.size() ? bytes.substr(offset, size) : std::string_view();
}

std::string_view string_at(std::string_view table, std::uint64_t offset) {
  const std::string_view rest = part(table, offset, table.size());
  return rest.substr(0, rest.find('\0'));
}

/// Copies, since the offset need not be aligned.
template <typename Entry>
std::vector<Entry> entries(std::string_view bytes, std::uint64_t offset, std::uint64_t count) {
  const std::string_view table = part(bytes, offset, count * sizeof(Entry));
  std::vector<Entry> all(table.size() / sizeof(Entry));
  table.copy(reinterpret_cast<char *>(all.data()), all.size() * sizeof(Entry));
  return all;
}

} // namespace

ElfFile::ElfFile(const std::filesystem::path &path) : bytes_(map_file(path)) {
  if (!bytes_.starts_with(ELFMAG)) return;
  std::memcpy(&header_, bytes_.data(), std::min(bytes_.size(), sizeof header_));
  if (bytes_.size() < sizeof header_)
    kind_ = Kind::Damaged;
  else if (header_.e_ident[EI_CLASS] != ELFCLASS64 || header_.e_machine != EM_X86_64)
    kind_ = Kind::Foreign;
  else if (header_.e_type != ET_EXEC && header_.e_type != ET_DYN)
    kind_ = Kind::NoProgram;
  else
    kind_ = read_segments();
}

ElfFile::~ElfFile() {
  if (!bytes_.empty()) munmap(const_cast<char *>(bytes_.data()), bytes_.size());
}

ElfFile::Kind ElfFile::read_segments() {
  const auto segments = entries<Elf64_Phdr>(bytes_, header_.e_phoff, header_.e_phnum);
  if (header_.e_phentsize != sizeof(Elf64_Phdr) || segments.empty() ||
      segments.size() != header_.e_phnum)
    return Kind::Damaged;

  bool has_interpreter = false;
  std::string_view own_name;
  for (const Elf64_Phdr &segment : segments) {
    const bool is_whole =
        part(bytes_, segment.p_offset, segment.p_filesz).size() == segment.p_filesz;
    if (segment.p_type == PT_LOAD && !is_whole) return Kind::Damaged;
    if (segment.p_type == PT_INTERP) has_interpreter = true;
    if (segment.p_type == PT_DYNAMIC) own_name = read_dynamic(segment, segments);
  }
  // The dynamic linker may itself be run, with the program as its argument.
  if (has_interpreter || own_name.starts_with("ld-")) return Kind::Dynamic;
  return needed_.empty() && header_.e_entry != 0 ? Kind::Static : Kind::NoProgram;
}

// Returns the file's soname.
std::string_view ElfFile::read_dynamic(const Elf64_Phdr &dynamic,
                                       const std::vector<Elf64_Phdr> &segments) {
  auto tags = entries<Elf64_Dyn>(bytes_, dynamic.p_offset, dynamic.p_filesz / sizeof(Elf64_Dyn));
  tags.erase(std::ranges::find(tags, DT_NULL, &Elf64_Dyn::d_tag), tags.end());
  const auto table = std::ranges::find(tags, DT_STRTAB, &Elf64_Dyn::d_tag);
  if (table == tags.end()) return {};

  std::string_view names;
  for (const Elf64_Phdr &segment : segments) {
    const std::uint64_t within = table->d_un.d_ptr - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && within < segment.p_filesz)
      names = part(bytes_, segment.p_offset + within, segment.p_filesz - within);
  }
  std::string_view own_name;
  for (const Elf64_Dyn &tag : tags) {
    if (tag.d_tag == DT_NEEDED) needed_.emplace_back(string_at(names, tag.d_un.d_val));
    if (tag.d_tag == DT_SONAME) own_name = string_at(names, tag.d_un.d_val);
  }
  return own_name;
}

std::vector<Elf64_Shdr> ElfFile::sections() const {
  return entries<Elf64_Shdr>(bytes_, header_.e_shoff, header_.e_shnum);
}

bool ElfFile::is_stripped() const {
  return std::ranges::count(sections(), Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type) == 0;
}

bool ElfFile::defines(std::string_view symbol) const {
  const std::vector<Elf64_Shdr> all = sections();
  for (const Elf64_Shdr &table : all) {
    if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) continue;
    if (table.sh_link >= all.size()) continue;
    const auto names = part(bytes_, all[table.sh_link].sh_offset, all[table.sh_link].sh_size);
    for (const Elf64_Sym &entry :
         entries<Elf64_Sym>(bytes_, table.sh_offset, table.sh_size / sizeof(Elf64_Sym)))
      if (entry.st_shndx != SHN_UNDEF && string_at(names, entry.st_name) == symbol) return true;
  }
  return false;
}

bool ElfFile::contains(std::string_view bytes) const {
  return !bytes_.empty() &&
         memmem(bytes_.data(), bytes_.size(), bytes.data(), bytes.size()) != nullptr;
}

} // namespace reqsan::tools
