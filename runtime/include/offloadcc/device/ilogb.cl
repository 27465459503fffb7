/* OpenCL leaves the exponents of zero and NaN to the device. These are the
 * host's. */
#define OFFLOADCC_ILOGB(name, Real)                                            \
  OFFLOADCC_FUNCTION int name(Real x) {                                        \
    return x < 0 || x > 0 ? ilogb(x) : INT_MIN;                                \
  }
OFFLOADCC_ILOGB(offloadcc_ilogb32, float)
#ifdef cl_khr_fp64
OFFLOADCC_ILOGB(offloadcc_ilogb64, double)
#endif
