/* PoCL's own takes ten times as long as the host's, for half an ulp. This one is
 * within two. Scaling keeps the squares from leaving the normal numbers. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define OFFLOADCC_HYPOT(name, Real, large, factor)                             \
  OFFLOADCC_FUNCTION Real name(Real x, Real y) {                               \
    const Real size = fabs(x) + fabs(y);                                       \
    const bool shrinks = size > large, grows = size < 1 / large;               \
    const Real scale = shrinks ? 1 / factor : grows ? factor : 1;              \
    const Real back = shrinks ? factor : grows ? 1 / factor : 1;               \
    const Real a = x * scale, b = y * scale;                                   \
    return isinf(x) || isinf(y) ? INFINITY : sqrt(a * a + b * b) * back;       \
  }
#else
#define OFFLOADCC_HYPOT(name, Real, large, factor)                             \
  OFFLOADCC_FUNCTION Real name(Real x, Real y) { return hypot(x, y); }
#endif
OFFLOADCC_HYPOT(offloadcc_hypot32, float, 0x1p40f, 0x1p90f)
#ifdef cl_khr_fp64
OFFLOADCC_HYPOT(offloadcc_hypot64, double, 0x1p400, 0x1p600)
#endif
