// Teams of each size run rows, and give the sequential result.
// RUN: %check-targets --targets cuda %s
// RUN: offloadcc++ -O2 -Rpass=offload --offload-targets=cuda -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="team of threads"
#include <algorithm>
#include <cstdio>
#include <liboffload>
#include <vector>

using Numbers = std::vector<long>;

static void print(const Numbers &all) {
  unsigned long digest = 0;
  for (long each : all)
    digest = digest * 31 + each;
  std::printf(" %lx", digest);
}

static void dense(int rows, int width) {
  Numbers a(rows * width), sums(rows, 1), places(rows);
  for (size_t k = 0; k < a.size(); k++)
    a[k] = k * 2654435761u % 1009;
  // CHECK-DAG: teams.cpp:[[@LINE+1]]:3: remark: on CUDA, a team of threads runs each iteration if its inner maps are long
  VECTORIZE_OVER(row, rows);
    if (row == 2)
      continue;
    long most = -1, at = -1;
    VECTORIZE_OVER(j, width);
      if (a[row * width + j] > most)
        most = a[row * width + j], at = j;
    END_VECTORIZE;
    places[row] += at;
    for (int pass = 0; pass < 2; pass++) {
      VECTORIZE_OVER(j, width);
        a[row * width + j] = std::max(most - a[row * width + j], places[row] % 9);
      END_VECTORIZE;
      most += a[row * width];
    }
  END_VECTORIZE;
  // CHECK-DAG: teams.cpp:[[@LINE+1]]:3: remark: on CUDA, a team
  VECTORIZE_OVER(row, rows);
    VECTORIZE_OVER(j, width);
      sums[row] += a[row * width + j];
    END_VECTORIZE;
  END_VECTORIZE;
  // Each member would have its own array, and a running value needs its order.
  VECTORIZE_OVER(row, rows);
    long own[8] = {};
    VECTORIZE_OVER(j, std::min(width, 8));
      own[j] = a[row * width + j];
    END_VECTORIZE;
    places[row] += own[row % 8];
  END_VECTORIZE;
  VECTORIZE_OVER(row, rows);
    long total = 0;
    VECTORIZE_OVER(j, width);
      a[row * width + j] = total += a[row * width + j] % 3;
    END_VECTORIZE;
  END_VECTORIZE;
  print(a), print(sums), print(places);
}

GPUKERN void sparse(int rows, const int *starts, const int *columns, const long *x, long *y) {
  // CHECK-DAG: teams.cpp:[[@LINE+1]]:3: remark: on CUDA, a team
  VECTORIZE_OVER(row, rows);
    long sum = 0;
    VECTORIZE_OVER(k, starts[row + 1] - starts[row]);
      sum += x[columns[starts[row] + k]];
    END_VECTORIZE;
    y[row] = sum;
  END_VECTORIZE;
}

// With a shift of one, the rows stay independent and their iterations do not.
GPUKERN void shifted(int rows, int width, int shift, long *a) {
  // CHECK-DAG: teams.cpp:[[@LINE+1]]:3: remark: on CUDA, a team
  VECTORIZE_OVER(row, rows);
    OFFLOADCC_INDEPENDENT;
    long *from = a + row * (width + 1), *to = from + shift;
    VECTORIZE_OVER(j, width);
      to[j] += from[j] % 5;
    END_VECTORIZE;
  END_VECTORIZE;
}

int main() {
  for (auto [rows, width] : {std::pair(0, 9), {37, 3}, {37, 11}, {19, 70}, {3, 2100}}) {
    dense(rows, width);
    std::vector<int> starts(1), columns;
    for (int row = 0; row < rows; row++) {
      for (int k = 0; k < (row == 5 ? 0 : width + row % 3); k++)
        columns.push_back((row + k * k) % 50);
      starts.push_back(columns.size());
    }
    Numbers x(50), y(rows), a(rows * (width + 1));
    for (size_t k = 0; k < a.size(); k++)
      x[k % 50] += a[k] = k % 13;
    sparse(rows, starts.data(), columns.data(), x.data(), y.data());
    shifted(rows, width, 0, a.data());
    shifted(rows, width, 1, a.data());
    print(y), print(a);
    std::printf("\n");
  }
}
