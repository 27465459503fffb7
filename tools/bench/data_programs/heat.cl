// The map as the program has it: a constant length, and a bound on the index.
__kernel void relax(__global const double *from, __global double *to,
                    __global const double *source, long count) {
  const long i = get_global_id(0), n = 1 << 17;
  if (i < count)
    to[i] = (i == 0 || i == n - 1) ? 0 : 0.5 * (from[i - 1] + from[i + 1]) + source[i];
}

// Without those two, PoCL vectorises it.
__kernel void relax_tuned(__global const double *from, __global double *to,
                          __global const double *source, long n) {
  const long i = get_global_id(0);
  to[i] = (i == 0 || i == n - 1) ? 0 : 0.5 * (from[i - 1] + from[i + 1]) + source[i];
}
