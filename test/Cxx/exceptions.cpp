// On a CPU, the host catches what the first failing iteration throws.
// RUN: %check-targets %s --targets cpu_serial,cpu_openmp
// RUN: offloadcc++ -O2 --offload-targets=cpu_openmp %s -o %t
// RUN: env OMP_NUM_THREADS=3 not %t uncaught 2>&1 | FileCheck %s
#include <cstdio>
#include <liboffload>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

constexpr int n = 30000;

struct Stuck {
  long cell;
  float speed;
};

static void checkName(const char *name, const double &value) {
  if (value < 0) {
    std::string text = "in NAME: ";
    text.replace(text.find("NAME"), 4, name);
    for (int k = 0; k < 2; k++)
      text += std::to_string(long(value) + k);
    // CHECK: error: {{.*}}exceptions.cpp:[[#@LINE+1]]:5: an exception is thrown: std::domain_error: in volume: -9000-8999
    throw std::domain_error(text);
  }
}

struct Mesh {
  void check(long cell) const {
    if (cell > limit)
      throw Stuck{cell - limit, 0.5f};
  }
  long limit = 20000;
};

static int onHost(int x) {
  try {
    return x < 12000 ? x : throw x;
  } catch (int) {
    throw std::to_string(x);
  }
}

template <class Entry> static void report(Entry entry) {
  try {
    entry();
    std::puts("nothing");
  } catch (const std::domain_error &error) {
    std::printf("domain: %s\n", error.what());
  } catch (const std::out_of_range &error) {
    std::printf("range: %s\n", error.what());
  } catch (const std::exception &error) {
    std::printf("other: %s\n", error.what());
  } catch (const Stuck &stuck) {
    std::printf("stuck: %ld %g\n", stuck.cell, stuck.speed);
  } catch (const std::string &text) {
    std::printf("text: %s\n", text.c_str());
  }
}

int main(int count, char **) {
  std::vector<double> volume(n, 1), out(n);
  for (int i = 9000; i < n; i += 7)
    volume[i] = -i;
  auto named = [&] {
    VECTORIZE_OVER(i, n);
      checkName("volume", volume[i]);
      out[i] = volume[i];
    END_VECTORIZE;
  };
  if (count > 1)
    named();
  // The second round takes the runtime's shortcut.
  for (int round = 0; round < 2; round++) {
    report(named);
    report([&] {
      VECTORIZE_OVER(i, n);
        out[i] = volume.at(2 * i);
      END_VECTORIZE;
    });
    report([&] {
      Mesh mesh;
      VECTORIZE_OVER(i, n);
        mesh.check(i);
        if (round == 1 && i >= 19999)
          throw std::runtime_error("cell " + std::to_string(i));
      END_VECTORIZE;
    });
    report([&] {
      VECTORIZE_OVER(i, n);
        out[i] = onHost(i);
      END_VECTORIZE;
    });
    report([&] {
      std::optional<int> none;
      __blockingoffload { out[0] = none.value(); }
    });
  }
  report([&] {
    __blockingoffload { std::vector<char> vast(size_t(count) << 60); std::printf("%p\n", vast.data()); }
  });
  // Additions that a thread has put off do not turn up in a later call.
  std::vector<int> bins(4);
  auto fill = [&](int fails) {
    VECTORIZE_OVER(i, n);
      if (i == fails)
        throw std::domain_error("constant");
      atomicAdd(&bins[i % 4], 1);
    END_VECTORIZE;
  };
  report([&] { fill(100); });
  bins.assign(4, 0);
  report([&] { fill(-1); });
  std::printf("%d\n", bins[0]);
}
