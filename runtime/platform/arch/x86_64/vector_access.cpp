// The encodings are those of Intel's Software Developer's Manual, volume 2, chapter 2.
#include "platform/arch/x86_64/vector_access.h"

namespace reqsan {
namespace {

enum Map : std::uint8_t { kMap0F = 1, kMap0F38 = 2, kMap0F3A = 3 };

class Decoder {
public:
  Decoder(std::span<const std::uint8_t> code, const Registers &registers)
      : code_(code), registers_(registers) {}

  std::optional<Range> decode() {
    if (!read_prefixes()) return std::nullopt;
    const unsigned opcode = next();
    if (!is_vector(opcode)) return std::nullopt;
    const std::optional<Address> address = read_address(has_immediate(opcode) ? 1 : 0);
    if (!address || position_ > code_.size()) return std::nullopt;
    return Range{segment_ + *address, segment_ + *address + width_};
  }

private:
  [[nodiscard]] unsigned peek() const { return position_ < code_.size() ? code_[position_] : 0; }

  unsigned next() {
    const unsigned byte = peek();
    ++position_;
    return byte;
  }

  Address next_signed(unsigned bytes) {
    std::uint32_t value = 0;
    for (unsigned i = 0; i < bytes; ++i) value |= next() << (8 * i);
    const Address sign = Address{1} << 8 * bytes >> 1;
    return (value ^ sign) - sign;
  }

  /// Reads everything before the opcode.
  bool read_prefixes() {
    unsigned byte = next();
    for (; byte == 0x66 || byte == 0xf2 || byte == 0xf3 || byte == 0x64 || byte == 0x2e;
         byte = next())
      if (byte == 0x64) segment_ = registers_.thread;
    if (byte == 0xc4 || byte == 0xc5 || byte == 0x62) return read_vector_prefix(byte);
    if ((byte & 0xf0U) == 0x40) {
      extensions_ = byte;
      byte = next();
    }
    if (peek() == 0x38 || peek() == 0x3a) map_ = next() == 0x38 ? kMap0F38 : kMap0F3A;
    return byte == 0x0f;
  }

  bool read_vector_prefix(unsigned first) {
    if (first != 0xc5) {
      const unsigned byte = next();
      extensions_ = ~byte >> 5U;
      map_ = byte & 7U;
    }
    const unsigned byte = next();
    if (first != 0x62) {
      width_ = (byte & 4U) != 0 ? 32 : 16;
    } else {
      width_ = 16 << (next() >> 5U & 3U);
      short_displacement_unit_ = width_;
    }
    return true;
  }

  [[nodiscard]] bool is_vector(unsigned opcode) const {
    const auto within = [=](unsigned first, unsigned last) {
      return opcode >= first && opcode <= last;
    };
    if (map_ != kMap0F) return (map_ == kMap0F38 || map_ == kMap0F3A) && opcode < 0xf0;
    return within(0x10, 0x17) || within(0x28, 0x2f) || within(0x50, 0x7f) || opcode == 0xc2 ||
           opcode == 0xc6 || within(0xd0, 0xfe);
  }

  [[nodiscard]] bool has_immediate(unsigned opcode) const {
    return map_ == kMap0F3A ||
           (map_ == kMap0F && (opcode == 0x70 || opcode == 0xc2 || opcode == 0xc6));
  }

  std::optional<Address> read_address(int immediate_size) {
    constexpr unsigned kHasIndexByte = 4;
    constexpr unsigned kNoIndex = 4;
    constexpr unsigned kNoBase = 5;
    const unsigned operands = next();
    const unsigned mode = operands >> 6U;
    unsigned base = operands & 7U;
    if (mode == 3) return std::nullopt;
    if (mode == 0 && base == kNoBase) {
      const Address displacement = next_signed(4);
      return registers_.instruction + static_cast<Address>(position_) + immediate_size +
             displacement;
    }
    Address address = 0;
    if (base == kHasIndexByte) {
      const unsigned byte = next();
      const unsigned index = (byte >> 3U & 7U) | (extensions_ & 2U) << 2U;
      if (index != kNoIndex) address = registers_.general[index] * (1 << (byte >> 6U));
      base = byte & 7U;
      if (mode == 0 && base == kNoBase) return address + next_signed(4);
    }
    address += registers_.general[base | (extensions_ & 1U) << 3U];
    if (mode == 1) return address + next_signed(1) * short_displacement_unit_;
    return mode == 2 ? address + next_signed(4) : address;
  }

  std::span<const std::uint8_t> code_;
  const Registers &registers_;
  std::size_t position_ = 0;
  unsigned extensions_ = 0; // as in a REX prefix: bit 0 for the base, bit 1 for the index
  unsigned map_ = kMap0F;
  Address width_ = 16;
  Address short_displacement_unit_ = 1;
  Address segment_ = 0;
};

} // namespace

std::optional<Range> vector_operand_of(std::span<const std::uint8_t> code,
                                       const Registers &registers) {
  return Decoder(code, registers).decode();
}

} // namespace reqsan
