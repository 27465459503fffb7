#include "factor.h"

_Static_assert(__STDC_VERSION__ == 201112L, "C_STANDARD");

double times_factor(double x) { return FACTOR * x; }
