// Many iterations go wrong, and only the first speaks.
// RUN: offloadcc++ -O2 -march=native -Rpass=offload --offload-targets=cpu_serial,cpu_openmp,opencl,cuda %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LANES --implicit-check-not=warning
// DEFINE: %{all} = bash -c 'for way in 0 1 2 3 4 5 6 7 8 9 10 11; do %t $way; echo "status $?"; done' 2>&1 | FileCheck %s --match-full-lines
// RUN: env OFFLOADCC_TARGET=cpu_serial %{all}
// RUN: env OFFLOADCC_TARGET=cpu_openmp OMP_NUM_THREADS=3 OFFLOADCC_LANES=always %{all}
// RUN: env OFFLOADCC_TARGET=opencl %{all}
// RUN: env OFFLOADCC_TARGET=cuda OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in %{all}
// RUN: env OFFLOADCC_TARGET=cpu_openmp not %t 0 2>/dev/null | FileCheck %s --check-prefix=STDOUT --implicit-check-not=cell
// STDOUT: step 0
#include <bitset>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <liboffload>
#include <sstream>
#include <stdexcept>
#include <vector>

[[noreturn]] static void die(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  std::vfprintf(stderr, format, rest);
  va_end(rest);
  std::exit(4);
}

static std::string describe(long cell, double volume) {
  std::ostringstream text;
  text << "cell " << cell << " has " << std::setprecision(3) << volume / 3;
  return text.str();
}

struct BadCell : std::runtime_error {
  explicit BadCell(long cell) : std::runtime_error("bad cell " + std::to_string(cell)) {}
};

struct Unfit : std::exception {};
[[noreturn]] static void leave(const Unfit &failure, int status) {
  std::puts("leaving");
  if (status)
    std::exit(status);
  throw failure;
}

static void raise(const std::logic_error &failure) { throw failure; }

static std::string line(long index) {
  index += 1;
  return "line " + std::to_string(index);
}

static void check(double volume, long sum) {
  if (volume < 0)
    throw std::runtime_error("sum " + std::to_string(sum));
}

int main(int, char **arguments) {
  const int way = std::atoi(arguments[1]), n = 40000;
  static std::vector<double> volume(n, 1), out(n);
  long sum = 0;
  std::string mesh = "the mesh";
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::atexit([] { std::puts("handler"); });
  __blockingoffload {
    for (int step = 0; step < 3; step++) {
      std::printf("step %d\n", step);
      // The next step would fail at a lower index.
      VECTORIZE_OVER(i, n);
        volume[i] = i >= 9000 - 5000 * step ? -2.5 - i : 1;
      END_VECTORIZE;
      // LANES: error-paths.cpp:[[#@LINE+1]]:{{.*}} map is vectorised
      VECTORIZE_OVER(i, n);
        const double v = volume[i];
        out[i] = v * v + 1 / v;
        sum += i;
        if (v >= 0)
          continue;
        if (way == 0) {
          std::cerr << "cell " << i << " has volume " << volume[i] << std::endl;
          std::fprintf(stderr, "in %s\n", mesh.c_str());
          std::exit(3);
        }
        if (way == 1)
          die("cell %ld is at %.1f\n", i, v);
        if (way == 2) {
          std::ostringstream text;
          text << "in " << mesh << ", " << v;
          std::domain_error failure(text.str() + " is 100% wrong");
          throw failure;
        }
        if (way == 3)
          throw std::range_error(describe(i, v));
        if (way == 4)
          throw BadCell(i);
        if (way == 5)
          out[i] = volume.at(n + i);
        if (way == 6)
          raise(std::logic_error("100% constant"));
        if (way == 7) {
          std::clog << "giving up at " << i << '\n';
          std::abort();
        }
        if (way == 8) {
          std::ostringstream text;
          text << std::hex << i << ' ' << line(i) << ' ' << std::bitset<4>(i).to_string();
          throw std::runtime_error(text.str());
        }
        if (way == 9)
          check(v, sum);
        if (way == 10)
          leave(Unfit(), 6);
        std::_Exit(v < 0 ? 7 : 0);
      END_VECTORIZE;
    }
  }
  std::puts("fine");
}

// CHECK:      step 0
// CHECK-NEXT: cell 9000 has volume -9002.5
// CHECK-NEXT: in the mesh
// CHECK-NEXT: handler
// CHECK-NEXT: status 3
// CHECK-NEXT: step 0
// CHECK-NEXT: cell 9000 is at -9002.5
// CHECK-NEXT: handler
// CHECK-NEXT: status 4
// CHECK-NEXT: step 0
// CHECK-NEXT: offloadcc: error: {{.*}}error-paths.cpp:{{[0-9]+}}:11: an exception is thrown: std::domain_error: in the mesh, -9002.5 is 100% wrong
// CHECK-NEXT: status 1
// CHECK-NEXT: step 0
// CHECK-NEXT: {{.*}} an exception is thrown: std::range_error: cell 9000 has -3e+03
// CHECK-NEXT: status 1
// CHECK-NEXT: step 0
// CHECK-NEXT: {{.*}} an exception is thrown: BadCell: bad cell 9000
// CHECK-NEXT: status 1
// CHECK-NEXT: step 0
// CHECK-NEXT: {{.*}}error-paths.cpp:{{[0-9]+}}:27: an exception is thrown: std::out_of_range: {{.*}}49000{{.*}}40000{{.*}}
// CHECK-NEXT: status 1
// CHECK-NEXT: step 0
// CHECK-NEXT: {{.*}} an exception is thrown: std::logic_error: 100% constant
// CHECK-NEXT: status 1
// CHECK-NEXT: step 0
// CHECK-NEXT: giving up at 9000
// CHECK-NEXT: {{.*}} abort() is called
// CHECK-NEXT: status 1
// CHECK-NEXT: step 0
// CHECK-NEXT: {{.*}} an exception is thrown: std::runtime_error: 2328 line {{\.\.\. \.\.\.|9001 1000}}
// CHECK-NEXT: status 1
// CHECK-NEXT: step 0
// CHECK-NEXT: {{.*}} an exception is thrown: std::runtime_error: sum {{\.\.\.|40504500}}
// CHECK-NEXT: status 1
// CHECK-NEXT: step 0
// CHECK-NEXT: leaving
// CHECK:      handler
// CHECK-NEXT: status 6
// CHECK-NEXT: step 0
// CHECK-NEXT: status 7
