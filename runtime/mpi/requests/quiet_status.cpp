#include "mpi/requests/quiet_status.h"

#include "mpi/requests/own_requests.h"
#include "platform/loader/next_symbol.h"
#include "platform/threads/concurrency.h"

namespace reqsan::mpi {

#ifdef OPEN_MPI

// Open MPI puts the operation's error into the status, and raises nothing.
int get_status_quietly(MPI_Request request, int *flag, MPI_Status *status) {
  return REQSAN_NEXT(PMPI_Request_get_status)(request, flag, status);
}

#else

namespace {

/// Sets aside the handler that the program has given to a communicator, while this object lives.
/// MPI_ERRORS_ARE_FATAL stays, since MPICH also gives that name to having no handler: such a
/// communicator uses the world's handler, and no call brings that state back.
class HandlerSetAside {
public:
  explicit HandlerSetAside(MPI_Comm comm) : comm_(comm) {
    REQSAN_NEXT(PMPI_Comm_get_errhandler)(comm, &handler_);
    if (is_programs()) REQSAN_NEXT(PMPI_Comm_set_errhandler)(comm, MPI_ERRORS_RETURN);
  }
  HandlerSetAside(const HandlerSetAside &) = delete;
  HandlerSetAside &operator=(const HandlerSetAside &) = delete;
  ~HandlerSetAside() {
    if (!is_programs()) return;
    REQSAN_NEXT(PMPI_Comm_set_errhandler)(comm_, handler_);
    REQSAN_NEXT(PMPI_Errhandler_free)(&handler_);
  }

private:
  [[nodiscard]] bool is_programs() const {
    return handler_ != MPI_ERRORS_ARE_FATAL && handler_ != MPI_ERRORS_RETURN;
  }

  MPI_Comm comm_;
  MPI_Errhandler handler_ = MPI_ERRORS_ARE_FATAL;
};

/// A runtime that was built for an older MPICH may run on one that has this extension.
bool has_request_is_complete() {
  enum class Answer : std::uint8_t { Unknown, No, Yes };
  static constinit std::atomic<Answer> answer{Answer::Unknown};
  if (answer == Answer::Unknown)
    answer = try_find_next("PMPIX_Request_is_complete") != nullptr ? Answer::Yes : Answer::No;
  return answer == Answer::Yes;
}

/// MPICH makes progress when it is asked about a request that is not complete.
void make_progress() {
  MPI_Request own = start_own_request();
  if (own == MPI_REQUEST_NULL) return;
  int flag = 0;
  REQSAN_NEXT(PMPI_Request_get_status)(own, &flag, MPI_STATUS_IGNORE);
  REQSAN_NEXT(PMPI_Grequest_complete)(own);
  REQSAN_NEXT(PMPI_Request_free)(&own);
}

/// The extension only reads the request's counter.
int ask_by_extension(MPI_Request request, int *flag) {
  static constinit std::atomic<void *> cache{nullptr};
  const auto is_complete =
      reinterpret_cast<int (*)(MPI_Request)>(find_next("PMPIX_Request_is_complete", cache));
  if (is_complete(request) == 0) make_progress();
  *flag = is_complete(request);
  return MPI_SUCCESS;
}

} // namespace

// Each standard query raises the operation's error, on the world or on MPI_COMM_SELF.
int get_status_quietly(MPI_Request request, int *flag, MPI_Status *status) {
  if (has_request_is_complete()) return ask_by_extension(request, flag);
  if (!may_swap_error_handlers())
    return REQSAN_NEXT(PMPI_Request_get_status)(request, flag, status);
  const HandlerSetAside world(MPI_COMM_WORLD);
  const HandlerSetAside self(MPI_COMM_SELF);
  return REQSAN_NEXT(PMPI_Request_get_status)(request, flag, status);
}

#endif

} // namespace reqsan::mpi
