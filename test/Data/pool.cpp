// What a device does when its pool is too small, or cannot serve the program.
// RUN: offloadcc++ -O1 --offload-targets=cpu_openmp,opencl,cuda %s -o %t 2>&1 | FileCheck %s --check-prefix=BUILD --implicit-check-not=warning:
// DEFINE: %{run} = env OFFLOADCC_TARGET=opencl %t
// DEFINE: %{unnamed} = env -u OFFLOADCC_TARGET OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in %t
// DEFINE: %{check} = FileCheck %s --check-prefix

// RUN: env OFFLOADCC_POOL_SIZE=200000 %{run} reuses | %{check}=REUSES
// RUN: %check-cuda --prints 3999997 %t reuses
// RUN: %{run} grows | %{check}=GROWS
// RUN: env OFFLOADCC_POOL_SIZE=200000 not %{run} grows 2>&1 | %{check}=RAN-OUT
// RUN: env OFFLOADCC_POOL_SIZE=1M not %{run} grows 2>&1 | %{check}=SIZE
// RUN: not %{run} prints 2>&1 | %{check}=PRINTS
// RUN: not %{run} keeps 2>&1 | %{check}=KEEPS
// RUN: not %{run} frees 2>&1 | %{check}=FREES

// A CPU can do it all, and takes the call if no target is named.
// RUN: env OFFLOADCC_TARGET=cpu_openmp %t keeps | %{check}=KEPT
// RUN: env OFFLOADCC_TARGET=cpu_openmp %t frees | %{check}=FREED
// RUN: %{unnamed} keeps | %{check}=KEPT
// RUN: %{unnamed} frees | %{check}=FREED
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <string_view>
#include <vector>

// REUSES: 3999997
static void reuses() {
  long total = 0;
  VECTORIZE_OVER(i, 1000000);
    std::vector<int> ones(i % 7 + 1, 1);
    for (int one : ones)
      total += one;
  END_VECTORIZE;
  std::printf("%ld\n", total);
}

// SIZE: error: {{.*}}OFFLOADCC_POOL_SIZE is '1M', which is not a number of bytes from 64 KiB to 32 GiB
// GROWS: first
// GROWS-NEXT: 1 7
static void grows(bool printsFirst) {
  int calls = 0, last = 0;
  __blockingoffload {
    std::printf("first\n");
    // The host waits for this count, and prints.
    if (printsFirst) {
      VECTORIZE_OVER(i, std::sqrt(last + 4.0));
        last = 1;
      END_VECTORIZE;
    }
    calls++;
    // PRINTS: first
    // PRINTS-NEXT: pool.cpp:[[@LINE+2]]:{{.*}}: the device has run out of its pool
    // RAN-OUT: pool.cpp:[[@LINE+1]]:{{.*}}: the device has run out of its pool of 200000 bytes; OFFLOADCC_POOL_SIZE sets that size
    char *vast = new char[1 << 30];
    VECTORIZE_OVER(i, 8);
      vast[i << 27] = i;
    END_VECTORIZE;
    last = vast[7 << 27];
    delete[] vast;
  }
  std::printf("%d %d\n", calls, last);
}

// KEPT: 100 99
static void keeps() {
  std::vector<std::vector<int>> rows(100);
  VECTORIZE_OVER(i, 100);
    // KEEPS: pool.cpp:[[@LINE+1]]:{{.*}}: memory that the device allocates here would outlive the call
    rows[i].push_back(i);
  END_VECTORIZE;
  std::printf("%zu %d\n", rows.size(), rows[99][0]);
}

// FREED: 51 1 99
static void frees() {
  std::vector<int> odd = {-1};
  // BUILD: pool.cpp:[[@LINE+1]]:3: warning: this map runs in order on one thread, because its iterations add to 'odd', which they share
  VECTORIZE_OVER(i, 100);
    if (i % 2)
      // FREES: pool.cpp:[[@LINE+1]]:{{.*}}: the device frees memory that it has not allocated in this call
      odd.push_back(i);
  END_VECTORIZE;
  std::printf("%zu %d %d\n", odd.size(), odd[1], odd[50]);
}

int main(int, char **arguments) {
  std::string_view what = arguments[1];
  if (what == "reuses")
    reuses();
  else if (what == "keeps")
    keeps();
  else if (what == "frees")
    frees();
  else
    grows(what == "prints");
}
