// RUN: %check-targets %s --gcc --nvcc
//
// Overload resolution sees the side (host or device) and the address space.
#include <cstdio>

int pick(void *) { return 1; }
__offload double pick(int *) { return 2.5; }

template <class T> double through(T *p) { return pick(p); }

struct Probe {
  int where() { return 10; }
  __offload int where() { return 20; }
  __offload int where() __outer { return 30; }
};

int outer_value;

int main() {
  Probe outer_probe;
  double got[8];
  std::printf("host %d %d\n", pick(&outer_value), outer_probe.where());
  __blockingoffload() {
    int local_value = 0;
    Probe local_probe;
    __outer int *named = &outer_value;
    auto half = pick(named) / 2; // int: the duplicate of pick(void *)
    got[0] = pick(&local_value);
    got[1] = half;
    got[2] = pick(static_cast<void *>(&local_value));
    got[3] = through(&local_value);
    got[4] = through(&outer_value);
    got[5] = local_probe.where();
    got[6] = outer_probe.where();
    int *unset = nullptr;
    got[7] = pick(unset);
  };
  std::printf("device");
  for (double value : got)
    std::printf(" %g", value);
  std::printf("\n");
}
