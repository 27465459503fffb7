/* A device holds a `_Float16` as its bits, and computes with it as a float. */
#if defined(__OPENCL_VERSION__)
OFFLOADCC_FUNCTION float offloadcc_half_to_float(uint16_t bits) {
  return vload_half(0, (const half *)&bits);
}
#define OFFLOADCC_HALF_OF(T, instruction, operand)                             \
  OFFLOADCC_FUNCTION uint16_t offloadcc_half_of_##T(T x) {                     \
    uint16_t bits;                                                             \
    vstore_half_rte(x, 0, (half *)&bits);                                      \
    return bits;                                                               \
  }
#elif defined(__CUDACC_VER_MAJOR__)
OFFLOADCC_FUNCTION float offloadcc_half_to_float(uint16_t bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}
#define OFFLOADCC_HALF_OF(T, instruction, operand)                             \
  OFFLOADCC_FUNCTION uint16_t offloadcc_half_of_##T(T x) {                     \
    uint16_t bits;                                                             \
    asm(instruction " %0, %1;" : "=h"(bits) : operand(x));                     \
    return bits;                                                               \
  }
#else
OFFLOADCC_FUNCTION float offloadcc_half_to_float(uint16_t bits) {
  return offloadcc_bitcast(_Float16, uint16_t, bits);
}
#define OFFLOADCC_HALF_OF(T, instruction, operand)                             \
  OFFLOADCC_FUNCTION uint16_t offloadcc_half_of_##T(T x) {                     \
    return offloadcc_bitcast(uint16_t, _Float16, (_Float16)x);                 \
  }
#endif

OFFLOADCC_HALF_OF(float, "cvt.rn.f16.f32", "f")
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
OFFLOADCC_HALF_OF(double, "cvt.rn.f16.f64", "d")
#endif
