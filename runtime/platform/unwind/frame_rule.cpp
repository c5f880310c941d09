// The formats are those of .eh_frame in the Linux Standard Base, and of DWARF's call frame
// instructions.
#include "platform/unwind/frame_rule.h"

#include <array>
#include <cstring>
#include <string_view>

extern "C" {
struct DwarfBases {
  void *text;
  void *data;
  void *function;
};
// libgcc exports this, but declares it in no public header.
const std::uint8_t *_Unwind_Find_FDE(void *instruction, DwarfBases *bases);
}

namespace reqsan::os {
namespace {

enum Register : std::uint8_t { kFramePointer = 6, kStackPointer = 7, kReturnAddress = 16 };

enum Opcode : std::uint8_t {
  kNop = 0x00,
  kAdvance1 = 0x02,
  kAdvance2 = 0x03,
  kAdvance4 = 0x04,
  kOffsetExtended = 0x05,
  kRestoreExtended = 0x06,
  kUndefined = 0x07,
  kSameValue = 0x08,
  kRegister = 0x09,
  kRememberState = 0x0a,
  kRestoreState = 0x0b,
  kDefineEnd = 0x0c,
  kDefineEndRegister = 0x0d,
  kDefineEndOffset = 0x0e,
  kDefineEndExpression = 0x0f,
  kExpression = 0x10,
  kOffsetExtendedSigned = 0x11,
  kArgumentsSize = 0x2e,
  // These hold an operand in their low six bits.
  kAdvance = 0x40,
  kOffset = 0x80,
  kRestore = 0xc0,
};

constexpr std::uint8_t kOperationFramePointerPlus = 0x70 + kFramePointer;
constexpr std::uint8_t kOperationDereference = 0x06;

class Reader {
public:
  Reader(const std::uint8_t *begin, std::size_t size) : next_(begin), end_(begin + size) {}

  /// The contents of the length-prefixed entry that starts here.
  static Reader entry_at(const std::uint8_t *start) {
    return {start + 4, Reader(start, 4).fixed<std::uint32_t>()};
  }

  [[nodiscard]] bool done() const { return next_ >= end_; }
  [[nodiscard]] const std::uint8_t *position() const { return next_; }

  template <typename T = std::uint8_t> T fixed() {
    T value;
    std::memcpy(&value, next_, sizeof value);
    next_ += sizeof value;
    return value;
  }

  std::int64_t leb128(bool is_signed = false) {
    std::uint64_t value = 0;
    unsigned shift = 0;
    unsigned byte = 0;
    do {
      byte = fixed();
      value |= std::uint64_t{byte & 0x7fU} << shift;
      shift += 7;
    } while ((byte & 0x80U) != 0);
    if (is_signed && (byte & 0x40U) != 0 && shift < 64) value |= ~std::uint64_t{0} << shift;
    return static_cast<std::int64_t>(value);
  }

  std::string_view string() {
    const std::string_view text = reinterpret_cast<const char *>(next_);
    next_ += text.size() + 1;
    return text;
  }

  Reader block() {
    const std::int64_t size = leb128();
    next_ += size;
    return {next_ - size, static_cast<std::size_t>(size)};
  }

  void skip_pointer(unsigned encoding) {
    const unsigned format = encoding & 7U;
    if (format == 1)
      leb128();
    else
      next_ += format == 0 ? sizeof(void *) : 1U << (format - 1);
  }

private:
  const std::uint8_t *next_;
  const std::uint8_t *end_;
};

/// What the entries of many functions have in common.
struct CommonEntry {
  explicit CommonEntry(const std::uint8_t *start) : instructions(Reader::entry_at(start)) {
    instructions.fixed<std::uint32_t>(); // the zero that marks a common entry
    instructions.fixed();                // the version
    const std::string_view augmentation = instructions.string();
    code_factor = instructions.leb128();
    data_factor = instructions.leb128(true);
    instructions.fixed(); // the register of the return address
    is_augmented = augmentation.starts_with('z');
    if (!is_augmented) return;
    Reader data = instructions.block();
    for (const char letter : augmentation) {
      if (letter == 'R') pointer_encoding = data.fixed();
      if (letter == 'L') data.fixed();
      if (letter == 'P') data.skip_pointer(data.fixed());
      if (letter == 'S') is_signal_frame = true;
    }
  }

  Reader instructions;
  std::int64_t code_factor = 0;
  std::int64_t data_factor = 0;
  unsigned pointer_encoding = 0;
  bool is_augmented = false;
  bool is_signal_frame = false;
};

/// Runs call frame instructions up to one place in a function, for the three registers that matter.
class Interpreter {
public:
  Interpreter(const CommonEntry &common, Address distance) : common_(common), distance_(distance) {}

  FrameRule run(Reader own_instructions) {
    for (Reader code : {common_.instructions, own_instructions})
      while (!code.done() && distance_ >= 0)
        if (!step(code)) return {};
    if (!row_.return_address_is_usual || !row_.frame_pointer_is_known) return {};
    FrameRule rule = row_.rule;
    const bool saved_inside = rule.saved == Saved::FromEnd && rule.saved_offset < 0 &&
                              -rule.saved_offset <= rule.end_offset;
    rule.is_simple =
        rule.end != End::StoredAtFramePointer && (rule.saved == Saved::Unchanged || saved_inside);
    return rule;
  }

private:
  using End = FrameRule::End;
  using Saved = FrameRule::SavedFramePointer;

  struct Row {
    FrameRule rule;
    bool return_address_is_usual = true;
    bool frame_pointer_is_known = true;
  };

  void end_from(std::int64_t reg) {
    row_.rule.end = End::Unknown;
    if (reg == kStackPointer) row_.rule.end = End::FromStackPointer;
    if (reg == kFramePointer) row_.rule.end = End::FromFramePointer;
  }

  void end_by(Reader expression) {
    row_.rule.end = End::Unknown;
    if (expression.fixed() != kOperationFramePointerPlus) return;
    row_.rule.end_offset = static_cast<std::int32_t>(expression.leb128(true));
    if (!expression.done() && expression.fixed() == kOperationDereference && expression.done())
      row_.rule.end = End::StoredAtFramePointer;
  }

  void save(std::int64_t reg, Saved how, std::int64_t offset = 0) {
    if (reg == kReturnAddress) row_.return_address_is_usual = how == Saved::FromEnd && offset == -8;
    if (reg != kFramePointer) return;
    row_.rule.saved = how;
    row_.rule.saved_offset = static_cast<std::int32_t>(offset);
    row_.frame_pointer_is_known = true;
  }

  void lose(std::int64_t reg) {
    if (reg == kReturnAddress) row_.return_address_is_usual = false;
    if (reg == kFramePointer) row_.frame_pointer_is_known = false;
  }

  void save_by(std::int64_t reg, Reader expression) {
    lose(reg);
    if (expression.fixed() != kOperationFramePointerPlus) return;
    const std::int64_t offset = expression.leb128(true);
    if (expression.done()) save(reg, Saved::FromFramePointer, offset);
  }

  void restore(std::int64_t reg) {
    save(reg, reg == kReturnAddress ? Saved::FromEnd : Saved::Unchanged, -8);
  }

  /// False for an instruction that compilers do not emit.
  bool step(Reader &code) {
    const unsigned byte = code.fixed();
    const unsigned operand = byte & 0x3fU;
    const unsigned opcode = byte == operand ? byte : byte - operand;
    std::int64_t reg = 0;
    // clang-format off
    switch (opcode) {
    case kNop: break;
    case kAdvance: distance_ -= operand * common_.code_factor; break;
    case kAdvance1: distance_ -= code.fixed() * common_.code_factor; break;
    case kAdvance2: distance_ -= code.fixed<std::uint16_t>() * common_.code_factor; break;
    case kAdvance4: distance_ -= code.fixed<std::uint32_t>() * common_.code_factor; break;
    case kOffset: save(operand, Saved::FromEnd, code.leb128() * common_.data_factor); break;
    case kOffsetExtended:
    case kOffsetExtendedSigned:
      reg = code.leb128();
      save(reg, Saved::FromEnd, code.leb128(opcode == kOffsetExtendedSigned) * common_.data_factor);
      break;
    case kRestore: restore(operand); break;
    case kRestoreExtended: restore(code.leb128()); break;
    case kSameValue: save(code.leb128(), Saved::Unchanged); break;
    case kUndefined: lose(code.leb128()); break;
    case kRegister: lose(code.leb128()); code.leb128(); break;
    case kExpression: reg = code.leb128(); save_by(reg, code.block()); break;
    case kDefineEnd: end_from(code.leb128()); [[fallthrough]];
    case kDefineEndOffset: row_.rule.end_offset = static_cast<std::int32_t>(code.leb128()); break;
    case kDefineEndRegister: end_from(code.leb128()); break;
    case kDefineEndExpression: end_by(code.block()); break;
    case kArgumentsSize: code.leb128(); break;
    case kRememberState:
      if (depth_ == remembered_.size()) return false;
      remembered_[depth_++] = row_;
      break;
    case kRestoreState:
      if (depth_ == 0) return false;
      row_ = remembered_[--depth_];
      break;
    default: return false;
    }
    // clang-format on
    return true;
  }

  const CommonEntry &common_;
  Address distance_; // from the current row to the place that is wanted
  Row row_;
  std::array<Row, 4> remembered_;
  std::size_t depth_ = 0;
};

} // namespace

FrameRule rule_for_return_to(Address return_address) {
  const Address call = return_address - 1;
  DwarfBases bases{};
  const std::uint8_t *start = _Unwind_Find_FDE(pointer_to(call), &bases);
  if (start == nullptr) return {};
  Reader entry = Reader::entry_at(start);
  const std::uint8_t *reference = entry.position();
  const CommonEntry common(reference - entry.fixed<std::uint32_t>());
  if (common.is_signal_frame) return {.end = FrameRule::End::InSignalContext};
  entry.skip_pointer(common.pointer_encoding); // the function's start
  entry.skip_pointer(common.pointer_encoding); // and its size
  if (common.is_augmented) entry.block();
  return Interpreter(common, call - address_of(bases.function)).run(entry);
}

Address function_at(Address instruction) {
  DwarfBases bases{};
  return _Unwind_Find_FDE(pointer_to(instruction), &bases) != nullptr ? address_of(bases.function)
                                                                      : 0;
}

} // namespace reqsan::os
