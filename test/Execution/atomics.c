// C11's atomics and the builtins, on objects that all iterations share, on an iteration's own, and on either.
// RUN: %check-targets %s --gcc --nvcc
#include <liboffload>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

enum { N = 100 };
typedef struct { short low, high; } Range;
static _Atomic long total = 5;
static atomic_uchar bytes[4];
static atomic_short least;
static _Atomic double half = 0.5, product = 1;
static _Atomic(Range) range = (Range){50, 50};
static atomic_flag taken = ATOMIC_FLAG_INIT;
static atomic_int winners;
static const int fixed = 11;

// Each result goes into the digest, which one thread can predict.
static unsigned long digest(long *whole, unsigned char *byte, float *real, int **pointer, int *row) {
  unsigned long all = 0;
#define NOTE(x) all = all * 31 + (long)(x)
  __atomic_store_n(whole, 7, __ATOMIC_RELEASE);
  NOTE(__atomic_fetch_sub(whole, 9, __ATOMIC_RELAXED));
  NOTE(__atomic_max_fetch(whole, -1, __ATOMIC_SEQ_CST));
  NOTE(__atomic_nand_fetch(whole, 12, __ATOMIC_SEQ_CST));
  NOTE(__sync_xor_and_fetch(whole, 1L << 40));
  NOTE(__sync_val_compare_and_swap(whole, 1, 2));
  NOTE(__atomic_exchange_n(whole, 3, __ATOMIC_ACQ_REL));
  NOTE(__sync_bool_compare_and_swap(whole, 3, 4));
  NOTE(__atomic_load_n(whole, __ATOMIC_ACQUIRE));

  __sync_lock_release(byte);
  NOTE(__sync_lock_test_and_set(byte, 250));
  NOTE(__sync_add_and_fetch(byte, 10));
  unsigned char expected = 3;
  NOTE(__atomic_compare_exchange_n(byte, &expected, 9, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  NOTE(__atomic_compare_exchange_n(byte, &expected, 9, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  NOTE(__atomic_fetch_min(byte, 200, __ATOMIC_RELAXED) + expected);

  // A swap compares bits, so the two zeros differ.
  float zero = 0, minus = -0.0f, seen;
  __atomic_store(real, &minus, __ATOMIC_RELAXED);
  NOTE(__atomic_compare_exchange(real, &zero, &minus, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  NOTE(__atomic_sub_fetch(real, 2.5f, __ATOMIC_RELAXED) * 2);
  NOTE(__atomic_fetch_max(real, 4, __ATOMIC_RELAXED));
  __atomic_exchange(real, &zero, &seen, __ATOMIC_RELAXED);
  NOTE(seen);

  __atomic_store_n(pointer, row, __ATOMIC_RELAXED);
  NOTE(__atomic_add_fetch(pointer, 2 * sizeof(int), __ATOMIC_RELAXED) - row);
  NOTE(*__atomic_load_n(pointer, __ATOMIC_RELAXED));
  __sync_synchronize();
  return all + __atomic_load_n(&fixed, __ATOMIC_RELAXED);
}

int main(void) {
  int row[N + 1] = {1, 2, 3}, kept[N];
  _Atomic(int *) cursor = row;
  atomic_int count = 0;
  atomic_uint bits = 0;
  atomic_bool odd = false;
  VECTORIZE_OVER(i, N);
    total += i;
    bytes[i % 4]++;
    half -= 0.25;
    product *= i % 10 ? 1 : 2;
    cursor++;
    atomic_fetch_or_explicit(&bits, 1u << i % 20, memory_order_relaxed);
    odd ^= i < 3;
    atomic_thread_fence(memory_order_seq_cst);
    if (!atomic_flag_test_and_set(&taken))
      ++winners;
    if (i % 3 == 0)
      kept[atomic_fetch_add(&count, 1)] = i;
    short seen = least;
    while (-i < seen && !atomic_compare_exchange_weak(&least, &seen, -i)) {}
    Range old = atomic_load(&range), wider;
    do
      wider = (Range){i < old.low ? i : old.low, i > old.high ? i : old.high};
    while (!atomic_compare_exchange_strong(&range, &old, wider));
  END_VECTORIZE;
  int sum = 0;
  for (int k = 0; k < count; ++k)
    sum += kept[k];
  Range last = range;
  printf("%ld %d %g %g %d %x %d %d %d %d %d %d\n", total, bytes[3], half, product, (int)(cursor - row), bits, odd, winners, sum,
         least, last.low, last.high);

  long whole;
  _Alignas(4) unsigned char byte[4] = {1, 2, 3, 4};
  float real;
  int *pointer;
  __blockingoffload {
    long own_whole;
    unsigned char own_byte;
    float own_real;
    int *own_pointer;
    printf("%lx\n", digest(&whole, &byte[2], &real, &pointer, row));
    printf("%lx\n", digest(&own_whole, &own_byte, &own_real, &own_pointer, row));
    for (int k = 0; k < 2; ++k)
      printf("%lx\n", digest(k ? &whole : &own_whole, k ? &byte[1] : &own_byte, k ? &real : &own_real, &pointer, row));
    atomic_int own;
    atomic_init(&own, 3);
    own <<= 2;
    own += 1.5;
    printf("%d %d\n", own--, atomic_is_lock_free(&own));
    atomic_flag_clear(&taken);
  }
  printf("%ld %d %d %d %d %d\n", whole, byte[0], byte[1], byte[2], byte[3], atomic_flag_test_and_set(&taken));
}
