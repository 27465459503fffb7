/* What device/openmp.h calls in the runtime. Objects that users keep depend on
 * this: add to it, and never change what is here. */
#ifndef OFFLOADCC_TEAMS_H
#define OFFLOADCC_TEAMS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A GOMP_ or omp_ function of the OpenMP library that the process uses. */
void *offloadcc_openmp_function(const char *name);

/* Sets the size of the next team that this thread starts. */
void offloadcc_openmp_team_request(int32_t threads);

/* Calls `body(arguments[0], ..., arguments[count - 1])` on each thread of a new
 * team. The array holds at least OFFLOADCC_TEAM_ARGUMENTS items. */
enum { OFFLOADCC_TEAM_ARGUMENTS = 8 };
void offloadcc_openmp_team_run(void *body, void *const *arguments,
                               int64_t count);

/* Between these two, the calling thread is a team of one. */
void offloadcc_openmp_team_enter_alone(void);
void offloadcc_openmp_team_leave_alone(void);

/* Iterations of a shared loop, from `first` up to and including `last`. */
typedef struct offloadcc_iterations {
  uint64_t first, last;
  uint64_t stride;   /* in a static schedule, the distance to the next share */
  int32_t ends_loop; /* whether this thread runs the last iteration */
} offloadcc_iterations;

/* The schedules, as Clang numbers them. */
enum {
  OFFLOADCC_SCHEDULE_STATIC_CHUNKS = 33,
  OFFLOADCC_SCHEDULE_STATIC = 34,
  OFFLOADCC_SCHEDULE_DYNAMIC = 35,
  OFFLOADCC_SCHEDULE_GUIDED = 36,
  OFFLOADCC_SCHEDULE_RUNTIME = 37
};

/* Gives this thread's first share of the iterations from 0 to `last`, in a
 * static schedule. If it has none, `first` is `last + 1`. */
void offloadcc_openmp_loop_static(int32_t schedule, uint64_t last,
                                  int64_t chunk, offloadcc_iterations *share);

/* Any other schedule: each thread begins, and then takes shares until it is
 * given zero. */
void offloadcc_openmp_loop_begin(int32_t schedule, uint64_t last,
                                 int64_t chunk);
int32_t offloadcc_openmp_loop_next(offloadcc_iterations *share);

#ifdef __cplusplus
}
#endif

#endif
