// Prints the nanoseconds of a malloc and a free as the program calls them, and
// as the C library has them, and then whether the two are the same functions.

#include "clock.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <liboffload>
#include <thread>

GPUKERN void touch(int *Value) { ++*Value; }

constexpr int Batch = 64, Batches = 2000;

[[gnu::noinline]] static void churn(void *(*volatile Allocate)(size_t),
                                    void (*volatile Free)(void *)) {
  void *Blocks[Batch];
  for (int Round = 0; Round < Batches; ++Round) {
    for (int I = 0; I < Batch; ++I)
      Blocks[I] = Allocate(16 + (16 * (I % 16)));
    for (void *Block : Blocks)
      Free(Block);
  }
}

int main(int, char **Arguments) {
  void *Library = dlopen("libc.so.6", RTLD_LAZY);
  auto *Allocate =
      reinterpret_cast<void *(*)(size_t)>(dlsym(Library, "malloc"));
  auto *Free = reinterpret_cast<void (*)(void *)>(dlsym(Library, "free"));
  // A process that has had a second thread takes the slower paths.
  std::thread([] {}).join();
  Best Ours, Plain;
  for (int Round = 20 * std::atoi(Arguments[1]); Round > 0; --Round) {
    Ours.time([] { churn(std::malloc, std::free); });
    Plain.time([&] { churn(Allocate, Free); });
  }
  std::printf("%f %f %d\n", Ours.Cpu * 1e9 / (Batch * Batches),
              Plain.Cpu * 1e9 / (Batch * Batches), Allocate == std::malloc);
}
