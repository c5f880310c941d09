// One-sided accesses, with each way in which they end, and the memory of windows.
#include "use.h"

namespace {

constexpr int kCount = 6;

MPI_Datatype two_ints;

struct Epoch {
  const char *name;
  MPI_Win window;
  int target;
  Step open;
  Step ends_nothing;
  Step end;
  Step close;
  bool is_passive = true;
};

MPI_Win window_on(MPI_Comm comm) {
  void *base = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_allocate(256, sizeof(int), MPI_INFO_NULL, comm, &base, &window);
  return window;
}

/// Without `epoch.end`, the request ends the access.
void try_access(const Epoch &epoch, const std::string &call, const std::string &variant,
                const Arguments &arguments) {
  Use use{call,       epoch.name + variant, arguments + Arguments{epoch.window},
          epoch.open, epoch.ends_nothing,   epoch.end,
          epoch.close};
  const bool has_request = call.starts_with("MPI_R");
  if (has_request ? !epoch.is_passive : !epoch.end) return;
  if (has_request) {
    use.arguments.emplace_back(&request);
    if (!epoch.end) use.complete = [] { wait_for(request); };
    use.clean_up = [&] {
      wait_for(request);
      epoch.close();
    };
  }
  try_out_with_large_form(use);
}

void try_accesses(const Epoch &epoch) {
  const bool is_real = epoch.target != MPI_PROC_NULL;
  const auto origin = [&](bool is_read) {
    return Arguments{ints("origin_addr", kCount, is_real && is_read), kCount, MPI_INT};
  };
  const Arguments place{epoch.target, MPI_Aint{2}};
  const Arguments target = place + Arguments{kCount, MPI_INT};
  for (const char *call : {"MPI_Put", "MPI_Rput", "MPI_Get", "MPI_Rget"})
    try_access(epoch, call, "", origin(true) + target);
  for (const char *call : {"MPI_Accumulate", "MPI_Raccumulate"})
    try_access(epoch, call, "", origin(true) + target + Arguments{MPI_SUM});

  const Arguments results{ints("result_addr", kCount, is_real), kCount / 2, two_ints};
  const Argument result = ints("result_addr", 1, is_real);
  for (const MPI_Op op : {MPI_SUM, MPI_NO_OP}) {
    const bool is_read = op != MPI_NO_OP;
    const char *variant = is_read ? "" : ", MPI_NO_OP";
    for (const char *call : {"MPI_Get_accumulate", "MPI_Rget_accumulate"})
      try_access(epoch, call, variant, origin(is_read) + results + target + Arguments{op});
    try_access(epoch, "MPI_Fetch_and_op", variant,
               Arguments{ints("origin_addr", 1, is_real && is_read), result, MPI_INT} + place +
                   Arguments{op});
  }
  try_access(epoch, "MPI_Compare_and_swap", "",
             Arguments{ints("origin_addr", 1, is_real), ints("compare_addr", 1, is_real), result,
                       MPI_INT} +
                 place);
}

// Each rank is its own target, so that none spins while it waits for the other.
void try_passive_epochs(const Step &flush_other_window) {
  MPI_Win window = window_on(MPI_COMM_WORLD);
  const int self = world_rank;
  const Step nothing = [] {};
  const Step lock = [=] { MPI_Win_lock(MPI_LOCK_SHARED, self, MPI_MODE_NOCHECK, window); };
  const Step unlock = [=] { MPI_Win_unlock(self, window); };
  const Step lock_all = [=] { MPI_Win_lock_all(MPI_MODE_NOCHECK, window); };
  const Step unlock_all = [=] { MPI_Win_unlock_all(window); };
  const Step flush_other_rank = [=] {
    MPI_Win_flush(1 - self, window);
    MPI_Win_flush_local(1 - self, window);
    MPI_Win_sync(window);
  };
  const Step unlock_other_rank = [=] {
    MPI_Win_lock(MPI_LOCK_SHARED, 1 - self, MPI_MODE_NOCHECK, window);
    MPI_Win_unlock(1 - self, window);
  };
  try_accesses({"unlock", window, self, lock, unlock_other_rank, unlock, nothing});
  try_accesses({"unlock_all", window, self, lock_all, flush_other_window, unlock_all, nothing});

  lock_all();
  const auto try_flush = [&](const char *name, int target, const Step &flush) {
    try_accesses({name, window, target, nothing, flush_other_rank, flush, nothing});
  };
  try_flush("flush", self, [=] { MPI_Win_flush(self, window); });
  try_flush("flush_local", self, [=] { MPI_Win_flush_local(self, window); });
  try_flush("flush_all", self, [=] { MPI_Win_flush_all(window); });
  try_flush("flush_local_all", self, [=] { MPI_Win_flush_local_all(window); });
  try_flush("MPI_PROC_NULL", MPI_PROC_NULL, [=] { MPI_Win_flush_all(window); });
  try_flush("request", self, nullptr);
  unlock_all();
  MPI_Win_free(&window);
}

void try_active_epochs(const Step &flush_other_window) {
  MPI_Win window = window_on(MPI_COMM_SELF);
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_SELF, &group);
  const Step start = [=] {
    MPI_Win_post(group, 0, window);
    MPI_Win_start(group, 0, window);
  };
  try_accesses({"complete", window, 0, start, flush_other_window, [=] { MPI_Win_complete(window); },
                [=] { MPI_Win_wait(window); }, false});
  const Step fence = [=] { MPI_Win_fence(0, window); };
  try_accesses({"fence", window, 0, fence, flush_other_window, fence, [] {}, false});
  MPI_Group_free(&group);
  MPI_Win_free(&window);
}

void try_window_memory() {
  constexpr Word kSize = 1000;
  const Argument base{"base", 8, {{0, kSize}}};
  static MPI_Win window;
  const Step free_window = [] { MPI_Win_free(&window); };
  try_out_with_large_form({.call = "MPI_Win_create",
                           .variant = "until it is freed",
                           .arguments = {base, kSize, 4, MPI_INFO_NULL, MPI_COMM_SELF, &window},
                           .after_post = [] { MPI_Win_fence(0, window); },
                           .complete = free_window});

  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_SELF, &window);
  const auto detach_other_memory = [] {
    static int other;
    MPI_Win_attach(window, &other, sizeof other);
    MPI_Win_detach(window, &other);
  };
  try_out({.call = "MPI_Win_attach",
           .variant = "until it is detached",
           .arguments = {window, base, kSize},
           .after_post = detach_other_memory,
           .complete = [] { MPI_Win_detach(window, last_memory); }});
  free_window();
}

} // namespace

void try_one_sided() {
  MPI_Type_contiguous(2, MPI_INT, &two_ints);
  MPI_Type_commit(&two_ints);
  MPI_Win other = window_on(MPI_COMM_SELF);
  MPI_Win_lock_all(0, other);
  const Step flush_other_window = [=] { MPI_Win_flush_all(other); };
  try_passive_epochs(flush_other_window);
  try_active_epochs(flush_other_window);
  MPI_Win_unlock_all(other);
  MPI_Win_free(&other);
  try_window_memory();
  MPI_Type_free(&two_ints);
}
