// Maps whose iterations have their own elements, though not simply `a[i]`. None runs in order.
// RUN: %check-targets %s
#include "Inputs/digest.h"
#include <algorithm>
#include <vector>

constexpr int Width = 13, Height = 11, Pitch = 16, Count = Width * Height;
static int x[Pitch * Pitch], y[8 * Pitch * Pitch], grid[Height][Pitch];

GPUKERN void pitched(int width, int height, int pitch, int *to) {
  VECTORIZE_OVER(row, height);
    for (int column = 0; column < width; column++)
      to[row * pitch + column] += row - column;
  END_VECTORIZE;
}

GPUKERN void column_major(int width, int height, int *to) {
  VECTORIZE_OVER(row, height);
    for (int column = 1; column < width; column++)
      to[column * height + row] += to[(column - 1) * height + row];
  END_VECTORIZE;
}

GPUKERN void divided(int width, int height, int pitch, int *to) {
  VECTORIZE_OVER(i, width * height);
    to[i / width * pitch + i % width] ^= i;
  END_VECTORIZE;
}

GPUKERN void transposed(int width, int height, const int *from, int *to) {
  VECTORIZE_OVER(i, width * height);
    to[i % width * height + i / width] = from[i];
  END_VECTORIZE;
}

GPUKERN void nested(int planes, int height, int width, int *to) {
  VECTORIZE_OVER(plane, planes);
    VECTORIZE_OVER(row, height);
      VECTORIZE_OVER(column, width);
        to[(plane * height + row) * width + column] += plane + row * column;
      END_VECTORIZE;
    END_VECTORIZE;
  END_VECTORIZE;
}

GPUKERN void strided(int n, int *to) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < 7; k++)
      to[8 * i + k] += to[8 * i + 7] + k;
  END_VECTORIZE;
}

GPUKERN void reversed(int n, int *to) {
  VECTORIZE_OVER(i, n / 2);
    std::swap(to[i], to[n - 1 - i]);
  END_VECTORIZE;
}

// Only the guards keep the reads away from the output, which is right behind the input.
GPUKERN void bordered(int n, const int *from, int *to) {
  VECTORIZE_OVER(i, n);
    to[i] = (i > 0 ? from[i - 1] : 0) + (i + 1 < n ? from[i + 1] : 0);
  END_VECTORIZE;
}

GPUKERN void interior(int n, int *to) {
  VECTORIZE_OVER(i, n);
    if (i > 0 && i < n - 1)
      to[i] += to[0] - to[n - 1];
  END_VECTORIZE;
}

GPUKERN void rows(int height, int width, int (*to)[Pitch]) {
  VECTORIZE_OVER(row, height);
    for (int k = 0; k < width; k++)
      to[row][x[k] % Pitch] += row + k;
  END_VECTORIZE;
}

struct Body {
  int place, speed, partner;
};
GPUKERN void members(int n, Body *bodies) {
  VECTORIZE_OVER(i, n);
    bodies[i].speed += bodies[bodies[i].partner].place - bodies[i].place;
  END_VECTORIZE;
}

static void containers() {
  std::vector<std::vector<int>> ragged(Height);
  for (int i = 0; i < Height; i++)
    ragged[i].assign(x + i, x + 2 * i);
  std::vector<int> sums(Height), flat(x, x + Count);
  __blockingoffload {
    VECTORIZE_OVER(i, ragged.size());
      for (int &each : ragged[i])
        each = sums[i] += each;
    END_VECTORIZE;
    VECTORIZE_OVER(i, Height);
      auto first = flat.begin() + i * Width;
      std::reverse(first, first + Width);
      std::fill(first + 2, first + 4, sums[i]);
    END_VECTORIZE;
  }
  for (const std::vector<int> &row : ragged)
    show("ragged", row.data(), row.size() * sizeof(int));
  show("flat", flat.data(), flat.size() * sizeof(int));
}

GPUKERN void tickets(int n, const int *from, unsigned *taken, int *to) {
  VECTORIZE_OVER(i, n);
    if (from[i] % 3)
      to[atomicAdd(taken, 1u)] = from[i];
  END_VECTORIZE;
}

int main() {
  FILL(x, mixed(i) % 1000);
  FILL(y, mixed(i) % 77);
  AFTER(pitched(Width, Height, Pitch, y), y);
  AFTER(column_major(Width, Height, y), y);
  AFTER(divided(Width, Height, Pitch, y), y);
  AFTER(transposed(Width, Height, x, y), y);
  AFTER(nested(3, Height, Width, y), y);
  AFTER(strided(Count, y), y);
  AFTER(reversed(Count, y), y);
  AFTER(bordered(Count, y, y + Count), y);
  AFTER(interior(Count, y), y);
  AFTER(rows(Height, Width, grid), grid);

  static Body bodies[Count];
  FILL(bodies, (Body{x[i], i, x[i] % Count}));
  AFTER(members(Count, bodies), bodies);
  containers();

  unsigned taken = 0;
  tickets(Count, x, &taken, y);
  AFTER(std::sort(y, y + taken), y);
}
