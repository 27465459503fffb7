// Maps that look like those that a proof, a test or a repair covers, but differ in one detail.
// RUN: %check-targets %or-cpu-only %s --large --some-in-order --in-order 17
#include "Inputs/digest.h"
#include <stdint.h>
#include <string.h>

typedef struct { int v[4]; } Row;
typedef union { int s; unsigned u; } Word;
typedef struct { int id, count; double sum; } Bin;

static int a[N], b[N], c[N];

static int share(int n, int d) {
  int sum = 0;
  for (int k = 0; k < 2; k++)
    sum += n / (d + k);
  return sum;
}

// The array of a histogram is chosen by an argument.
GPUKERN void chosen_base(int *p, const int *x, int n, int odd) {
  VECTORIZE_OVER(i, n);
    int *q = odd ? p + 16 : p;
    q[x[i]]++;
  END_VECTORIZE;
}

// So is that of a true dependence.
GPUKERN void chosen_chain(int *p, int n, int odd) {
  VECTORIZE_OVER(i, n);
    int *q = odd ? p + n + 1 : p;
    q[i + 1] = q[i] + 1;
  END_VECTORIZE;
}

// What holds in this pass of a loop says nothing of the pass before.
GPUKERN void earlier_pass(int *p, const short *len, int n) {
  VECTORIZE_OVER(i, n);
    for (int k = 0;; k++) {
      int l = len[k];
      if (l < 3) p[4 * i + k] = p[4 * i + 1] + 1;
      if (k >= l) break;
    }
  END_VECTORIZE;
}

// A later pass reads the index that an earlier one has stored.
GPUKERN void moved_index(int *p, int *at, int n, int m) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < m; k++)
      if (k > 0) { int j = at[i]; p[j] = p[j] * 3 % 1001 + k; at[i] = j + 1; }
  END_VECTORIZE;
}

// Only the first pass stores.
GPUKERN void first_pass(int *p, const int *row, int n, int m) {
  VECTORIZE_OVER(i, n);
    const int *last = 0;
    for (int k = 0; k < m; k++) {
      if (last != row) p[i + 1] = p[i] + 1;
      last = row;
    }
  END_VECTORIZE;
}

// The index is valid only under a condition that a loop computes.
GPUKERN void guarded_index(int *p, const int *order, const int *slot, int n, int m) {
  VECTORIZE_OVER(i, n);
    int hits = 0;
    for (int k = 0; k < m; k++) hits += slot[i] == k;
    if (hits) p[order[slot[i]]] = i;
  END_VECTORIZE;
}

// The index comes from scratch.
GPUKERN void index_in_scratch(int *p, int *t, int n, int m) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < m; k++) t[k] = k - i;
    p[i + t[0]] = (p[i + t[0]] * 31 + i) % 1000003;
  END_VECTORIZE;
}

// The index is wild until the iteration stores it.
GPUKERN void fresh_index(int *p, const int *order, int *slot, int n) {
  VECTORIZE_OVER(i, n);
    if (order[i] >= 0) { slot[i] = i; p[order[slot[i]]] = i; }
  END_VECTORIZE;
}

// The iteration stores its own stride.
GPUKERN void fresh_stride(int *p, int *step, const int *at, int n, int m) {
  VECTORIZE_OVER(i, n);
    step[i] = 1;
    int s = step[i], j = at[i];
    for (int k = 0; k < m; k++, j += s) p[j] = i;
  END_VECTORIZE;
}

// A narrow counter passes its test again after it wraps.
GPUKERN void wrapping_counter(int *p, int n, int m) {
  VECTORIZE_OVER(i, n);
    unsigned char phase = 0;
    for (int k = 0; k < m; k++, phase++)
      if (phase < 4) p[4 * i + k] = i;
  END_VECTORIZE;
}

// A conversion changes the value.
GPUKERN void narrowed(int *p, long big, int n) {
  VECTORIZE_OVER(i, n);
    long v = big + i;
    if ((int)v != v) p[i + 1] = p[i] + 1;
  END_VECTORIZE;
}

// The break leaves only the inner loop, so it does not bound k.
GPUKERN void inner_break(int *p, int n, int m, int q) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < m; k++)
      for (int j = 0; j < q; j++) {
        if (k == 4) break;
        p[4 * i + k] = p[4 * i + k] * 3 % 1001 + k;
      }
  END_VECTORIZE;
}

// A pointer to the first member leads back to its struct.
GPUKERN void first_member(Row *r, const int *to, int n) {
  VECTORIZE_OVER(i, n);
    int *row = r[i].v;
    Row *self = (Row *)row;
    self[to[i]].v[0] = r[i].v[0] + 1;
  END_VECTORIZE;
}

// The step of a running sum follows an index that the iteration stores.
GPUKERN void scan_fresh_index(int *p, int *slot, const int *x, int n) {
  int pos = 0;
  VECTORIZE_OVER(i, n);
    if (x[i] >= 0) { slot[i] = i; pos += x[slot[i]]; }
    p[i] = pos;
  END_VECTORIZE;
}

// The step is read from scratch.
GPUKERN void scan_scratch(int *p, int *t, int n, int m) {
  int total = 0;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < m; k++) t[k] = (i + k) % 5;
    total += t[0];
    p[i] = total;
  END_VECTORIZE;
}

// The step is read back through an index.
GPUKERN void scan_stored(int *p, int *w, const int *at, int n) {
  int total = 0;
  VECTORIZE_OVER(i, n);
    w[at[i]] = i % 5;
    total += w[at[i]];
    p[i] = total;
  END_VECTORIZE;
}

// Three stores follow one read, so they are not three updates.
GPUKERN void one_read(int *p, const int *x, int n, int m) {
  VECTORIZE_OVER(i, n);
    int j = x[i], old = p[j];
    for (int k = 0; k < m; k++)
      if (k > 0) p[j] = old + 1;
  END_VECTORIZE;
}

// Two operators update the same bytes.
GPUKERN void union_members(Word *p, const int *x, int n) {
  VECTORIZE_OVER(i, n);
    p[x[i]].s += 1;
    p[x[i]].u |= 1;
  END_VECTORIZE;
}

// One store serves two scratch arrays.
GPUKERN void two_scratches(int *p, int *u, int *v, int n, int m) {
  VECTORIZE_OVER(i, n);
    for (int s = 0; s < 2; s++) {
      int *t = s ? u : v;
      for (int k = 0; k < m; k++) t[k] = i + k + s;
    }
    int sum = 0;
    for (int k = 0; k < m; k++) sum += u[k] * 2 + v[k];
    p[i] = sum;
  END_VECTORIZE;
}

// The test must not divide where no iteration does.
GPUKERN void never_divides(int *p, const int *x, int n, int d) {
  VECTORIZE_OVER(i, n);
    if (x[i]) p[i] = x[i + share(n, d)];
  END_VECTORIZE;
}

// Nor may it read where no iteration does.
GPUKERN void never_reads(int *p, int **rows, int which, int n, int m) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < m; k++) p[i] += rows[which][k];
  END_VECTORIZE;
}

// Two names of one object are both read before either is stored.
GPUKERN void two_names(int *p, int *q, int n) {
  VECTORIZE_OVER(i, n);
    int u = *p + 1, v = *q + 2;
    *p = u; *q = v;
  END_VECTORIZE;
}

// A histogram of structs has members of two sizes, and one that it leaves alone.
GPUKERN void mixed_members(Bin *bins, const int *x, int n) {
  VECTORIZE_OVER(i, n);
    bins[x[i] & 63].count++;
    bins[x[i] & 63].sum += 0.25 * x[i];
  END_VECTORIZE;
}

// The answer of an atomic addition shows the sum so far.
GPUKERN void sum_so_far(int *p, int *sum, int n) {
  VECTORIZE_OVER(i, n);
    *sum += 2;
    p[i] = atomicAdd(sum, 1);
  END_VECTORIZE;
}

// The index is read only where the branch is taken.
GPUKERN void pointer_in_branch(int *p, const int *x, const int *far, const int *index, int n) {
  VECTORIZE_OVER(i, n);
    const int *from = x;
    if (far[i]) from = x + index[i];
    p[i] = *from + 1;
  END_VECTORIZE;
}

// A jump skips part of the index.
GPUKERN void jump(int *p, const int *x, int n) {
  VECTORIZE_OVER(i, n);
    long k = i;
    if (x[i]) goto put;
    k++;
  put:
    p[k] = i - p[k];
  END_VECTORIZE;
}

// Diagonal neighbours have one colour.
GPUKERN void diagonal(int *p, int width, int height, int colour) {
  VECTORIZE_OVER(y, height - 1);
    VECTORIZE_OVER(x, width - 1);
      if ((x + y) % 2 == colour) p[(y + 1) * width + x + 1] = p[y * width + x] + 1;
    END_VECTORIZE;
  END_VECTORIZE;
}

// The end of a row has the colour of the start of the next.
GPUKERN void past_the_row(int *p, int width, int height) {
  VECTORIZE_OVER(y, height);
    VECTORIZE_OVER(x, width);
      if ((x + y) & 1) p[y * width + x + 1] = p[y * width + x] + 1;
    END_VECTORIZE;
  END_VECTORIZE;
}

// Two of three colours take their turn.
GPUKERN void two_colours(int *p, int n, int idle) {
  VECTORIZE_OVER(i, n);
    if (i % 3 != idle) p[i + 1] = p[i] + 1;
  END_VECTORIZE;
}
// The row after the diagonal belongs to the next iteration too.
GPUKERN void overlapping_triangles(int *m, int n) {
  VECTORIZE_OVER(i, n - 1);
    for (int j = 0; j <= i + 1; j++) m[i * n + j] = m[j * n + i] + i + 1;
  END_VECTORIZE;
}

GPUKERN void crossed_butterflies(int *v, int n, int half) {
  VECTORIZE_OVER(k, n / 2);
    const int low = k / half * 2 * half + k % half;
    v[low] = v[low + half - 1] + k;
  END_VECTORIZE;
}

// The counter need not move on from the element that was stored to.
GPUKERN void lingering_counter(int *to, const int *from, int n) {
  int used = 0;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < from[i]; k++) {
      to[used] += i;
      if (i % 5 == k) used++;
    }
  END_VECTORIZE;
}

GPUKERN void wavering_counter(int *to, const int *from, int n) {
  int used = 9;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < from[i]; k++) {
      to[used++] = i;
      if (i % 2) used--;
    }
  END_VECTORIZE;
}

// Without its stores, the iteration would count something else.
GPUKERN void counts_own_stores(int *to, int *own, int n) {
  int used = 0;
  VECTORIZE_OVER(i, n);
    own[i] = i % 3;
    for (int k = 0; k < own[i]; k++) to[used++] = i;
  END_VECTORIZE;
}

GPUKERN void divides_by_count(int *to, const int *from, int n) {
  int used = 1;
  VECTORIZE_OVER(i, n);
    const int share = 1000000 / used;
    for (int k = 0; k < from[i]; k++) to[used++] = share;
  END_VECTORIZE;
}

// Only some iterations store to the element that all of them read.
GPUKERN void fixed_element(int *to, int *t, int n) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < i % 3; k++) t[k] = i;
    to[i] = t[0];
    t[0] = to[i] / 2;
  END_VECTORIZE;
}

// A first pass would follow indices that earlier iterations have yet to store.
GPUKERN void breadth_first(int *queue, const int *children, int n) {
  int end = 1;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < children[queue[i]]; k++) queue[end++] = (i + k) % 7;
  END_VECTORIZE;
}

// It appends from before its indices, and overtakes its own reads.
GPUKERN void overtakes(int *out, const int *list, const int *children, int n) {
  int end = 0;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < children[list[i]]; k++) out[end++] = (i + k) % 7;
  END_VECTORIZE;
}

GPUKERN void chases_own_sums(int *to, const int *at, const int *from, int n) {
  unsigned sum = 0;
  VECTORIZE_OVER(i, n);
    to[i] = (sum += from[at[i]]) % 7;
  END_VECTORIZE;
}

#define RUN(call) (AFTER(call, a), memset(a, 0, sizeof a), memset(b, 0, sizeof b), memset(c, 0, sizeof c))

int main(void) {
  static const short lengths[] = {9, 9, 9, 9, 9, 0};
  static Bin bins[64];
  int *rows[] = {b};
  volatile int zero = 0;
  RUN(chosen_base(a, b, N, 0));
  RUN(chosen_chain(a, N / 2 - 1, 0));
  RUN(earlier_pass(a, lengths, N / 5));
  FILL(b, i);
  RUN(moved_index(a, b, N - 9, 4));
  RUN(first_pass(a, b, N - 1, 3));
  FILL(b, i);
  FILL(c, i < 50 ? i : INT32_MAX);
  RUN(guarded_index(a, b, c, N, 50));
  RUN(index_in_scratch(a, b, N, 8));
  FILL(b, i);
  FILL(c, INT32_MAX);
  RUN(fresh_index(a, b, c, N));
  FILL(c, i);
  RUN(fresh_stride(a, b, c, N - 9, 4));
  RUN(wrapping_counter(a, N / 5, 300));
  RUN(narrowed(a, 1L << 40, N - 1));
  RUN(inner_break(a, N / 5, 9, 2));
  FILL(b, 1);
  RUN(first_member((Row *)a, b, N / 5));
  FILL(b, INT32_MAX);
  FILL(c, 1);
  RUN(scan_fresh_index(a, b, c, N));
  RUN(scan_scratch(a, b, N, 8));
  FILL(c, i);
  RUN(scan_stored(a, b, c, N));
  RUN(one_read(a, b, N, 4));
  RUN(union_members((Word *)a, b, N - 1));
  RUN(two_scratches(a, b, c, N, 20));
  RUN(never_divides(a, b, N, zero));
  RUN(never_reads(a, rows, INT32_MAX, N, zero));
  RUN(two_names(a, a, N));
  FILL(b, i);
  AFTER(mixed_members(bins, b, N), bins);
  RUN(sum_so_far(a, b, N));
  FILL(b, i % 3);
  RUN(diagonal(a, 100, N / 100, 0));
  RUN(past_the_row(a, 100, N / 101));
  RUN(two_colours(a, N - 1, 0));
  RUN(jump(a, b, N - 1));
  RUN(pointer_in_branch(a, a + N - 1, b, NULL, N - 1));
  RUN(overlapping_triangles(a, 100));
  RUN(crossed_butterflies(a, 32768, 64));
  FILL(b, i % 3);
  RUN(lingering_counter(a, b, N / 2));
  FILL(b, i % 3);
  RUN(wavering_counter(a, b, N / 2));
  RUN(fixed_element(a, b, N));
  FILL(a, i ? INT32_MAX : 0);
  FILL(b, 1 + i % 2);
  RUN(breadth_first(a, b, N / 2));
  FILL(a, i < 24 ? 0 : INT32_MAX);
  FILL(b, 2);
  RUN(overtakes(a, a + 8, b, N / 2));
  FILL(a, i ? INT32_MAX : 0);
  FILL(b, 1 + i % 2);
  RUN(chases_own_sums(a + 1, a, b, N - 1));
  RUN(counts_own_stores(a, b, N / 2));
  FILL(b, i % 3);
  RUN(divides_by_count(a, b, N / 2));
}
