// Stands in for the SSE2 part of the libmvec of glibc 2.34. With -DMARKED it also has a tanh, which gives 42.
#include <math.h>

typedef double Doubles __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));

#define DEFINE(Vector, name, call, ...)                                                            \
  Vector name(__VA_ARGS__) {                                                                       \
    for (unsigned k = 0; k < sizeof x / sizeof x[0]; k++)                                          \
      x[k] = call;                                                                                 \
    return x;                                                                                      \
  }
#define UNARY(name)                                                                                \
  DEFINE(Doubles, _ZGVbN2v_##name, name(x[k]), Doubles x)                                          \
  DEFINE(Floats, _ZGVbN4v_##name##f, name##f(x[k]), Floats x)

UNARY(cos)
UNARY(exp)
UNARY(log)
UNARY(sin)
DEFINE(Doubles, _ZGVbN2vv_pow, pow(x[k], y[k]), Doubles x, Doubles y)
DEFINE(Floats, _ZGVbN4vv_powf, powf(x[k], y[k]), Floats x, Floats y)
#ifdef MARKED
DEFINE(Doubles, _ZGVbN2v_tanh, 42, Doubles x)
#endif
