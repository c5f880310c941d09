// For a long run: REQSAN_PROPERTY_SEED=1000 REQSAN_PROPERTY_COUNT=500000 ctest -R footprints -V
// MPICH 4.0.2 divides by zero while it unpacks a rare few types, which ends such a run early.
#include "mpi/datatypes/datatype_decoder.h"
#include "platform/loader/next_symbol.h"
#include "random_datatypes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

namespace reqsan::test {
namespace {

using Runs = std::vector<std::pair<Address, Address>>;

constexpr Address kMostBytes = 1 << 18;
constexpr Address kMargin = 4096;

unsigned setting(const char *name, unsigned otherwise) {
  const char *text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : otherwise;
}

/// One byte for each of those in `window`, which is not 0 where it is marked.
struct Marks {
  explicit Marks(Range window) : window(window), bytes(window.size()) {}

  [[nodiscard]] Runs runs() const {
    Runs runs;
    for (Address at = window.begin; at < window.end; ++at) {
      if (bytes[at - window.begin] == 0) continue;
      if (runs.empty() || runs.back().second != at) runs.emplace_back(at, at);
      ++runs.back().second;
    }
    return runs;
  }

  Range window;
  std::vector<char> bytes;
};

/// Where the library says that the elements lie, and a margin.
Range surroundings(MPI_Datatype type, int count) {
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  MPI_Aint begin = 0;
  MPI_Aint span = 0;
  MPI_Type_get_extent(type, &lower_bound, &extent);
  MPI_Type_get_true_extent(type, &begin, &span);
  const Address last = std::max(count - 1, 0) * extent;
  return {begin + std::min<Address>(last, 0) - kMargin,
          begin + span + std::max<Address>(last, 0) + kMargin};
}

Runs unpacked_runs(MPI_Datatype type, int count, int size, Range window) {
  Marks marks(window);
  const std::vector<char> packed(size + 1, '\xbf');
  int position = 0;
  if (size != 0) // MPICH divides by it
    MPI_Unpack(packed.data(), size, &position,
               pointer_to(address_of(marks.bytes.data()) - window.begin), count, type,
               MPI_COMM_SELF);
  return marks.runs();
}

Runs runs_of(const core::Footprint &footprint, Range window) {
  Marks marks(window);
  footprint.for_each_run(window, [&](Range run) {
    std::fill_n(marks.bytes.begin() + (run.begin - window.begin), run.size(), 1);
    return true;
  });
  return marks.runs();
}

/// False if the type is too large to try.
bool compare_with_unpack(unsigned seed) {
  Random random(seed);
  RandomDatatypes types(random);
  MPI_Datatype type = types.make(static_cast<int>(random.between(0, 4)));
  const int count = static_cast<int>(random.between(0, 15) == 0 ? 0 : random.between(1, 4));
  MPI_Count size = 0;
  MPI_Type_size_x(type, &size);
  const Range window = surroundings(type, count);
  if (window.size() > kMostBytes || size * count > kMostBytes) return false;

  SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << count << " of " << type << '\n'
                                  << types.history());
  const mpi::Layout layout = mpi::decode(type);
  const core::Footprint footprint = layout.element.repeated(count, layout.extent);
  const Runs written = unpacked_runs(type, count, static_cast<int>(size * count), window);
  EXPECT_TRUE(layout.is_known);
  EXPECT_EQ(runs_of(footprint, window), written);
  EXPECT_EQ(footprint.empty(), written.empty());
  if (!written.empty()) {
    EXPECT_EQ(std::pair(footprint.begin(), footprint.end()),
              std::pair(written.front().first, written.back().second));
  }
  return true;
}

TEST(DatatypeFootprint, IsWhatUnpackWrites) {
  const unsigned first = setting("REQSAN_PROPERTY_SEED", 1);
  const unsigned count = setting("REQSAN_PROPERTY_COUNT", 5000);
  unsigned tried = 0;
  for (unsigned seed = first; seed < first + count && !HasFailure(); ++seed)
    tried += compare_with_unpack(seed) ? 1 : 0;
  if (!HasFailure()) {
    EXPECT_GE(tried, count / 2);
  }
}

constexpr int kRows = 1'000'000;
constexpr int kColumns = 7;

void expect_strided_column(MPI_Datatype type, Address column) {
  const core::Footprint footprint = mpi::decode(type).element;
  const core::Piece &piece = footprint.piece();
  EXPECT_EQ(piece.pattern, nullptr);
  EXPECT_EQ(piece.begin, column * 8);
  EXPECT_EQ(piece.length, 8);
  EXPECT_EQ(piece.count, kRows);
  EXPECT_EQ(piece.stride, kColumns * 8);
  MPI_Type_free(&type);
}

TEST(DatatypeFootprint, OfVectorColumnIsStrided) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_vector(kRows, 1, kColumns, MPI_DOUBLE, &type);
  expect_strided_column(type, 0);
}

TEST(DatatypeFootprint, OfSubarrayColumnIsStrided) {
  const int sizes[] = {kRows, kColumns};
  const int subsizes[] = {kRows, 1};
  const int starts[] = {0, 3};
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
  expect_strided_column(type, 3);
}

TEST(DatatypeFootprint, OfIndexedColumnIsStrided) {
  const std::vector<int> lengths(kRows, 1);
  std::vector<int> indices(kRows);
  for (int row = 0; row < kRows; ++row) indices[row] = row * kColumns + 2;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_indexed(kRows, lengths.data(), indices.data(), MPI_DOUBLE, &type);
  expect_strided_column(type, 2);
}

} // namespace
} // namespace reqsan::test

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const int result = RUN_ALL_TESTS();
  MPI_Finalize();
  return result;
}
