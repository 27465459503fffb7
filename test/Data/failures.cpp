// Misused handles and memory that does not fit stop the run with a reason.
// RUN: offloadcc++ --offload-targets=cpu_openmp,opencl,cuda %s -o %t
// DEFINE: %{case} =
// DEFINE: %{check} = %t %{case} 2>&1 | FileCheck %s --check-prefix=%{case} --implicit-check-not=survived
// DEFINE: %{cpu} = not env OFFLOADCC_TARGET=cpu_openmp %{check}
// DEFINE: %{opencl} = not env OFFLOADCC_TARGET=opencl %{check}
// The stand-in's second device has 1 MiB.
// DEFINE: %{small} = env OFFLOADCC_TARGET=cuda:1 OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in

#include <cassert>
#include <cstdio>
#include <liboffload>
#include <string>
#include <vector>

GPUKERN void bump(long *values, int from, int n) {
  VECTORIZE_OVER(i, n);
  ++values[from + i];
  END_VECTORIZE;
}
GPUKERN void bump_row(long **rows, int row) { ++*rows[row]; }

struct Holder {
  long *values;
};
GPUKERN void pun(Holder *holder, double *same) {
  *same = 0;
  if (holder->values)
    holder->values[0] = 1;
}

int main(int, char **arguments) {
  const std::string which = arguments[1];
  std::vector<long> large(1 << 18);
  long own = 0, *pointer = &own;

  // REDEFINE: %{case} = UNJOINED
  // RUN: %{cpu} && %{opencl}
  if (which == "UNJOINED") {
    // UNJOINED: failures.cpp:[[@LINE+1]]:{{.*}}: this block was never joined
    [[maybe_unused]] offloadThread_t lost = __offload(pointer) { *pointer = 1; };
    return 0;
  }

  // REDEFINE: %{case} = ASSERT
  // RUN: %{cpu} && %{opencl}
  int fails = which == "ASSERT";
  offloadThread_t job = __offload suspended(fails) {
    // ASSERT: so far
    std::printf("so far\n");
    // ASSERT: failures.cpp:[[@LINE+1]]{{.*}}!fails
    assert(!fails);
  };

  // REDEFINE: %{case} = UNSTARTED
  // RUN: %{cpu}
  // UNSTARTED: failures.cpp:[[@LINE-9]]:{{.*}} is joined before it is started
  if (which != "UNSTARTED")
    offloadThreadStart(job);
  offloadThreadJoin(job);

  // REDEFINE: %{case} = TWICE
  // RUN: %{cpu}
  // TWICE: offloadThreadJoin is given the handle of a block that has already been joined
  if (which == "TWICE")
    offloadThreadJoin(job);

  // REDEFINE: %{case} = NULL
  // RUN: %{cpu}
  // NULL: offloadThreadStart is given 0x0, which is no block's handle
  if (which == "NULL")
    offloadThreadStart(nullptr);

  // REDEFINE: %{case} = RESIDENCE
  // RUN: %{cpu}
  // RESIDENCE: offloadcc_end_residence: no residence begins at 0x
  if (which == "RESIDENCE")
    offloadcc_end_residence(&own);

  // REDEFINE: %{case} = LARGE
  // RUN: not %{small} %{check}
  // LARGE: in 'bump': the data takes 21{{[0-9]+}} bytes, and the largest buffer of device '{{.*}}' has 1048576; 'values' takes 2097152
  if (which == "LARGE")
    bump(large.data(), 0, 1 << 18);

  // REDEFINE: %{case} = BEHIND
  // RUN: not %{small} %{check}
  // BEHIND: which is in an allocation of 2{{[0-9]+}} bytes, and the largest buffer of device '{{.*}}' has 1048576
  long *rows[] = {large.data()};
  if (which == "BEHIND")
    bump_row(rows, 0);

  // REDEFINE: %{case} = PUN
  // RUN: %{opencl}
  // PUN: 'holder.values' was changed through a pointer of another type
  Holder holder{&own};
  if (which == "PUN")
    pun(&holder, reinterpret_cast<double *>(&holder));

  // REDEFINE: %{case} = FULL
  // RUN: not %{small} STAND_IN_CUDA_FAULT=out-of-memory %{check}
  // FULL: out of device memory: cannot allocate {{[0-9]+}} bytes

  // A slice of an array that is too large fits.
  // RUN: %{small} %t SLICE | FileCheck %s --check-prefix=SLICE
  // SLICE: survived with 0 1 1
  bump(large.data(), 200000, 100);
  std::printf("survived with %ld %ld %ld\n", large[199999], large[200000],
              large[200099]);
}
