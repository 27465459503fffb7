/* The rounding mode may be any, and an exception may trap. */
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#else
#pragma GCC optimize("rounding-math", "trapping-math")
#endif
