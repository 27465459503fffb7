/* The runtime's interface for programs. */
#ifndef OFFLOADCC_RUNTIME_H
#define OFFLOADCC_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the number of GPU threads for kernels that index their threads
 * themselves. It holds for the calling host thread until it is set again. */
void offloadcc_set_threads(int64_t count);

/* Tells the runtime of an allocation that it cannot find by itself. */
void offloadcc_register_memory(const void *start, size_t size);

/* Withdraws the registration that begins at `start`. */
void offloadcc_unregister_memory(const void *start);

/* Whether the device that OFFLOADCC_TARGET names, or else the best one that the
 * program has code for, has "fp64", "fp16", "atomic64", "subnormals", or a
 * feature of a CPU such as "avx2". Any other name gives zero. */
int offloadcc_device_has(const char *feature);

/* The same for the device of a target. Zero if the target is not available. */
int offloadcc_target_has(const char *target, const char *feature);

typedef enum offloadcc_residence {
  /* The host may use the data between calls. A call copies in only what the
   * host has changed, and copies out what the device wrote. */
  OFFLOADCC_MIRRORED = 0,
  /* The host promises to leave the data alone, except between
   * offloadcc_synchronise and the next call. Calls copy none of it. */
  OFFLOADCC_LENT = 1
} offloadcc_residence;

/* Keeps `size` bytes on the device across kernels and blocks, from the first
 * that uses them. On the CPU targets this changes nothing. */
void offloadcc_begin_residence(const void *start, size_t size,
                               offloadcc_residence kind);

/* Ends the latest residence that begins at `start`, and brings back what the
 * device wrote. */
void offloadcc_end_residence(const void *start);

/* Lets the host read and write all lent data, until the next call. */
void offloadcc_synchronise(void);

#ifdef __cplusplus
}

extern "C++" {
namespace offloadcc {

/* A residence that lasts as long as this object. */
class resident {
public:
  template <class T>
  resident(const T *first, size_t count,
           offloadcc_residence kind = OFFLOADCC_MIRRORED)
      : start_(first) {
    offloadcc_begin_residence(first, count * sizeof(T), kind);
  }
  /* Without this, the kind would be taken for the count. */
  template <class T> resident(T *const &, offloadcc_residence) = delete;
  template <class T, size_t Count>
  explicit resident(const T (&array)[Count],
                    offloadcc_residence kind = OFFLOADCC_MIRRORED)
      : resident(array + 0, Count, kind) {}
  /* For the elements of a contiguous container, which must not move. */
  template <class Container,
            class = decltype(static_cast<const Container *>(nullptr)->data())>
  explicit resident(const Container &container,
                    offloadcc_residence kind = OFFLOADCC_MIRRORED)
      : resident(container.data(), container.size(), kind) {}

  resident(const resident &) = delete;
  resident &operator=(const resident &) = delete;
  ~resident() { offloadcc_end_residence(start_); }

private:
  const void *start_;
};

} // namespace offloadcc
}
#endif

#endif
