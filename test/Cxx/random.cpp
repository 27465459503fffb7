// The engines and distributions of <random> give the host's sequence.
// RUN: %check-targets %s --large -- -std=c++17
#include <algorithm>
#include <cstdio>
#include <liboffload>
#include <random>

template <class Engine> static double *canonical(double *r, int seed) {
  Engine engine(seed);
  engine.discard(3);
  *r++ = engine() % 1000;
  *r++ = std::uniform_real_distribution<double>(-1, 3)(engine);
  *r++ = std::uniform_real_distribution<float>()(engine);
  return r;
}

int main() {
  enum { N = 19 };
  static double engines[N][15], drawn[N][16];
  VECTORIZE_OVER(i, N);
    double *r = engines[i];
    r = canonical<std::minstd_rand>(r, i + 1);
    r = canonical<std::mt19937_64>(r, i);
    r = canonical<std::ranlux24>(r, i);
    r = canonical<std::knuth_b>(r, i);
    r = canonical<std::linear_congruential_engine<uint64_t, 2307085864, 0, (1UL << 63) - 25>>(r, i + 1);
  END_VECTORIZE;

  VECTORIZE_OVER(i, N);
    std::default_random_engine engine(7919 * i + 1);
    double *r = drawn[i];
    *r++ = std::normal_distribution<float>(1, 2)(engine);
    *r++ = std::lognormal_distribution<>()(engine);
    *r++ = std::exponential_distribution<>(2)(engine);
    *r++ = std::gamma_distribution<>(0.3 * (i + 1))(engine);
    *r++ = std::weibull_distribution<>(2)(engine);
    *r++ = std::cauchy_distribution<>()(engine);
    *r++ = std::student_t_distribution<>(5)(engine);
    *r++ = std::bernoulli_distribution(0.4)(engine);
    *r++ = std::geometric_distribution<>(0.2)(engine);
    *r++ = std::poisson_distribution<>(3 * i + 1)(engine);
    *r++ = std::binomial_distribution<>(10 * i, 0.3)(engine);
  END_VECTORIZE;

  for (int i = 0; i < N; ++i) {
    for (double x : engines[i])
      std::printf("%.9f ", x);
    for (double x : drawn[i])
      std::printf("%.3f ", x);
    std::printf("\n");
  }
}
