#include "use.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr Word kPage = 4096;
constexpr Word kPages = 12; // for each argument
constexpr Word kBoundaryPage = kPages / 2;

enum class Edge : std::uint8_t { Front, Back };

/// The memory of one argument. One of its edges, or for a victim the inner side of the element at
/// that edge, lies at the start of kBoundaryPage.
class Pages {
public:
  Pages(const Argument &argument, Edge edge, bool is_victim) : argument_(&argument), edge_(edge) {
    first_page_ = static_cast<char *>(
        mmap(nullptr, kPages * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    Bytes hull = argument.used.empty() ? Bytes{0, 0} : argument.used[0];
    for (const Bytes &run : argument.used)
      hull = {std::min(hull.begin, run.begin), std::max(hull.end, run.end)};
    const Word inset = is_victim ? argument.element_size : 0;
    offset_ = kBoundaryPage * kPage - (edge == Edge::Front ? hull.begin + inset : hull.end - inset);
    for (std::size_t i = 0; i < argument.entries.size(); ++i)
      std::memcpy(address() + i * argument.element_size, &argument.entries[i],
                  argument.element_size);
  }

  char *address() const { return first_page_ + offset_; }

  void unmap_edge() { unmap(edge_ == Edge::Front ? kBoundaryPage - 1 : kBoundaryPage); }
  void unmap_what_is_not_lent() {
    for (Word page = 0; page < kPages; ++page)
      if (!is_used(page)) unmap(page);
  }
  void unmap_all() {
    for (Word page = 0; page < kPages; ++page) unmap(page);
  }

private:
  bool is_used(Word page) const {
    for (const Bytes &run : argument_->used)
      if (offset_ + run.begin < (page + 1) * kPage && offset_ + run.end > page * kPage) return true;
    return false;
  }
  void unmap(Word page) {
    if (!is_gone_[page]) munmap(first_page_ + page * kPage, kPage);
    is_gone_[page] = true;
  }

  const Argument *argument_;
  Edge edge_;
  char *first_page_;
  Word offset_;
  bool is_gone_[kPages] = {};
};

/// On x86-64 every argument of MPI is passed as one word, and those beyond the last are ignored.
void call(void *function, std::vector<Word> w) {
  w.resize(13);
  const int result = reinterpret_cast<int (*)(Word, ...)>(function)(
      w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12]);
  if (result != MPI_SUCCESS) std::abort();
}

void attempt(const Use &use, void *function, Edge edge, const Argument *victim) {
  const bool is_defective = victim != nullptr && !victim->used.empty();
  announce(use.call, is_defective ? victim->name : "",
           use.variant + (edge == Edge::Front ? ", front edge" : ", back edge"));
  std::vector<Word> words;
  std::vector<Pages> memory;
  std::size_t victim_index = 0;
  for (const Argument &argument : use.arguments) {
    if (&argument == victim) victim_index = memory.size();
    if (argument.name != nullptr) memory.emplace_back(argument, edge, &argument == victim);
    const bool is_address = argument.name != nullptr && argument.value == 0;
    words.push_back(is_address ? (Word)memory.back().address() : argument.value);
  }

  if (!memory.empty()) last_memory = memory.back().address();
  use.before();
  call(function, words);
  use.after_post();
  if (is_defective) memory[victim_index].unmap_edge();
  if (victim == nullptr)
    for (Pages &pages : memory) pages.unmap_what_is_not_lent();
  use.complete();
  for (Pages &pages : memory) pages.unmap_all();
  use.clean_up();
}

/// An origin is reported only once, so the frames above each attempt spell its number in binary.
void below_frames_for(unsigned number, const Step &step) {
  if (number == 0)
    step();
  else if (number % 2 == 0)
    below_frames_for(number / 2, step);
  else
    below_frames_for((number - 1) / 2, step);
}

Step in_turn(const Step &first, const Step &second) {
  return [=] {
    first();
    second();
  };
}

} // namespace

Arguments operator+(Arguments first, const Arguments &second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Argument ints(const char *name, Word count, bool is_significant) {
  Argument argument(name, sizeof(int), {});
  if (is_significant && count > 0) argument.used = {{0, count * argument.element_size}};
  return argument;
}

Argument array(const char *name, Word entry_size, const std::vector<Word> &entries,
               bool is_significant) {
  Argument argument(name, entry_size, {});
  if (is_significant && !entries.empty()) argument.used = {{0, std::ssize(entries) * entry_size}};
  argument.entries = entries;
  return argument;
}

void try_out(const Use &use) {
  static unsigned attempts = 0;
  void *function = dlsym(RTLD_DEFAULT, use.call.c_str());
  if (function == nullptr) return;
  std::vector<const Argument *> victims{nullptr};
  for (const Argument &argument : use.arguments)
    if (argument.name != nullptr) victims.push_back(&argument);
  for (const Edge edge : {Edge::Front, Edge::Back})
    for (const Argument *victim : victims)
      below_frames_for(++attempts, [&] { attempt(use, function, edge, victim); });
}

void try_out_with_large_form(Use use) {
  try_out(use);
  use.call += "_c";
  try_out(use);
}

void announce(const std::string &call, const char *victim, const std::string &description) {
  std::fprintf(stderr, "attempt|%s|%s|rank %d, %s\n", call.c_str(), victim, world_rank,
               description.c_str());
}

void wait_for(MPI_Request &request) {
  for (int is_done = 0; is_done == 0; sched_yield())
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

Use nonblocking(Use use) {
  use.arguments.emplace_back(&request);
  use.complete = in_turn(use.complete, [] { wait_for(request); });
  return use;
}

Use persistent(Use use) {
  use.after_post = in_turn([] { MPI_Start(&request); }, use.after_post);
  use.clean_up = in_turn([] { MPI_Request_free(&request); }, use.clean_up);
  return nonblocking(use);
}

int main(int argc, char **argv) {
  const std::string log = std::to_string(getpid()) + ".log";
  if (argc != 2 || std::freopen(log.c_str(), "w", stderr) == nullptr) return 1;
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  const std::string part = argv[1];
  if (part == "transfers") try_transfers();
  if (part == "one-sided") try_one_sided();
  if (part == "collectives") try_collectives();
  MPI_Finalize();
}
