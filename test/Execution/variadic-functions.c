// RUN: %check-targets %s --targets cpu_serial,cpu_openmp

// Variadic functions, with the default promotions. OpenCL C cannot express them.
#include "Inputs/results.h"
#include <stdarg.h>

enum { N = 18 };
static double out[N][3];

typedef struct { int a; double b; } Pair;

static double sum_list(const char *kinds, va_list arguments) {
  double sum = 0;
  for (; *kinds; kinds++)
    switch (*kinds) {
    case 'i': sum += va_arg(arguments, int); break;
    case 'l': sum += va_arg(arguments, long); break;
    case 'd': sum += va_arg(arguments, double); break;
    case 'p': sum += *va_arg(arguments, double *); break;
    case 's': sum += va_arg(arguments, Pair).b; break;
    }
  return sum;
}

static double sum_twice(const char *kinds, ...) {
  va_list arguments, copy;
  va_start(arguments, kinds);
  va_copy(copy, arguments);
  const double sum = sum_list(kinds, arguments) + sum_list(kinds, copy);
  va_end(copy);
  va_end(arguments);
  return sum;
}

int main(void) {
  VECTORIZE_OVER(i, N);
    double own = i * 0.25;
    out[i][0] = sum_twice("");
    out[i][1] = sum_twice("idlps", (char)i, 0.5f, i << 33, &own, (Pair){1, i});
    // More arguments than fit in registers.
    out[i][2] = sum_twice("iiiiiiiip", 1, 2, 3, 4, 5, 6, 7, (short)-i, &out[i][1]);
  END_VECTORIZE;
  PRINT_REAL_TABLE(out);
}
