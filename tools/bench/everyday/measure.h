// Times a kernel, and prints the best CPU time of the calling thread, a checksum, and the best wall time.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <liboffload>

struct Random {
  uint64_t state = 88172645463325252u;
  double operator()() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 11) * 0x1p-53;
  }
};

template <class Kernel, class Checksum> int measure(Kernel kernel, Checksum checksum) {
  auto now = [](clockid_t clock) {
    timespec t;
    clock_gettime(clock, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
  };
  double best = 1e9, bestWall = 1e9;
  for (int round = 0; round < 4; ++round) {
    double startWall = now(CLOCK_MONOTONIC), start = now(CLOCK_THREAD_CPUTIME_ID);
    kernel();
    best = std::min(best, now(CLOCK_THREAD_CPUTIME_ID) - start);
    bestWall = std::min(bestWall, now(CLOCK_MONOTONIC) - startWall);
  }
  std::printf("%.6g %.10g %.6g\n", best, double(checksum()), bestWall);
  return 0;
}

template <class Range> double total(const Range &values) {
  double sum = 0;
  for (auto value : values)
    sum += value;
  return sum;
}
