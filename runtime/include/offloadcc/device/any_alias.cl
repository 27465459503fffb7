/* From here on, an access of any type may reach an object of any other. OpenCL
 * has no option for that. */
#ifdef __clang__
typedef short __attribute__((may_alias)) offloadcc_any_short;
typedef ushort __attribute__((may_alias)) offloadcc_any_ushort;
typedef int __attribute__((may_alias)) offloadcc_any_int;
typedef uint __attribute__((may_alias)) offloadcc_any_uint;
typedef long __attribute__((may_alias)) offloadcc_any_long;
typedef ulong __attribute__((may_alias)) offloadcc_any_ulong;
typedef float __attribute__((may_alias)) offloadcc_any_float;
#define int16_t offloadcc_any_short
#define uint16_t offloadcc_any_ushort
#define int offloadcc_any_int
#define uint32_t offloadcc_any_uint
#define int64_t offloadcc_any_long
#define uint64_t offloadcc_any_ulong
#define float offloadcc_any_float
#ifdef cl_khr_fp64
typedef double __attribute__((may_alias)) offloadcc_any_double;
#define double offloadcc_any_double
#endif
#define struct struct __attribute__((may_alias))
#endif
