#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

#include <algorithm>
#include <cmath>
#include <ctime>

/// The least time, in seconds, that some work has taken.
struct Best {
  double Wall = INFINITY, Cpu = INFINITY;

  template <typename Work> void time(Work Run) {
    const double WallStart = now(CLOCK_MONOTONIC),
                 CpuStart = now(CLOCK_PROCESS_CPUTIME_ID);
    Run();
    Cpu = std::min(Cpu, now(CLOCK_PROCESS_CPUTIME_ID) - CpuStart);
    Wall = std::min(Wall, now(CLOCK_MONOTONIC) - WallStart);
  }

  static double now(clockid_t Clock) {
    timespec Time;
    clock_gettime(Clock, &Time);
    return Time.tv_sec + (Time.tv_nsec / 1e9);
  }
};

#endif
