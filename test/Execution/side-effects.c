// RUN: %check-targets %s

// Each side effect happens once, in order, and only if its operand is evaluated.
#include "Inputs/results.h"

enum { N = 35 };
static long out[N][20];

// Appends a digit to the trace.
static int note(long *trace, int digit, int result) {
  *trace = *trace * 10 + digit;
  return result;
}

static int *choose(long *trace, int *values, int index) { return values + note(trace, 7, index); }

int main(void) {
  VECTORIZE_OVER(i, N);
    long *r = out[i], trace = 0;
    const int odd = i % 2, third = i % 3 == 0;

    *r++ = note(&trace, 1, odd) && note(&trace, 2, third) || note(&trace, 3, i > 20);
    *r++ = note(&trace, 4, third) ? note(&trace, 5, 10) : note(&trace, 6, 20);
    *r++ = (note(&trace, 8, 0), note(&trace, 9, i));
    *r++ = note(&trace, 1, i % 4) ?: note(&trace, 2, -1);
    odd ? (void)note(&trace, 3, 0) : (void)0;
    *r++ = sizeof(note(&trace, 4, 0));
    *r++ = trace;

    trace = 0;
    int values[4] = {1, 2, 3, 4}, k = odd;
    *choose(&trace, values, i % 4) += 10;
    (*choose(&trace, values, third))++;
    values[k++] *= 3;
    *r++ = --values[++k];
    *r++ = values[0] + 100 * values[1] + 10000 * values[2] + 1000000 * values[3];
    *r++ = trace * 10 + k;

    int a, b;
    unsigned char wrapped;
    *r++ = a = wrapped = b = 250 + i;
    *r++ = a + 1000 * b;
    *r++ = wrapped++;
    *r++ = ++wrapped;
    *r++ = (a += 5) > 100 && (b -= a) < 10;
    *r++ = a + 1000 * b;

    // The condition and the step run again after `continue`.
    trace = 0;
    for (int n = 0; note(&trace, 1, n < i % 4); n += note(&trace, 2, 1)) {
      if (n == odd)
        continue;
      note(&trace, 3, 0);
    }
    *r++ = trace;

    int left = i % 5, steps = 0;
    while (left-- > 0 && ++steps < 3)
      ;
    *r++ = left * 10 + steps;

    const int *p = values;
    a = *p++;
    b = *++p;
    *r++ = a * 100 + b + (p - values);
    volatile int kept = i;
    kept += 2;
    *r++ = kept++;
  END_VECTORIZE;
  PRINT_TABLE(out);
}
