// Random calls, host writes and overlapping residences, against a model of them.
// RUN: %check-targets %s --targets cuda

#include <algorithm>
#include <cstdio>
#include <liboffload>
#include <random>
#include <vector>

GPUKERN void fill(long *to, int n, long value) {
  VECTORIZE_OVER(i, n);
  to[i] = value + i;
  END_VECTORIZE;
}
GPUKERN void mix(long *to, const long *from, int n) {
  for (int i = 0; i < n; ++i)
    to[i] ^= from[i];
}
GPUKERN void anywhere(long *to, const int *where) { to[*where] ^= 5; }

struct Residence {
  long *begin, *end;
  bool lent;
};

int main() {
  constexpr int Half = 3000;
  std::mt19937 random(1);
  std::vector<std::vector<long>> real(3, std::vector<long>(2 * Half));
  auto model = real;
  std::vector<Residence> kept;
  bool synchronised = true;
  auto mayUse = [&](const long *place) {
    return synchronised || std::none_of(kept.begin(), kept.end(), [&](auto &r) {
             return r.lent && r.begin <= place && place < r.end;
           });
  };

  int wrong = 0;
  for (int step = 0; step < 800; ++step) {
    const int which = random() % 3, other = (which + 1) % 3;
    const int at = random() % Half, n = random() % Half, action = random() % 8;
    long *data = &real[which][at], *expected = &model[which][at];
    if (action == 0 && kept.size() < 4 &&
        std::none_of(kept.begin(), kept.end(),
                     [&](auto &r) { return r.begin == data; })) {
      kept.push_back({data, data + n, step % 2 == 0});
      offloadcc_begin_residence(data, n * sizeof(long),
                                step % 2 ? OFFLOADCC_MIRRORED : OFFLOADCC_LENT);
    } else if (action == 1 && !kept.empty()) {
      const auto ending = kept.begin() + n % kept.size();
      offloadcc_end_residence(ending->begin);
      kept.erase(ending);
    } else if (action == 2) {
      fill(data, n, step);
      for (int i = 0; i < n; ++i)
        expected[i] = step + i;
    } else if (action == 3) {
      mix(data, &real[other][n], n);
      for (int i = 0; i < n; ++i)
        expected[i] ^= model[other][n + i];
    } else if (action == 4) {
      anywhere(data, &n);
      expected[n] ^= 5;
    } else if (action == 5 && step % 3 == 0) {
      offloadcc_synchronise();
      synchronised = true;
    } else {
      for (int i = 0; i < n; i += 97)
        if (mayUse(data + i))
          data[i] = expected[i] = random() % 100;
    }
    synchronised &= action < 2 || action > 4;
    for (int k = 0; k < 3; ++k)
      for (int i = 0; i < 2 * Half; ++i)
        wrong += mayUse(&real[k][i]) && real[k][i] != model[k][i];
  }
  std::printf("%d wrong\n", wrong);
}
