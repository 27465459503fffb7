typedef uint uint32_t;
typedef ulong uint64_t;
typedef long int64_t;

#define KERNEL __kernel void
#define FUNCTION static
#define GLOBAL __global
#define THREAD ((int64_t)get_global_id(0))
#define THREADS ((int64_t)get_global_size(0))
#define CLAIM(counter, amount) atomic_add(counter, amount)
