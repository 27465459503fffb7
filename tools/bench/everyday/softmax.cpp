// Normalises each row of a matrix, and takes its softmax: five passes along a row.
#include "measure.h"
#include <cmath>
#include <vector>

static void softmax(float *out, const float *in, const float *gain, int rows, int columns) {
  VECTORIZE_OVER(r, rows);
    const float *x = in + r * columns;
    float *y = out + r * columns;
    float mean = 0, variance = 0;
    for (int c = 0; c < columns; ++c)
      mean += x[c];
    mean /= columns;
    for (int c = 0; c < columns; ++c)
      variance += (x[c] - mean) * (x[c] - mean);
    float scale = 1 / std::sqrt(variance / columns + 1e-5f), largest = -1e30f;
    for (int c = 0; c < columns; ++c) {
      y[c] = (x[c] - mean) * scale * gain[c];
      if (y[c] > largest)
        largest = y[c];
    }
    float sum = 0;
    for (int c = 0; c < columns; ++c) {
      y[c] = std::exp(y[c] - largest);
      sum += y[c];
    }
    for (int c = 0; c < columns; ++c)
      y[c] /= sum;
  END_VECTORIZE;
}

int main() {
  Random random;
  const int rows = 256, columns = 768;
  std::vector<float> in(rows * columns), out(in.size()), gain(columns);
  for (float &x : in)
    x = 4 * random();
  for (float &g : gain)
    g = 0.5 + random();
  return measure([&] {
    for (int layer = 0; layer < 12; ++layer)
      softmax(out.data(), in.data(), gain.data(), rows, columns);
  }, [&] {
    double sum = 0;
    for (float p : out)
      sum += p * p;
    return sum;
  });
}
