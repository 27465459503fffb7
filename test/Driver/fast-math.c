// An option that takes back a part of -ffast-math holds for device code too.
// RUN: offloadcc --offload-targets=cpu_serial -O2 -ffast-math -fno-finite-math-only %s -o %t && %t
// RUN: offloadcc --offload-targets=cpu_serial -O2 -ffast-math -fno-fast-math %s -o %t && %t

static volatile double zero = 0;

int main(void) {
  double x = zero / zero;
  int is_number;
  __blockingoffload { is_number = x == x; }
  return is_number;
}
