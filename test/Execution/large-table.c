// A table of over 16 MiB is the host's data, whatever its initialiser.
// RUN: %check-targets %s --targets cpu_serial,opencl
// RUN: offloadcc --emit-source=cpu_serial %s -o - | not grep 4242
#include <stdio.h>

static const int table[4200000] = {1, [4199999] = 4242};

int main(int count, char **words) {
  __blockingoffload { printf("%d\n", table[4199998 + count]); }
}
