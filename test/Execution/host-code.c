// What only the host compiles, in C.
// RUN: %check-targets %s --targets cpu_serial,cpu_openmp --in-order 5
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <liboffload>

enum { N = 40 };

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static int opaque(int x) {
  __asm__("nop" : "+r"(x));
  return x + 1;
}

static _Thread_local int calls;
static int counted(void) { return ++calls; }

static void note(FILE *file, const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  vfprintf(file, format, rest);
  va_end(rest);
}

static void release(int **flag) { ++**flag; }
static int cleaned(void) {
  int count = 0;
  {
    __attribute__((cleanup(release))) int *flag = &count;
  }
  return count;
}

static __float128 third(void) { return (__float128)1 / 3; }
static double precise(int i) { return (double)(third() * 3 * i); }

static int jumped(int x) {
  void *ways[] = {&&even, &&odd};
  _Complex int z = x + 2i;
  goto *ways[x & 1];
even:
  return (_BitInt(5))x;
odd:
  return __real__(z * z);
}

GPUKERN int first_bad(int n, const char *const *texts) {
  for (int i = 0; i < n; i++) {
    __asm__ volatile("nop" ::: "memory");
    if ((__float128)atof(texts[i]) < 0)
      return i;
  }
  return -1;
}

int main(void) {
  int out[N], total = 0;
  double reals[N];

  // These keep to their arguments, so the maps stay parallel.
  VECTORIZE_OVER(i, N);
    char text[32];
    snprintf(text, sizeof text, "%d.%s%.0f", (int)i, "2", 5.0);
    ldiv_t parts = ldiv(i, 7);
    reals[i] = strtod(text, NULL) + parts.quot + precise(i);
    total += opaque(i) + jumped(i) + cleaned() + (int)parts.rem;
  END_VECTORIZE;
  printf("%g %g %d\n", reals[1], reals[N - 1], total);

  VECTORIZE_OVER(i, N);
    OFFLOADCC_INDEPENDENT;
    int row[3] = {(int)i % 5, 3, 1};
    qsort(row, 3, sizeof *row, compare);
    out[i] = row[1] + (isalpha('a' + i) != 0);
  END_VECTORIZE;
  printf("%d %d %d\n", out[0], out[2], out[N - 1]);

  FILE *file = tmpfile();
  VECTORIZE_OVER(i, N);
    note(file, "%d %.1f %s\n", (int)i, i * 0.5, "row");
  END_VECTORIZE;
  rewind(file);
  int read;
  VECTORIZE_OVER(i, N);
    if (fscanf(file, "%d %*f row", &read) != 1)
      abort();
    read *= 2;
    out[i] = read;
  END_VECTORIZE;
  printf("%d %d\n", out[1], out[N - 1]);

  VECTORIZE_OVER(i, N);
    errno = 0;
    reals[i] = log(i - 3.0);
    if (errno == 0)
      continue;
    out[i] = errno == EDOM ? -1 : -2;
  END_VECTORIZE;
  printf("%d %d %d\n", out[0], out[3], out[4]);

  VECTORIZE_OVER(i, N);
    out[i] = counted();
  END_VECTORIZE;
  printf("%d %d %d\n", out[0], out[N - 1], calls);

  srand(3);
  VECTORIZE_OVER(i, N);
    OFFLOADCC_INDEPENDENT;
    out[i] = rand() % 1000;
  END_VECTORIZE;
  printf("%d %d\n", out[0], out[N - 1]);

  __blockingoffload {
    jmp_buf back;
    volatile int visits = 0;
    setjmp(back);
    if (++visits < 3)
      longjmp(back, 1);
    total = visits;
  }
  errno = EDOM;
  __blockingoffload {
    total += errno == EDOM;
    strtol("99999999999999999999", NULL, 10);
  }
  printf("%d\n", errno == ERANGE);
  const char *texts[] = {"1", "2.5", "-1", "4"};
  printf("%d %d %d\n", total, first_bad(4, texts), first_bad(2, texts));
}
