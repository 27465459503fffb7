// An exception that leaves an entry stops the run, whatever handlers the host has. A CPU prints the exact
// message of the first iteration that throws.
// RUN: offloadcc++ -O2 --offload-targets=cpu_serial,cpu_openmp %s -o %t
// DEFINE: %{all} = bash -c 'for way in 0 1 2 3 4 5 6 7 8 9 10; do %t $way; echo "status $?"; done' 2>&1 \
// DEFINE:   | FileCheck %s --match-full-lines --implicit-check-not=caught
// RUN: env OFFLOADCC_TARGET=cpu_serial %{all}
// RUN: env OFFLOADCC_TARGET=cpu_openmp OMP_NUM_THREADS=3 %{all}
#include <cstdio>
#include <liboffload>
#include <stdexcept>
#include <string>
#include <vector>

constexpr int n = 30000;

static void checkName(const char *name, const double &value) {
  if (value < 0) {
    std::string text = "in NAME: ";
    text.replace(text.find("NAME"), 4, name);
    for (int k = 0; k < 2; k++)
      text += std::to_string(long(value) + k);
    // CHECK: {{.*}}exceptions.cpp:[[#@LINE+2]]:5: an exception is thrown: std::domain_error: in volume: -9000-8999
    // CHECK-NEXT: status 1
    throw std::domain_error(text);
  }
}

struct Stuck {
  long cell;
};

struct Mesh {
  void check(long cell) const {
    // CHECK-NEXT: {{.*}}exceptions.cpp:[[#@LINE+3]]:7: an exception is thrown: Stuck
    // CHECK-NEXT: status 1
    if (cell > limit)
      throw Stuck{cell - limit};
  }
  long limit = 20000;
};

// CHECK-NEXT: {{.*}}exceptions.cpp:[[#@LINE+2]]:12: an exception leaves 'onHost': std::range_error: 9000
// CHECK-NEXT: status 1
static int onHost(int x) {
  try {
    return x < 9000 ? x : throw x;
  } catch (int) {
    throw std::range_error(std::to_string(x));
  }
}

struct Strict {
  virtual void handle(const std::exception &failure) const { throw failure; }
};
struct Lenient : Strict {
  void handle(const std::exception &) const override {}
};

static void run(int way) {
  std::vector<double> volume(n, 1), out(n);
  for (int i = 9000; i < n; i += 7)
    volume[i] = -i;
  Mesh mesh;
  if (way == 0) {
    VECTORIZE_OVER(i, n);
      checkName("volume", volume[i]);
      out[i] = volume[i];
    END_VECTORIZE;
  } else if (way == 1) {
    VECTORIZE_OVER(i, n);
      mesh.check(i);
    END_VECTORIZE;
  } else if (way == 2) {
    VECTORIZE_OVER(i, n);
      out[i] = onHost(i);
    END_VECTORIZE;
  } else if (way == 3) {
    // CHECK-NEXT: {{.*}}exceptions.cpp:[[#@LINE+3]]:{{[0-9]+}}: an exception is thrown: std::out_of_range: {{.*}} 30000) >= {{.*}}
    // CHECK-NEXT: status 1
    VECTORIZE_OVER(i, n);
      out[i] = volume.at(2 * i);
    END_VECTORIZE;
  } else if (way == 4) {
    // A later iteration fails in host code.
    // CHECK-NEXT: {{.*}} an exception is thrown: std::runtime_error: cell 8000
    // CHECK-NEXT: status 1
    VECTORIZE_OVER(i, n);
      if (i == 8000)
        throw std::runtime_error("cell " + std::to_string(i));
      out[i] = onHost(i);
    END_VECTORIZE;
  } else if (way == 5) {
    __blockingoffload {
      // CHECK-NEXT: {{.*}}exceptions.cpp:[[#@LINE+2]]:7: an exception leaves this statement: int: 6
      // CHECK-NEXT: status 1
      try {
        throw way;
      } catch (int thrown) {
        throw thrown + 1;
      }
    }
  } else if (way == 6) {
    // CHECK-NEXT: {{.*}} an exception is thrown: std::bad_alloc
    // CHECK-NEXT: status 1
    __blockingoffload {
      std::vector<char> vast(size_t(way) << 60);
      std::printf("%p\n", vast.data());
    }
  } else if (way == 7) {
    // CHECK-NEXT: {{.*}} an exception is thrown: {{.*}}: xxxxxxx
    // CHECK-NEXT: status 1
    __blockingoffload { throw std::string(way, 'x'); }
  } else if (way == 8) {
    // CHECK-NEXT: giving up
    // CHECK-NEXT: {{.*}} an exception is thrown: std::runtime_error: {{\.\.\.|449985000!}}
    // CHECK-NEXT: status 1
    long sum = 0;
    VECTORIZE_OVER(i, n + 1);
      if (i == n) {
        std::string text = std::to_string(sum);
        std::fprintf(stderr, "giving up\n");
        throw std::runtime_error(text.append("!"));
      }
      sum += i;
    END_VECTORIZE;
  } else if (way == 9) {
    // CHECK-NEXT: {{.*}} an exception is thrown: {{.*}}Bad{{(: \.\.\.|: 449985000!)?}}
    // CHECK-NEXT: status 1
    struct Tally {
      long sum = 0;
    } tally;
    struct Bad : std::runtime_error {
      Bad(const Tally &of) : runtime_error(std::to_string(of.sum).append("!")) {}
    };
    VECTORIZE_OVER(i, n + 1);
      if (i == n)
        throw Bad(tally);
      tally.sum += i;
    END_VECTORIZE;
  } else {
    // The base's function only throws its argument, but another one is called.
    // CHECK-NEXT: handled
    // CHECK-NEXT: status 0
    const Lenient lenient;
    const Strict &handler = lenient;
    const std::exception failure;
    __blockingoffload {
      handler.handle(failure);
    }
    std::puts("handled");
  }
}

int main(int, char **arguments) {
  try {
    run(std::stoi(arguments[1]));
  } catch (...) {
    std::puts("caught");
  }
}
