// RUN: %check-targets %s

// Each target sees its own context, by macro, by line and by included file. The host sees
// cpu_serial. The program checks against OFFLOADCC_TARGET, so it prints the same everywhere.
#include "Inputs/results.h"
#include <stdlib.h>
#include <string.h>

//include_file Inputs/context-cpu.h for_context cpu_serial cpu_openmp
//include_file Inputs/context-gpu.h for_context opencl cuda

static const char *const contexts[] = {"cpu_serial", "cpu_openmp", "opencl", "cuda"};

static int by_macro(void) {
#if defined(XO_CONTEXT_CPU) && defined(XO_CONTEXT_CPU_SERIAL)
  return 0;
#elif defined(XO_CONTEXT_CPU) && defined(XO_CONTEXT_CPU_OPENMP)
  return 1;
#elif defined(XO_CONTEXT_CL) && !defined(XO_CONTEXT_CPU)
  return 2;
#elif defined(XO_CONTEXT_CUDA) && !defined(XO_CONTEXT_CPU)
  return 3;
#endif
}

static int by_line(void) {
  int context = 0; //only_for_context cpu_serial
  int context = 1; //only_for_context cpu_openmp
  int context = 0; //only_for_context opencl cuda
  for (int k = 0; k < 2; k++) { //only_for_context opencl
  for (int k = 0; k < 3; k++) { //only_for_context cuda
    context++; //only_for_context opencl cuda
  } //only_for_context opencl cuda
  return context;
}

GPUKERN void identify(int *found) {
  VECTORIZE_OVER(i, 3);
    found[i] = i == 0 ? by_macro() : i == 1 ? by_line() : is_gpu();
  END_VECTORIZE;
  found[3] = __LINE__;
}

int main(void) {
  const char *target = getenv("OFFLOADCC_TARGET");
  int found[4];
  identify(found);
  printf("macros match the target: %d\n", strcmp(contexts[found[0]], target) == 0);
  printf("lines match the target: %d\n", strcmp(contexts[found[1]], target) == 0);
  printf("the file matches the target: %d\n", found[2] == (strncmp(target, "cpu", 3) != 0));
  printf("removed lines still count: %d\n", found[3]);
  printf("host: %s, %s, GPU %d\n", contexts[by_macro()], contexts[by_line()], is_gpu());
}
