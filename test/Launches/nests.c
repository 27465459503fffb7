// The indices of a nest come from products with reciprocals. They are exact at the ends of each row,
// and for positions and lengths on both sides of 2^31.
// RUN: offloadcc -O2 -I%project/runtime/include %s -o %t && %t
#include <stdint.h>
#define OFFLOADCC_FUNCTION static inline
#include <offloadcc/device/reciprocal.h>

int main(void) {
  for (int bits = 0; bits < 34; bits++)
    for (int64_t length = (1L << bits) - 3; length < (1L << bits) + 40; length++)
      for (int reach = 0; length > 0 && reach < 35; reach++)
        for (int step = -2; step < 3; step++) {
          const int64_t near[] = {(1L << reach) + step, (1L << reach) / length * length + step};
          const uint64_t reciprocal = offloadcc_reciprocal(length);
          for (int k = 0; k < 2; k++)
            if (near[k] >= 0 && (offloadcc_row(near[k], length, reciprocal) != near[k] / length ||
                                 offloadcc_column(near[k], length, reciprocal) != near[k] % length))
              return 1;
        }
}
