// RUN: %check-targets %s -- -O0
// A table that no target would keep a copy of is left to the host, unless there is no host.
// RUN: offloadcc --save-temps --offload-targets=cpu_serial -c %s -o %t.o
// RUN: not grep 123456 %t.cpu_serial.c
// RUN: offloadcc --emit-source=cpu_serial %s | grep -c 123456
#include <stdio.h>

static const long table[40000] = {1, [39999] = 123456};

int main(int count, char **arguments) {
  long found = 0;
  __blockingoffload { found = table[39998 + count] + table[0]; }
  printf("%ld\n", found);
}
