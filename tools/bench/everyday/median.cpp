// A 3x3 median filter on an image of bytes, by a network of exchanges.
#include "measure.h"
#include <vector>

static void order(uint8_t &a, uint8_t &b) {
  if (b < a)
    std::swap(a, b);
}

static uint8_t medianOf(uint8_t p[9]) {
  for (int row = 0; row < 9; row += 3) {
    order(p[row], p[row + 1]);
    order(p[row + 1], p[row + 2]);
    order(p[row], p[row + 1]);
  }
  uint8_t low = std::max({p[0], p[3], p[6]}), high = std::min({p[2], p[5], p[8]});
  order(p[1], p[4]);
  uint8_t middle = std::max(p[1], std::min(p[4], p[7]));
  order(low, middle);
  return std::max(low, std::min(middle, high));
}

int main() {
  Random random;
  const int width = 1280, height = 720;
  std::vector<uint8_t> image(width * height), filtered(image.size());
  for (uint8_t &pixel : image)
    pixel = 256 * random();
  return measure([&] {
    for (int frame = 0; frame < 10; ++frame) {
      VECTORIZE_OVER(y, height - 2);
        VECTORIZE_OVER(x, width - 2);
          uint8_t window[9];
          for (int dy = 0; dy < 3; ++dy)
            for (int dx = 0; dx < 3; ++dx)
              window[3 * dy + dx] = image[(y + dy) * width + x + dx];
          filtered[(y + 1) * width + x + 1] = medianOf(window);
        END_VECTORIZE;
      END_VECTORIZE;
    }
  }, [&] { return total(filtered); });
}
