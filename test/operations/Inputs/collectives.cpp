// Collectives on three ranks, after chapters 6 to 8 of MPI 4.0.
#include "use.h"

#include <cctype>

namespace {

using Words = std::vector<Word>;

constexpr Word kBlock = 4;    // in ints, as all amounts are
constexpr Word kApart = 2100; // so that a whole page lies between displaced blocks

/// A communicator, and how it is used. Processes are named by their ranks in MPI_COMM_WORLD.
struct Setting {
  std::string name;
  MPI_Comm comm;
  Words sources;
  Words destinations;
  int root = 0;
  bool in_place = false;
  bool is_inter = false;
  int root_argument = 0;
};

/// The two sides differ in their datatypes, so that taking one's count for the other's shows.
struct Side {
  const char *buffer;
  const char *counts;
  const char *displacements;
  const char *types;
  Word ints_in_element;
};
constexpr Side kSend{"sendbuf", "sendcounts", "sdispls", "sendtypes", 1};
constexpr Side kReceive{"recvbuf", "recvcounts", "rdispls", "recvtypes", 2};

MPI_Datatype type_of(Word ints_in_element) { return ints_in_element == 1 ? MPI_INT : MPI_2INT; }

Bytes bytes_of(Word first_int, Word count) { return {first_int * 4, (first_int + count) * 4}; }

Arguments one_block(const Side &side, Word amount, bool is_significant = true) {
  return {ints(side.buffer, amount, is_significant), amount / side.ints_in_element,
          type_of(side.ints_in_element)};
}

Arguments block_for_each(const Side &side, const Words &peers, bool is_significant = true) {
  Arguments arguments = one_block(side, kBlock, false);
  for (Word i = 0; i < std::ssize(peers); ++i)
    if (is_significant && peers[i] != MPI_PROC_NULL)
      arguments[0].used.push_back(bytes_of(i * kBlock, kBlock));
  return arguments;
}

Word amount_of(Word process) { return process == MPI_PROC_NULL ? kBlock : 2 + 2 * process; }

/// The uses of one setting, in the classic or the large-count form.
class Collectives {
public:
  Collectives(const Setting &setting, bool is_large) : setting_(setting), is_large_(is_large) {}

  void try_rooted() const;
  void try_all_to_all(const std::string &prefix) const;
  void try_reductions() const;

private:
  struct Displaced {
    const char *name = nullptr; // of the displacements, unless it is the side's
    bool is_significant = true;
    Word extra = 0; // is added to each peer's amount
    bool has_types = false;
    bool has_wide_displacements = false;
  };
  Arguments displaced(const Side &side, const Words &peers, const Displaced &how) const;

  Word count_size() const { return is_large_ ? sizeof(MPI_Count) : sizeof(int); }

  /// The other arguments of that side stay, but are no longer significant.
  Arguments maybe_in_place(Arguments side, bool applies = true) const {
    if (!setting_.in_place || !applies) return side;
    side[0].value = Argument(MPI_IN_PLACE).value;
    for (Argument &argument : side) argument.used.clear();
    return side;
  }

  void try_family(std::string name, Arguments arguments) const {
    const std::string suffix = is_large_ ? "_c" : "";
    arguments.emplace_back(setting_.comm);
    try_out(nonblocking({"MPI_I" + name + suffix, setting_.name, arguments}));
    name[0] = static_cast<char>(std::toupper(name[0]));
    arguments.emplace_back(MPI_INFO_NULL);
    try_out(
        persistent({COLLECTIVE_INIT_PREFIX + name + "_init" + suffix, setting_.name, arguments}));
  }

  const Setting &setting_;
  bool is_large_;
};

/// The blocks lie in reverse order, and none begins at the buffer's address.
Arguments Collectives::displaced(const Side &side, const Words &peers, const Displaced &how) const {
  Argument buffer = ints(side.buffer, 0);
  Words counts;
  Words displacements;
  Words types;
  for (Word i = 0; i < std::ssize(peers); ++i) {
    // In place, MPICH 4.0.2 truncates blocks whose types differ.
    const bool mixes_types = how.has_types && !setting_.in_place;
    const Word element = mixes_types ? 1 + (side.ints_in_element + i) % 2 : side.ints_in_element;
    const Word amount = amount_of(peers[i]) + how.extra;
    const Word first = (std::ssize(peers) - 1 - i) * kApart + 6 * side.ints_in_element;
    counts.push_back(amount / element);
    displacements.push_back(how.has_types ? first * 4 : first / element);
    types.push_back(Argument(type_of(element)).value);
    if (how.is_significant && peers[i] != MPI_PROC_NULL)
      buffer.used.push_back(bytes_of(first, amount));
  }
  return {buffer, array(side.counts, count_size(), counts, how.is_significant),
          array(how.name != nullptr ? how.name : side.displacements,
                is_large_ || how.has_wide_displacements ? sizeof(MPI_Aint) : sizeof(int),
                displacements, how.is_significant),
          how.has_types ? array(side.types, sizeof(MPI_Datatype), types)
                        : Argument(type_of(side.ints_in_element))};
}

void Collectives::try_rooted() const {
  const bool is_root = world_rank == setting_.root;
  const bool has_block = !setting_.is_inter || setting_.root_argument >= 0;
  const Words &peers = setting_.sources;
  const Arguments root{setting_.root_argument};
  const auto own = [&](const Side &side, Word amount) {
    return maybe_in_place(one_block(side, amount, has_block), is_root);
  };
  const Displaced at_root{.name = "displs", .is_significant = is_root};

  if (!setting_.in_place)
    try_family("bcast", Arguments{ints("buffer", 5, is_root || has_block), 5, MPI_INT} + root);
  try_family("gather", own(kSend, kBlock) + block_for_each(kReceive, peers, is_root) + root);
  try_family("scatter", block_for_each(kSend, peers, is_root) + own(kReceive, kBlock) + root);
  const Word amount = amount_of(world_rank);
  try_family("gatherv", own(kSend, amount) + displaced(kReceive, peers, at_root) + root);
  try_family("scatterv", displaced(kSend, peers, at_root) + own(kReceive, amount) + root);
  try_family("reduce",
             Arguments{own(kSend, 5)[0], ints("recvbuf", 5, is_root), 5, MPI_INT, MPI_SUM} + root);
}

void Collectives::try_all_to_all(const std::string &prefix) const {
  const Words &to = setting_.destinations;
  const Words &from = setting_.sources;
  bool sends = false;
  for (const Word peer : to) sends = sends || peer != MPI_PROC_NULL;
  const Word amount = amount_of(world_rank);

  try_family(prefix + "allgather",
             maybe_in_place(one_block(kSend, kBlock, sends)) + block_for_each(kReceive, from));
  try_family(prefix + "allgatherv", maybe_in_place(one_block(kSend, amount, sends)) +
                                        displaced(kReceive, from, {.name = "displs"}));
  try_family(prefix + "alltoall",
             maybe_in_place(block_for_each(kSend, to)) + block_for_each(kReceive, from));
  for (const bool has_types : {false, true}) {
    const Displaced how{.extra = amount,
                        .has_types = has_types,
                        .has_wide_displacements = has_types && !prefix.empty()};
    try_family(prefix + (has_types ? "alltoallw" : "alltoallv"),
               maybe_in_place(displaced(kSend, to, how)) + displaced(kReceive, from, how));
  }
}

void Collectives::try_reductions() const {
  constexpr Word kTotal = 6;
  const Arguments operands = maybe_in_place({ints("sendbuf", kTotal)});
  const auto reduce = [&](const char *name, Word results, const Argument &count) {
    const Argument received = ints("recvbuf", setting_.in_place ? kTotal : results);
    try_family(name, operands + Arguments{received, count, MPI_INT, MPI_SUM});
  };
  reduce("allreduce", kTotal, kTotal);
  if (!setting_.is_inter) {
    reduce("scan", kTotal, kTotal);
    reduce("exscan", world_rank == 0 ? 0 : kTotal, kTotal);
  }

  // The results are scattered over the local group, also on an intercommunicator.
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(setting_.comm, &rank);
  MPI_Comm_size(setting_.comm, &size);
  const Words shares = std::vector<Words>{{6}, {2, 4}, {1, 3, 2}}[size - 1];
  reduce("reduce_scatter", shares[rank], array("recvcounts", count_size(), shares));
  reduce("reduce_scatter_block", kTotal / size, kTotal / size);
}

void try_ordinary(const Setting &setting) {
  for (const bool is_large : {false, true}) {
    const Collectives collectives(setting, is_large);
    collectives.try_rooted();
    if (setting.root == 0) continue; // the others have no root, so once is enough
    collectives.try_all_to_all("");
    collectives.try_reductions();
  }
}

void try_intercommunicator() {
  const bool is_alone = world_rank == 0;
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, is_alone ? 0 : 1, 0, &group);
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, is_alone ? 1 : 0, 0, &inter);
  const Words remote = is_alone ? Words{1, 2} : Words{0};
  try_ordinary(
      {"inter, root alone", inter, remote, remote, 0, false, true, is_alone ? MPI_ROOT : 0});
  const int roots[] = {1, MPI_PROC_NULL, MPI_ROOT};
  try_ordinary({"inter", inter, remote, remote, 2, false, true, roots[world_rank]});
  MPI_Comm_free(&inter);
  MPI_Comm_free(&group);
}

void try_neighbourhood(Setting setting) {
  for (const bool is_large : {false, true})
    Collectives(setting, is_large).try_all_to_all("neighbor_");
  MPI_Comm_free(&setting.comm);
}

void try_neighbourhoods() {
  MPI_Comm comm = MPI_COMM_NULL;
  const int length = 3;
  const int is_periodic = 0;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &length, &is_periodic, 0, &comm);
  const Words in_line[] = {{MPI_PROC_NULL, 1}, {0, 2}, {1, MPI_PROC_NULL}};
  try_neighbourhood({"line", comm, in_line[world_rank], in_line[world_rank]});

  const int ends[] = {2, 3, 4};
  const int edges[] = {1, 2, 0, 0};
  MPI_Graph_create(MPI_COMM_WORLD, 3, ends, edges, 0, &comm);
  const Words in_star = world_rank == 0 ? Words{1, 2} : Words{0};
  try_neighbourhood({"star", comm, in_star, in_star});

  // Each rank sends to those above it, so the first has no sources and the last no destinations.
  const int ranks[] = {0, 1, 2};
  const int *above = ranks + world_rank + 1;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, world_rank, ranks, MPI_UNWEIGHTED, 2 - world_rank,
                                 above, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &comm);
  try_neighbourhood({"directed graph", comm, Words(ranks, above - 1), Words(above, ranks + 3)});
}

void try_duplication() {
  const Argument newcomm = array("newcomm", sizeof(MPI_Comm), {0});
  try_out(nonblocking({"MPI_Comm_idup", "world", {MPI_COMM_WORLD, newcomm}}));
  try_out(
      nonblocking({"MPI_Comm_idup_with_info", "world", {MPI_COMM_WORLD, MPI_INFO_NULL, newcomm}}));
}

/// A barrier has no buffer, so its one defect is to be left pending. That shows at MPI_Finalize,
/// which must come next.
void try_barriers() {
  try_out(nonblocking({"MPI_Ibarrier", "world", {MPI_COMM_WORLD}}));
  const char *barrier_init = COLLECTIVE_INIT_PREFIX "Barrier_init";
  try_out(persistent({barrier_init, "world", {MPI_COMM_WORLD, MPI_INFO_NULL}}));
  if (world_rank == 0) {
    announce("MPI_Ibarrier", "request", "never completed");
    MPI_Ibarrier(MPI_COMM_SELF, &request);
  }
  if (world_rank == 1) {
    announce(barrier_init, "request", "never completed");
    MPI_Barrier_init(MPI_COMM_SELF, MPI_INFO_NULL, &request);
    MPI_Start(&request);
  }
}

} // namespace

void try_collectives() {
  const Words all{0, 1, 2};
  try_ordinary({"world", MPI_COMM_WORLD, all, all, 1, false, false, 1});
  try_ordinary({"in place", MPI_COMM_WORLD, all, all, 1, true, false, 1});
  try_intercommunicator();
  try_neighbourhoods();
  try_duplication();
  try_barriers();
}
