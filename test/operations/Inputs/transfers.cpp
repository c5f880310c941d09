// Point-to-point calls and files. One rank is both ends of each message.
#include "use.h"

namespace {

constexpr int kCount = 6;
constexpr int kTag = 9;
const MPI_Comm kComm = MPI_COMM_WORLD;

int other_end[kCount];
MPI_Request other_request;

std::string name_of(int peer) { return peer == MPI_PROC_NULL ? "MPI_PROC_NULL" : "a real peer"; }

Arguments message_with(int peer) {
  return {ints("buf", kCount, peer != MPI_PROC_NULL), kCount, MPI_INT, peer, kTag};
}

void try_sends(int peer) {
  static char attached[4096];
  MPI_Buffer_attach(attached, sizeof attached);
  const auto send = [&](const char *call) {
    return Use{
        .call = call,
        .variant = name_of(peer),
        .arguments = message_with(peer) + Arguments{kComm},
        .before = [=] { MPI_Irecv(other_end, kCount, MPI_INT, peer, kTag, kComm, &other_request); },
        .clean_up = [] { wait_for(other_request); }};
  };
  for (const char *call : {"MPI_Isend", "MPI_Ibsend", "MPI_Irsend", "MPI_Issend"})
    try_out_with_large_form(nonblocking(send(call)));
  for (const char *call : {"MPI_Send_init", "MPI_Bsend_init", "MPI_Rsend_init", "MPI_Ssend_init"})
    try_out_with_large_form(persistent(send(call)));
  void *address = nullptr;
  int size = 0;
  MPI_Buffer_detach(&address, &size);
}

void try_receives(int peer) {
  const auto receive = [&](const char *call) {
    return Use{.call = call,
               .variant = name_of(peer),
               .arguments = message_with(peer) + Arguments{kComm},
               .complete = [=] { MPI_Send(other_end, kCount, MPI_INT, peer, kTag, kComm); }};
  };
  try_out_with_large_form(nonblocking(receive("MPI_Irecv")));
  try_out_with_large_form(persistent(receive("MPI_Recv_init")));

  static MPI_Message message;
  const auto match = [=] {
    MPI_Isend(other_end, kCount, MPI_INT, peer, kTag, kComm, &other_request);
    MPI_Mprobe(peer, kTag, kComm, &message, MPI_STATUS_IGNORE);
  };
  try_out_with_large_form(nonblocking(
      {.call = "MPI_Imrecv",
       .variant = name_of(peer),
       .arguments = {ints("buf", kCount, peer != MPI_PROC_NULL), kCount, MPI_INT, &message},
       .before = match,
       .clean_up = [] { wait_for(other_request); }}));
}

void try_exchanges(int dest, int source) {
  const bool sends = dest != MPI_PROC_NULL;
  const bool receives = source != MPI_PROC_NULL;
  if (!sends && !receives) return; // MPICH 4.0.2 never completes that request
  Use use{.variant = "to " + name_of(dest) + " from " + name_of(source)};
  if (sends && !receives)
    use.complete = [] { MPI_Recv(other_end, kCount, MPI_INT, 0, kTag, kComm, MPI_STATUS_IGNORE); };
  if (receives && !sends)
    use.complete = [] { MPI_Send(other_end, kCount, MPI_INT, 0, kTag, kComm); };

  use.call = "MPI_Isendrecv";
  use.arguments =
      Arguments{ints("sendbuf", kCount, sends), kCount, MPI_INT, dest, kTag} +
      Arguments{ints("recvbuf", 2 * kCount, receives), kCount, MPI_2INT, source, kTag, kComm};
  try_out_with_large_form(nonblocking(use));
  use.call = "MPI_Isendrecv_replace";
  use.arguments = {
      ints("buf", kCount, sends || receives), kCount, MPI_INT, dest, kTag, source, kTag, kComm};
  try_out_with_large_form(nonblocking(use));
}

#ifdef HAS_MPI4_CALLS
void try_partitioned() {
  constexpr int kPartitions = 3;
  constexpr int kEach = kCount / kPartitions;
  Use use{.variant = "three partitions",
          .arguments = {ints("buf", kCount), kPartitions, kEach, MPI_INT, 0, kTag, kComm,
                        MPI_INFO_NULL}};
  use.clean_up = [] {
    wait_for(other_request);
    MPI_Request_free(&other_request);
  };

  use.call = "MPI_Psend_init";
  use.before = [] {
    MPI_Precv_init(other_end, 1, kCount, MPI_INT, 0, kTag, kComm, MPI_INFO_NULL, &other_request);
    MPI_Start(&other_request);
  };
  use.after_post = [] { MPI_Pready(0, request); };
  use.complete = [] { MPI_Pready_range(1, kPartitions - 1, request); };
  try_out(persistent(use));

  use.call = "MPI_Precv_init";
  use.before = [] {
    MPI_Psend_init(other_end, 1, kCount, MPI_INT, 0, kTag, kComm, MPI_INFO_NULL, &other_request);
    MPI_Start(&other_request);
  };
  use.after_post = [] {};
  use.complete = [] { MPI_Pready(0, other_request); };
  try_out(persistent(use));
}
#endif

void try_attached_buffer() {
  constexpr Word kSize = 1001;
  const auto detach = [] {
    void *address = nullptr;
    int size = 0;
    MPI_Buffer_detach(&address, &size);
  };
  try_out_with_large_form({.call = "MPI_Buffer_attach",
                           .variant = "until it is detached",
                           .arguments = {{"buffer", 1, {{0, kSize}}}, kSize},
                           .complete = detach});
}

#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
void try_buffers_of_objects() {
  constexpr Word kSize = 1001;
  const Arguments buffer{{"buffer", 1, {{0, kSize}}}, kSize};
  static void *address;
  static int size;
  try_out_with_large_form({.call = "MPI_Comm_attach_buffer",
                           .variant = "until it is detached",
                           .arguments = Arguments{kComm} + buffer,
                           .complete = [] { MPI_Comm_detach_buffer(kComm, &address, &size); }});
  static MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  try_out_with_large_form(
      {.call = "MPI_Session_attach_buffer",
       .variant = "until it is detached",
       .arguments = Arguments{session} + buffer,
       .complete = [] { MPI_Session_detach_buffer(session, &address, &size); }});

  try_out(nonblocking({"MPI_Buffer_iflush", "with no buffer", {}}));
  try_out(nonblocking({"MPI_Comm_iflush_buffer", "with no buffer", {kComm}}));
  try_out(nonblocking({"MPI_Session_iflush_buffer", "with no buffer", {session}}));
  MPI_Session_finalize(&session);
}
#endif

void try_files() {
  MPI_File file = MPI_FILE_NULL;
  MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  const Arguments data{ints("buf", kCount), kCount, MPI_INT};
  const Arguments at_pointer = Arguments{file} + data;
  const Arguments at_offset = Arguments{file, MPI_Offset{8}} + data;
  MPI_File_set_size(file, 1 << 16);

  for (const std::string verb : {"MPI_File_iwrite", "MPI_File_iread"}) {
    for (const char *form : {"", "_all", "_shared"})
      try_out_with_large_form(nonblocking({verb + form, "at a file pointer", at_pointer}));
    for (const char *form : {"_at", "_at_all"})
      try_out_with_large_form(nonblocking({verb + form, "at an offset", at_offset}));
  }

  const auto split = [&](const char *call, const Arguments &arguments, auto end) {
    try_out_with_large_form(
        {.call = call, .variant = "split", .arguments = arguments, .complete = [=] {
           end(file, last_memory, MPI_STATUS_IGNORE);
         }});
  };
  split("MPI_File_write_all_begin", at_pointer, MPI_File_write_all_end);
  split("MPI_File_read_all_begin", at_pointer, MPI_File_read_all_end);
  split("MPI_File_write_at_all_begin", at_offset, MPI_File_write_at_all_end);
  split("MPI_File_read_at_all_begin", at_offset, MPI_File_read_at_all_end);
  split("MPI_File_write_ordered_begin", at_pointer, MPI_File_write_ordered_end);
  split("MPI_File_read_ordered_begin", at_pointer, MPI_File_read_ordered_end);
  MPI_File_close(&file);
}

} // namespace

void try_transfers() {
  for (const int peer : {0, MPI_PROC_NULL}) {
    try_sends(peer);
    try_receives(peer);
    for (const int source : {0, MPI_PROC_NULL}) try_exchanges(peer, source);
  }
#ifdef HAS_MPI4_CALLS
  try_partitioned();
#endif
  try_attached_buffer();
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
  try_buffers_of_objects();
#endif
  try_files();
}
