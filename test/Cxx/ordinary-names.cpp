// RUN: %check-targets %s --gcc

// The compiler has types, fields and functions of its own with names like those below. The remarks are the
// same once each such name is wrapped in `Q`, apart from those letters and the columns.
// DEFINE: %{remarks} = offloadcc++ -I%S -Rpass=offload -c -o %t.o
// DEFINE: %{plain} = sed -n -E 's/Q//g; s/^[^ ]*:([0-9]+):[0-9]+: /\1: /p'
// RUN: sed -E -e 's/\b(lambda|complex|flag_|base_|_first|device_|atomic_|offloadcc_)\w*/Q&Q/g' \
// RUN:   -e 's/\b(opaque|unnamed|partials|own|answer|arena|region|frame|output|arguments|callee)\b/Q&Q/g' \
// RUN:   -e 's/\b(record_text|call_indirectly)\b/Q&Q/g' %s > %t.other.cpp
// RUN: %{remarks} %t.other.cpp 2> %t.other && grep -q "'sums.Q_firstQ' is a reduction" %t.other
// RUN: %{remarks} %s 2>&1 | %{plain} > %t.remarks
// RUN: %{plain} %t.other | diff %t.remarks -

// RUN: FileCheck %s --implicit-check-not=warning --implicit-check-not='not vectorised' < %t.remarks
// CHECK: 'sums._first' is a reduction by '+'
// CHECK: 'sums.base_sum' is a reduction by '^'
// CHECK: 'state.flag_bits[1]' is a reduction by '|'
// CHECK: 'total.opaque.re' is a reduction by '+'
// CHECK: 'total.opaque.im' is a reduction by '+'
// CHECK: 'last.unnamed' is private
#include "../Execution/Inputs/results.h"

enum { N = 40 };
static long out[N][4];

// These are no closures and no complex numbers, and hold no bit-fields and no bases.
struct lambda {
  long _first, base_sum;
};
struct lambda_x {
  unsigned char flag_bits[2];
  long *base__data;
};
struct complex64 {
  double re, im;
};
struct complex_f64 {
  complex64 opaque;
};
struct flag_bits {
  long unnamed;
};
struct offloadcc_state {
  int partials, own, answer;
};

// These are not the device library's, and no atomics or support code.
static complex64 device_cmul(complex64 a, complex64 b) { return {a.re + b.re, a.im + b.im}; }
static complex64 device_cexp(complex64 z) { return {z.im, z.re}; }
static long atomic_count(long *arena) { return ++*arena; }
static long offloadcc_at(long arena, long region) { return arena * 10 + region; }
static long offloadcc_thread(long frame) { return frame + 7; }
static long offloadcc_to_host(const long *output) { return *output; }
static long record_text(long arguments) { return -arguments; }
static long call_indirectly(long callee) { return callee * 3; }

GPUKERN void update(long *arena, lambda *sums, lambda_x *state, complex_f64 *total, flag_bits *last,
                    const offloadcc_state *frame) {
  VECTORIZE_OVER(i, N);
    long region = i;
    out[i][0] = atomic_count(&region) + atomic_count(&arena[i]);
    out[i][1] = offloadcc_at(i, frame->partials) + offloadcc_thread(frame->own);
    out[i][2] = offloadcc_to_host(&region) + offloadcc_to_host(state->base__data + i);
    out[i][3] = record_text(frame->answer) + call_indirectly(i);
  END_VECTORIZE;
  VECTORIZE_OVER(i, N);
    sums->_first += i;
    sums->base_sum ^= 3 * i;
    state->flag_bits[1] |= 1 << i % 7;
    total->opaque = device_cmul(total->opaque, device_cexp({1.0 * i, 2}));
    last->unnamed = i;
  END_VECTORIZE;
}

int main() {
  static long arena[N], data[N];
  for (int i = 0; i < N; ++i)
    arena[i] = 2 * i, data[i] = 100 - i;
  lambda sums = {1, 2};
  lambda_x state = {{3, 128}, data};
  complex_f64 total = {{4, 5}};
  flag_bits last = {};
  offloadcc_state frame = {6, 7, 8};
  update(arena, &sums, &state, &total, &last, &frame);
  PRINT_TABLE(out);
  printf("%ld %ld %ld %d %d %g %g %ld\n", arena[N - 1], sums._first, sums.base_sum, state.flag_bits[0],
         state.flag_bits[1], total.opaque.re, total.opaque.im, last.unnamed);
}
