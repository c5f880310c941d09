// libdw's own searches by address need .debug_aranges, which Clang does not write, and do not look
// into namespaces or Fortran modules.
#include "inspect/symbols.h"

#include <cstdlib>
#include <filesystem>
#include <memory>

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

namespace reqsan::tools {
namespace {

std::string text_of(const char *text) { return text != nullptr ? text : ""; }

std::string demangled(const std::string &symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

std::string text_of(Dwarf_Die &entry, unsigned name) {
  Dwarf_Attribute attribute{};
  return text_of(dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute)));
}

Dwarf_Word number_of(Dwarf_Die &entry, unsigned name) {
  Dwarf_Attribute attribute{};
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

std::string name_of(Dwarf_Die &function) {
  const std::string symbol = text_of(function, DW_AT_linkage_name);
  return symbol.starts_with("_Z") ? demangled(symbol) : text_of(function, DW_AT_name);
}

/// Adds the functions below `scope` that hold the address, from the innermost outwards.
bool find_functions(Dwarf_Die &scope, Dwarf_Addr address, std::vector<Dwarf_Die> &functions) {
  Dwarf_Die child{};
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    const bool holds = (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
                       dwarf_haspc(&child, address) == 1;
    const bool is_below = find_functions(child, address, functions);
    if (holds) functions.push_back(child);
    if (holds || is_below) return true;
  }
  return false;
}

std::string path_in(Dwarf_Die &unit, const char *file) {
  if (file == nullptr) return {};
  return (std::filesystem::path(text_of(unit, DW_AT_comp_dir)) / file).lexically_normal();
}

Trace frames_in(Dwarf_Die &unit, Dwarf_Addr address) {
  Trace frames(1);
  if (Dwarf_Line *line = dwarf_getsrc_die(&unit, address)) {
    frames[0].file = path_in(unit, dwarf_linesrc(line, nullptr, nullptr));
    dwarf_lineno(line, &frames[0].line);
  }
  Dwarf_Files *files = nullptr;
  dwarf_getsrcfiles(&unit, &files, nullptr);
  std::vector<Dwarf_Die> functions;
  find_functions(unit, address, functions);
  for (Dwarf_Die &function : functions) {
    frames.back().function = name_of(function);
    if (dwarf_tag(&function) == DW_TAG_subprogram) break;
    const char *file = dwarf_filesrc(files, number_of(function, DW_AT_call_file), nullptr, nullptr);
    frames.push_back(
        {"", path_in(unit, file), static_cast<int>(number_of(function, DW_AT_call_line))});
  }
  return frames;
}

} // namespace

Trace frames_at(Dwfl_Module *module, std::uint64_t address) {
  Dwarf_Addr bias = 0;
  Dwarf_Die *unit = dwfl_module_nextcu(module, nullptr, &bias);
  while (unit != nullptr && dwarf_haspc(unit, address - bias) != 1)
    unit = dwfl_module_nextcu(module, unit, &bias);
  Trace frames = unit != nullptr ? frames_in(*unit, address - bias) : Trace(1);
  if (frames.back().function.empty())
    frames.back().function = demangled(text_of(dwfl_module_addrname(module, address)));
  dwfl_module_getelf(module, &bias);
  for (SourceFrame &frame : frames) {
    frame.function = source_name_of(frame);
    frame.module = text_of(
        dwfl_module_info(module, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr));
    frame.offset = address - bias;
  }
  return frames;
}

} // namespace reqsan::tools
