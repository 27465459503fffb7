#include <liboffload>

static_assert(__cplusplus == 202002L, "the compile feature");
#ifndef __STRICT_ANSI__
#error CXX_EXTENSIONS
#endif

GPUKERN void increment(int64_t n, double *x) {
  VECTORIZE_OVER(i, n);
  x[i] += 1;
  END_VECTORIZE;
}

const char *describe() {
#if defined(NDEBUG) && defined(__OPTIMIZE__)
  return GREETING ", optimised";
#else
  return GREETING ", not optimised";
#endif
}
