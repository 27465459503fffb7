// Makes a call for each argument, and ends with status 2 if one gives a wrong result.
#define _GNU_SOURCE
#include <fenv.h>
#include <liboffload>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

GPUKERN void add(int n, int *x) {
  VECTORIZE_OVER(i, n);
    x[i] += i;
  END_VECTORIZE;
}

GPUKERN void divide(int n, double *x, double by) {
  VECTORIZE_OVER(i, n);
    if (by != 0)
      x[i] /= by;
  END_VECTORIZE;
}

GPUKERN void halve(float *x) { *x /= 2; }

// Its first launch is not the one with the large variable.
GPUKERN void hoard(int n, int *x) {
  x[0]++;
  VECTORIZE_OVER(i, n);
    volatile int own[50000];
    own[x[i]] = i;
    x[i] = own[x[i]] + x[i];
  END_VECTORIZE;
}

// The scan for pointers misses one that is not aligned.
struct __attribute__((packed)) link {
  char skew;
  int *to;
};

GPUKERN void follow(struct link *links) {
  printf("follows\n");
  VECTORIZE_OVER(i, 1);
    ++*links[i].to;
  END_VECTORIZE;
}

static void expect(int holds) {
  if (!holds)
    exit(2);
}

static void add_to(int n) {
  int *x = calloc(n, sizeof *x);
  add(n, x);
  expect(x[n - 1] == n - 1);
  free(x);
}

static double one_over(double by) {
  double x = 1;
  divide(1, &x, by);
  return x;
}

int main(int count, char **words) {
  static int lent[4];
  setbuf(stdout, 0);
  while (*++words) {
#define ON(word) if (!strcmp(*words, word))
    ON("few") add_to(100);
    ON("many") add_to(1 << 20);
    ON("doubles") expect(one_over(3) == 0x1.5555555555555p-2);
    ON("upwards") {
      fesetround(FE_UPWARD);
      expect(one_over(3) == 0x1.5555555555556p-2);
      fesetround(FE_TONEAREST);
    }
    ON("traps") {
      feenableexcept(FE_DIVBYZERO | FE_INVALID);
      expect(one_over(0) == 1);
      expect(fedisableexcept(FE_ALL_EXCEPT) == (FE_DIVBYZERO | FE_INVALID));
    }
    ON("floats") {
      float x = 3;
      halve(&x);
      expect(x == 1.5f);
    }
    ON("lend") {
      offloadcc_begin_residence(lent, sizeof lent, OFFLOADCC_LENT);
      add(4, lent);
    }
    ON("hoard") {
      const int before = lent[0];
      hoard(1, lent);
      offloadcc_synchronise();
      expect(lent[0] == before + 1);
    }
    ON("reclaim") {
      add(4, lent);
      offloadcc_end_residence(lent);
      expect(lent[3] == 6);
    }
    ON("hidden") {
      struct link *link = calloc(1, sizeof *link);
      link->to = calloc(1, sizeof(int));
      follow(link);
      expect(*link->to == 1);
    }
    ON("fork") if (fork()) {
      int status;
      wait(&status);
      return status != 0;
    }
  }
}
