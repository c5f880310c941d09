// Random nested datatypes, from every constructor of MPI 4.0.
#pragma once

#include "../unit/random.h"

#include <sstream>
#include <string>
#include <vector>

#include <mpi.h>

// A constructor's classic or large-count form, by the type of the counts.
#if MPI_VERSION >= 4
#define CONSTRUCT(name, ...) construct<Count>(#name, name, name##_c, __VA_ARGS__)
#else
#define CONSTRUCT(name, ...) construct<Count>(#name, name, name, __VA_ARGS__)
#endif

namespace reqsan::test {

#ifdef OPEN_MPI
inline constexpr bool kIsOpenMpi = true;
#else
inline constexpr bool kIsOpenMpi = false;
#endif

/// Owns the types that it makes.
class RandomDatatypes {
public:
  explicit RandomDatatypes(Random &random) : random_(random) {}
  RandomDatatypes(const RandomDatatypes &) = delete;
  RandomDatatypes &operator=(const RandomDatatypes &) = delete;
  ~RandomDatatypes() {
    for (MPI_Datatype &type : made_) MPI_Type_free(&type);
  }

  MPI_Datatype make(int depth) {
    if (depth == 0) return predefined();
    if (MPI_VERSION >= 4 && pick(0, 2) == 0) return derived<LargeCount>(depth);
    return derived<int>(depth);
  }

  /// The calls that were made, one a line.
  std::string history() const { return history_.str(); }

private:
  using LargeCount = std::conditional_t<MPI_VERSION >= 4, MPI_Count, int>;

  int pick(int lowest, int highest) { return static_cast<int>(random_.between(lowest, highest)); }
  /// Open MPI takes a stride of -1 bytes for "the element's extent".
  int pick_stride(int most) {
    const int stride = pick(-most, most);
    return kIsOpenMpi && stride == -1 ? -2 : stride;
  }
  int length() { return pick(0, 11) == 0 ? 0 : pick(1, 4); }

  template <typename Item, typename Make> static std::vector<Item> several(int count, Make make) {
    std::vector<Item> items;
    items.reserve(count + 1); // libraries refuse a null array even where it is empty
    for (int i = 0; i < count; ++i) items.push_back(make());
    return items;
  }

  static bool has_negative_extent(MPI_Datatype type) {
    MPI_Aint lower_bound = 0;
    MPI_Aint extent = 0;
    MPI_Type_get_extent(type, &lower_bound, &extent);
    return extent < 0;
  }

  static bool is_empty(MPI_Datatype type) {
    MPI_Count size = 0;
    MPI_Type_size_x(type, &size);
    return size == 0;
  }

  MPI_Datatype predefined() {
    const MPI_Datatype named[] = {
        MPI_CHAR,           MPI_SHORT,    MPI_INT,       MPI_DOUBLE, MPI_SHORT_INT,
        MPI_DOUBLE_INT,     MPI_LONG_INT, MPI_FLOAT_INT, MPI_2INT,   MPI_C_DOUBLE_COMPLEX,
        MPI_LONG_DOUBLE_INT};
    MPI_Datatype type = named[pick(0, std::size(named) - 1)];
    const int other = pick(0, 19);
    if (other == 0) MPI_Type_create_f90_integer(9, &type);
    if (other == 1) MPI_Type_create_f90_real(10, MPI_UNDEFINED, &type);
    if (other == 2) MPI_Type_create_f90_complex(5, MPI_UNDEFINED, &type);
    return type;
  }

  template <typename Count> MPI_Datatype derived(int depth) {
    using Offset = std::conditional_t<std::is_same_v<Count, int>, MPI_Aint, Count>;
    // MPICH 4.0.2 unpacks a block of elements with a negative extent outside the bounds that it
    // reports for the block. So only the outermost type may have such an extent.
    // Open MPI 4.1 does the same with the bounds of an empty type inside another.
    const auto inner = [&] {
      MPI_Datatype type = make(pick(0, 3) == 0 ? 0 : depth - 1);
      return has_negative_extent(type) || (kIsOpenMpi && is_empty(type)) ? predefined() : type;
    };
    MPI_Datatype old = inner();
    const int count = length();
    const int block = length();
    const int stride = pick_stride(6);
    const int bytes = pick_stride(100);
    const auto lengths = several<Count>(count, [&] { return length(); });
    const auto indices = several<Count>(count, [&] { return pick(-12, 12); });
    const auto offsets = several<Offset>(count, [&] { return pick(-200, 200); });
    switch (pick(0, 11)) {
    case 0:
      return CONSTRUCT(MPI_Type_contiguous, count, old);
    case 1:
      return CONSTRUCT(MPI_Type_vector, count, block, stride, old);
    case 2:
      return CONSTRUCT(MPI_Type_create_hvector, count, block, bytes, old);
    case 3:
      return CONSTRUCT(MPI_Type_indexed, count, lengths, indices, old);
    case 4:
      return CONSTRUCT(MPI_Type_create_hindexed, count, lengths, offsets, old);
    case 5:
      return CONSTRUCT(MPI_Type_create_indexed_block, count, block, indices, old);
    case 6:
      return CONSTRUCT(MPI_Type_create_hindexed_block, count, block, offsets, old);
    case 7: {
      const auto types =
          several<MPI_Datatype>(count, [&] { return pick(0, 1) == 0 ? old : inner(); });
      return CONSTRUCT(MPI_Type_create_struct, count, lengths, offsets, types);
    }
    case 8:
      return subarray<Count>(old);
    case 9:
      return distributed_array<Count>(old);
    case 10:
      return CONSTRUCT(MPI_Type_create_resized, old, stride, bytes);
    default:
      return construct<int>("MPI_Type_dup", MPI_Type_dup, MPI_Type_dup, old);
    }
  }

  int order() { return pick(0, 1) == 0 ? MPI_ORDER_C : MPI_ORDER_FORTRAN; }

  template <typename Count> MPI_Datatype subarray(MPI_Datatype old) {
    const int dimensions = pick(1, 3);
    std::vector<Count> sizes;
    std::vector<Count> subsizes;
    std::vector<Count> starts;
    for (int i = 0; i < dimensions; ++i) {
      const int size = pick(1, 5);
      const int subsize = pick(1, size);
      sizes.push_back(size);
      subsizes.push_back(subsize);
      starts.push_back(pick(0, size - subsize));
    }
    return CONSTRUCT(MPI_Type_create_subarray, dimensions, sizes, subsizes, starts, order(), old);
  }

  template <typename Count> MPI_Datatype distributed_array(MPI_Datatype old) {
    const int kinds[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
    const int dimensions = pick(1, 3);
    std::vector<Count> sizes;
    std::vector<int> distributions;
    std::vector<int> blocks;
    std::vector<int> grid;
    int processes = 1;
    for (int i = 0; i < dimensions; ++i) {
      const int size = pick(1, 12 / dimensions + 2);
      const int kind = kinds[pick(0, 2)];
      const int along = kind == MPI_DISTRIBUTE_NONE ? 1 : pick(1, 3);
      const int least = kind == MPI_DISTRIBUTE_BLOCK ? (size + along - 1) / along : 1;
      sizes.push_back(size);
      distributions.push_back(kind);
      blocks.push_back(pick(0, 1) == 0 ? MPI_DISTRIBUTE_DFLT_DARG : pick(least, least + 2));
      grid.push_back(along);
      processes *= along;
    }
    const int rank = pick(0, processes - 1);
    return CONSTRUCT(MPI_Type_create_darray, processes, rank, dimensions, sizes, distributions,
                     blocks, grid, order(), old);
  }

  template <typename Count>
  MPI_Datatype construct(const char *name, [[maybe_unused]] auto classic,
                         [[maybe_unused]] auto large, const auto &...arguments) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    if constexpr (std::is_same_v<Count, int>)
      classic(for_c(arguments)..., &type);
    else
      large(for_c(arguments)..., &type);
    MPI_Type_commit(&type);
    history_ << type << " = " << name << (std::is_same_v<Count, int> ? "" : "_c");
    (record(arguments), ...);
    history_ << '\n';
    return made_.emplace_back(type);
  }

  template <typename Item> static Item for_c(Item value) { return value; }
  template <typename Item> static const Item *for_c(const std::vector<Item> &items) {
    return items.data();
  }

  template <typename Item> void record(Item value) { history_ << ' ' << value; }
  template <typename Item> void record(const std::vector<Item> &items) {
    history_ << " [";
    for (const Item &item : items) record(item);
    history_ << " ]";
  }

  Random &random_;
  std::vector<MPI_Datatype> made_;
  std::ostringstream history_;
};

} // namespace reqsan::test

#undef CONSTRUCT
