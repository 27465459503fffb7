// The runtime is only a library's dependency, so the loader puts it after the C library.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: offloadcc -DLIBRARY -shared -fPIC %s -o libtwice.so
// RUN: clang %s -Wl,-rpath,%t libtwice.so -o prog
// RUN: ./prog
// RUN: env OFFLOADCC_TARGET=opencl ./prog
// RUN: offloadcc -DLIBRARY --offload-targets=cpu_serial -shared -fPIC %s -o libtwice.so
// RUN: ./prog
int twice(int x);

#ifdef LIBRARY
int twice(int x) {
  __blockingoffload { x *= 2; }
  return x;
}
#else
int main(void) { return twice(2) != 4; }
#endif
