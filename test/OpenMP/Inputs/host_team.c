#include <glob.h>

int sum_over_host_team(int (*each)(void)) {
  int sum = 0;
#pragma omp parallel reduction(+ : sum)
  sum += each();
  return sum;
}

int threads_in_process(void) {
  glob_t threads;
  glob("/proc/self/task/*", 0, 0, &threads);
  const int count = threads.gl_pathc;
  globfree(&threads);
  return count;
}
