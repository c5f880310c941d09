// What generated programs call. Each is built twice: with the pass, and with ORACLE defined, where
// the compiler's own cleanups announce the deaths. Both builds print a trace, see harness.cpp.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/// The program's entry point.
void scenario(void);

/// The same sequence of choices in both builds. All are 0 after a while, so that programs end.
int choose(int count);

/// Marks a point in time, which no death may cross.
void step(void);

/// Lets an address escape and posts nothing, to make objects that share slots with posted ones.
void touch(const void *address);

/// Both post the object until it dies. The pass knows the second, and checks its buffer early.
int hand_over(const void *address, int size, int object);
int MPI_Isend(const void *address, int size, int object);

/// Throws an int, for C++ programs.
void fail(void);

void oracle_object_ends(const void *const *address);
void oracle_frame_ends(const int *frame);
void oracle_joins_frame(const void *address, const int *frame);

#ifdef __cplusplus
}

struct Noisy {
  Noisy() = default;
  Noisy(const Noisy &) = delete;
  Noisy &operator=(const Noisy &) = delete;
  ~Noisy() { step(); }
};

inline const void *address_of(const long &value) { return &value; }
#endif

#ifdef ORACLE
#define WATCH(name)                                                                                \
  const void *const watch_##name __attribute__((cleanup(oracle_object_ends))) = &(name)
#define WATCH_FRAME() const int frame __attribute__((cleanup(oracle_frame_ends))) = 0
#define WATCH_BLOCK(address) oracle_joins_frame(address, &frame)
#define LEND_TEMPORARY_IF(condition, post, object)                                                 \
  if (condition) {                                                                                 \
    long temporary = 0;                                                                            \
    WATCH(temporary);                                                                              \
    post(&temporary, sizeof(long), object);                                                        \
  }
#else
#define WATCH(name)
#define WATCH_FRAME()
#define WATCH_BLOCK(address)
#define LEND_TEMPORARY_IF(condition, post, object)                                                 \
  (void)((condition) ? post(address_of(0), sizeof(long), object) : 0)
#endif
