// A child does not repeat its parent's summary, and a capture goes where it was
// asked for, though the program changes its directory.
// RUN: offloadcc --offload-targets=cpu_serial,opencl %s -o %t
// RUN: rm -rf %t.dir && mkdir -p %t.dir/inner && cd %t.dir
// RUN: env OFFLOADCC_TARGET=cpu_serial OFFLOADCC_SUMMARY=1 OFFLOADCC_CAPTURE='second call' OFFLOADCC_CAPTURE_CALL=#2 %t 2>&1 | FileCheck %s --implicit-check-not=total
// RUN: offloadcc-replay 'second call' %t --target=cpu_serial
// CHECK: {{^ +}}2 {{.*}} total

// Both write to one trace.
// RUN: env OFFLOADCC_TARGET=cpu_serial OFFLOADCC_TRACE=trace %t
// RUN: %python -c "import json; assert len(json.load(open('trace'))['traceEvents']) == 4"

#include <liboffload>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

GPUKERN void bump(int *value) { ++*value; }

int main(void) {
  int value = 0;
  bump(&value);
  if (fork() == 0) {
    if (getenv("OFFLOADCC_TRACE"))
      bump(&value), bump(&value);
    exit(0);
  }
  wait(NULL);
  if (chdir("inner") != 0)
    return 1;
  bump(&value);
}
