// RUN: %check-targets %s

// Literals, strings and constant tables, one of them too large for a GPU's constant memory.
#include "Inputs/results.h"
#include <float.h>
#include <limits.h>

enum { N = 24 };
static long out[N][10];
static double reals[N][2];

typedef struct { const char *name; const short *factors; int count; } Entry;

static const short primes[] = {2, 3, 5, 7, 11, 13};
static const char *const names[] = {"zero", "one", "", "th" "ree"};
static const Entry entries[] = {{"small", primes, 2}, {"large", &primes[3], 3}};
static const float grid[2][3] = {{0.1f, 1e-3f, 3}, {-0.0f}};
static const int large[40000] = {[0] = 1, [17] = 2, [20000] = 3, [39999] = 4};

static long hash(const char *text) {
  long result = 0;
  while (*text)
    result = result * 31 + *text++;
  return result;
}

static double special(int which) {
  switch (which) {
  case 0: return 0x1.921fb54442d18p+1;
  case 1: return 0.1;
  case 2: return 0.1f;
  case 3: return DBL_MAX;
  case 4: return DBL_MIN;
  case 5: return 4.9406564584124654e-324;
  case 6: return FLT_MAX;
  case 7: return -INFINITY;
  case 8: return -0.0;
  case 9: return 1e22;
  case 10: return (double)(1.0L / 3);
  default: return 16777217;
  }
}

int main(void) {
  VECTORIZE_OVER(i, N);
    static const unsigned char bytes[] = {0, 128, 255};
    static const int probes[] = {0, 17, 18, 20000, 39999};
    const Entry *entry = &entries[i % 2];
    char copy[8] = "copy";
    copy[i % 4] -= 32;

    long *r = out[i];
    *r++ = primes[i % 6] * bytes[i % 3];
    *r++ = hash(names[i % 4]);
    *r++ = hash(entry->name) + entry->factors[i % entry->count];
    *r++ = hash(copy) + hash(i % 2 ? "odd" : "even");
    *r++ = "q\"\\\n\t\0017\xff?\?/%"[i % 13];
    *r++ = "a\0b"[i % 4] + L"w\x20ac"[i % 2] + u"\x1234z"[i % 2];
    *r++ = large[probes[i % 5]];
    *r++ = i % 2 ? LONG_MIN : i % 4 ? LONG_MAX : INT_MIN;
    *r++ = (ULONG_MAX >> i) + (UINT_MAX >> i);
    *r++ = '\377' + '\'' + 017 + 0b101;
    reals[i][0] = special(i % 12);
    reals[i][1] = grid[i % 2][i % 3];
  END_VECTORIZE;
  PRINT_TABLE(out);
  PRINT_REAL_TABLE(reals);
}
