// RUN: %check-targets %s

// Four blocks in flight at once, each on its own part of one array, while the host writes the fifth.
#include <cstdio>
#include <liboffload>
#include <vector>

int main() {
  const int part = 1000;
  std::vector<long> squares(5 * part);
  offloadThread_t jobs[4];
  for (int j = 0; j < 4; ++j) {
    long *out = squares.data() + j * part;
    jobs[j] = __offload(out, j) {
      for (int i = 0; i < part; ++i)
        out[i] = long(j * part + i) * (j * part + i);
    };
  }
  for (long i = 4 * part; i < 5 * part; ++i)
    squares[i] = i * i;
  for (offloadThread_t job : jobs)
    offloadThreadJoin(job);

  long sum = 0;
  for (long value : squares)
    sum += value;
  std::printf("%ld\n", sum);
}
