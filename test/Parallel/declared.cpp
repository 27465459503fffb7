// Reductions by the author's own operators, which no map would know to be associative.
// RUN: %check-targets --launches 4 %s -- -fopenmp --offload-parallel
// RUN: offloadcc++ -O2 -fopenmp --offload-parallel -Rpass=offload -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="stays on the host"
// CHECK-COUNT-3: is offloaded to cpu_openmp, opencl, cuda
#include <cstdio>

static unsigned divisor(unsigned a, unsigned b) { return b ? divisor(b, a % b) : a; }
#pragma omp declare reduction(gcd : unsigned : omp_out = divisor(omp_out, omp_in))

// The two largest of some numbers.
struct Podium {
  int first, second;
  void add(int x) {
    int lower = x < first ? x : first;
    first = x < first ? first : x;
    second = lower < second ? second : lower;
  }
};
static void clear(Podium *p) { *p = {-1, -1}; }
#pragma omp declare reduction(top : Podium : omp_out.add(omp_in.first), omp_out.add(omp_in.second)) initializer(clear(&omp_priv))

struct Residue {
  long value, modulus;
};
#pragma omp declare reduction(* : Residue : omp_out.value = omp_out.value * omp_in.value % omp_out.modulus) \
    initializer(omp_priv = Residue{1, omp_orig.modulus})

static void run(int n) {
  unsigned common = 0;
  long sum = 0;
#pragma omp parallel for reduction(gcd : common) reduction(+ : sum)
  for (int i = 1; i <= n; i++) {
    if (i % 5 == 0)
      continue;
    common = divisor(common, 42 * (i + 1));
    sum += i;
  }
  Podium best = {500, 2};
#pragma omp parallel for reduction(top : best) collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++)
      best.add((3 * i + j) * 7919 % 10007);
  Residue product = {3, 1000003};
#pragma omp parallel for reduction(* : product)
  for (long i = n; i > 0; i--)
    product.value = product.value * i % product.modulus;
  std::printf("%u %ld %d %d %ld\n", common, sum, best.first, best.second, product.value);
}

int main() {
  for (int n : (int[]){0, 1, 255, 1500})
    run(n);
}
