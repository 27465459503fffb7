// The driver, as a program's own CUDA code would reach it.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void *driver_function(const char *name) {
  const char *named = getenv("OFFLOADCC_CUDA_DRIVER");
  return dlsym(dlopen(named ? named : "libcuda.so.1", RTLD_NOW), name);
}

#define TRY(name, ...) ((int (*)())driver_function(#name))(__VA_ARGS__)
#define REQUIRE(condition)                                                     \
  if (!(condition))                                                            \
  fprintf(stderr, "line %d: not %s\n", __LINE__, #condition), exit(2)
#define CALL(...) REQUIRE(TRY(__VA_ARGS__) == 0)
