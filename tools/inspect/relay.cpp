#include "inspect/relay.h"

#include "common/support/output.h"

#include <map>
#include <sstream>

namespace reqsan::tools {
namespace {

constexpr std::string_view kMark = "@reqsan-parcel ";
// This size divides the size of the launchers' buffers, so they never read a part of a line from a
// pipe.
constexpr std::size_t kLineSize = 512;
constexpr std::size_t kPieceSize = 440;

struct Shipment {
  std::size_t count = 0;
  std::map<std::size_t, std::string> pieces;
};

} // namespace

Words parcels_of(const std::string &text, std::uint64_t sender) {
  const std::size_t count = text.size() / kPieceSize + 1;
  Words lines;
  for (std::size_t index = 0; index < count; ++index) {
    std::string line = std::string(kMark) + format("%lu %zu %zu <", sender, index, count) +
                       text.substr(index * kPieceSize, kPieceSize) + '>';
    line.resize(kLineSize - 1, ' ');
    lines.push_back(line + '\n');
  }
  return lines;
}

Delivery unpack_parcels(const std::string &output) {
  Delivery delivery;
  std::map<std::uint64_t, Shipment> shipments;
  for (const std::string &line : split_at(output, "\n")) {
    const std::size_t mark = line.find(kMark);
    if (mark == std::string::npos) {
      delivery.other_lines.push_back(line);
      continue;
    }
    std::istringstream fields(line.substr(mark + kMark.size()));
    std::uint64_t sender = 0;
    std::size_t index = 0;
    std::size_t count = 0;
    fields >> sender >> index >> count;
    Shipment &shipment = shipments[sender];
    const std::size_t begin = line.find('<', mark);
    const std::size_t end = line.rfind('>');
    if (!fields || index >= count || end == std::string::npos || begin >= end) continue;
    const std::string piece = line.substr(begin + 1, end - begin - 1);
    shipment.count = count;
    if (index + 1 == count || piece.size() == kPieceSize) shipment.pieces[index] = piece;
  }
  for (const auto &[sender, shipment] : shipments) {
    if (shipment.count == 0 || shipment.pieces.size() != shipment.count) {
      ++delivery.damaged;
      continue;
    }
    std::string &text = delivery.texts.emplace_back();
    for (const auto &[index, piece] : shipment.pieces) text += piece;
  }
  return delivery;
}

} // namespace reqsan::tools
