// The start of each program of dependence_programs.py. It calls a map with several sets of
// arguments, and prints a hash of all that each call leaves.
#include "xobjects/headers/common.h"
#include <algorithm>
#include <stdio.h>
#include <stdlib.h>

#ifndef LARGEST
#define LARGEST 2500
#endif

struct Pair {
  unsigned u, v;
};
template <typename T> struct View {
  T *data;
  T &operator[](long at) const { return data[at]; }
};
template <typename T> static T &at(T *array, long index) { return array[index]; }

template <typename T> struct Arguments {
  // Offsets; a stride; a row's width and pitch; a modulus; a column's length.
  int n, p, q, r, s, w, pitch, m, column;
  T *a, *b;
  const unsigned *x;
  // Indices below `n`, and where rows of up to four elements start.
  const int *one, *other, *start;
  T *const *rows;
  uint64_t *result;
};

// Where `b` lies. A map allows these up to some one.
enum Sharing { Apart, Same, Shifted };

static uint64_t state;
static unsigned below(unsigned end) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 33) % end;
}
static int oneOf(std::initializer_list<int> list) { return list.begin()[below(list.size())]; }

// Each call has new data, and memory for it in heap blocks or in one static array.
struct Memory {
  bool isStatic = below(4) == 0;
  size_t used = 0;
  void *blocks[8];
  int count = 0;

  template <typename T> T *take(size_t size) {
    static uint64_t pool[32 * LARGEST + 2048];
    if (!isStatic) return (T *)(blocks[count++] = calloc(size + 1, sizeof(T)));
    used += size * sizeof(T) / 8 + 1;
    return (T *)(pool + used - (size * sizeof(T) / 8 + 1));
  }
  ~Memory() {
    while (count) free(blocks[--count]);
  }
};

// In order, reversed, shuffled, shuffled with one index twice, or with many twice.
static int *indices(Memory &memory, int n, int kind) {
  int *all = memory.take<int>(n);
  for (int k = 0; k < n; k++) all[k] = kind == 1 ? n - 1 - k : kind == 4 ? below(n / 8 + 1) : k;
  for (int k = 1; k < n && kind >= 2; k++) std::swap(all[k], all[below(k + 1)]);
  if (n && kind == 3) {
    const int to = below(n), from = below(2) ? below(n) : (to + 1) % n;
    all[to] = all[from];
  }
  return all;
}

template <typename T> static void fill(T &element) { element = 1 + below(90); }
static void fill(Pair &element) { fill(element.u), fill(element.v); }

static uint64_t hashed(uint64_t hash, const void *data, size_t bytes) {
  for (size_t k = 0; k < bytes; k += 8) {
    uint64_t word;
    __builtin_memcpy(&word, (const char *)data + k, 8);
    hash = (hash ^ hash >> 29 ^ word) * 1099511628211u;
  }
  return hash;
}

template <typename T>
static void call(const char *name, void (*map)(const Arguments<T> &), Sharing most, int n) {
  // Tidy arguments are those that the author of such a map would have meant.
  const bool tidy = below(2);
  const auto offset = [&] { return tidy && below(4) ? 0 : oneOf({0, 1, 1, -1, 2, 7, 64, n}); };
  const auto kind = [&] { return tidy ? below(3) : below(5); };
  Memory memory;
  Arguments<T> d = {n, offset(), offset(), offset()};
  d.s = tidy ? oneOf({1, 1, 2, 5}) : below(4);
  d.w = 1 + below(5);
  d.pitch = d.w + (tidy ? oneOf({0, 1}) : oneOf({-1, 0}));
  d.m = tidy ? n + 1 : oneOf({1, 3, 64, n / 2 + 1, std::max(n - 1, 1), std::max(n, 1)});
  d.column = tidy ? n + below(2) : n - below(2);

  const int before = 128 + (n + 7) / 8 * 8, size = before + 8 * (n + n / 4 + 64);
  T *first = memory.take<T>(size), *second = memory.take<T>(size);
  for (int k = 0; k < size; k++) fill(first[k]), fill(second[k]);
  const int sharing = below(2) ? Apart : below(most + 1);
  const int shift = sharing == Shifted ? oneOf({1, -1, 3, -16, n - 1, n, -n / 2}) : 0;
  d.a = first + before;
  d.b = sharing == Apart ? second + before : d.a + shift;

  unsigned *x = memory.take<unsigned>(n);
  int *start = memory.take<int>(n + 1);
  T **rows = memory.take<T *>(n);
  d.one = indices(memory, n, kind());
  d.other = indices(memory, n, kind());
  start[0] = 0;
  for (int k = 0; k < n; k++) {
    x[k] = below(97);
    start[k + 1] = start[k] + below(5);
    rows[k] = (d.one[k] % 3 ? first : second) + before + d.pitch * d.one[k];
  }
  if (n && !tidy) start[below(n)] -= below(9);
  uint64_t result[6] = {};
  d.x = x, d.start = start, d.rows = rows, d.result = result;

  map(d);
  const uint64_t hash = hashed(hashed(0, first, size * sizeof(T)), second, size * sizeof(T));
  printf("%s n=%d p=%d q=%d r=%d s=%d w=%d pitch=%d m=%d column=%d b=%s%+d: %lx %lx\n", name, n, d.p,
         d.q, d.r, d.s, d.w, d.pitch, d.m, d.column, sharing == Apart ? "b" : "a", shift, hash,
         hashed(0, result, sizeof result));
}

template <typename T>
static void test(const char *name, void (*map)(const Arguments<T> &), Sharing most, int seed) {
  state = seed;
  for (int n : {oneOf({0, 1, 2}), 9, 33, 64, 70, LARGEST / 8, LARGEST - int(below(40))})
    call(name, map, most, n);
}
