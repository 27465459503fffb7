#include "Grid.h"

#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <ucontext.h>

namespace offloadcc::runtime::cuda {
namespace {

struct Fibre {
  ucontext_t Registers;
  void *Stack;
  bool IsDone;
};

} // namespace

static Fibre Fibres[1024];
static Fibre *Running;
static ucontext_t Scheduler;
static void (*RunningKernel)(void **);
static void **RunningArguments;
static ThreadView *RunningView;

static void start(Fibre &Thread, void (*Body)()) {
  // Twice the local memory that a real thread may have.
  constexpr size_t StackSize = 1 << 20;
  if (!Thread.Stack) {
    Thread.Stack =
        mmap(nullptr, StackSize, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (Thread.Stack == MAP_FAILED ||
        mprotect(Thread.Stack, 4096, PROT_NONE) != 0) {
      std::perror("stand-in CUDA driver: a thread's stack");
      std::abort();
    }
  }
  getcontext(&Thread.Registers);
  Thread.Registers.uc_stack = {Thread.Stack, 0, StackSize};
  Thread.Registers.uc_link = &Scheduler;
  Thread.IsDone = false;
  makecontext(&Thread.Registers, Body, 0);
}

/// Fibres are slow to start, so threads that never meet share one.
static void runInTurn() {
  for (unsigned Block = RunningView->GridSize.X; Block--;)
    for (unsigned Thread = RunningView->BlockSize.X; Thread--;) {
      RunningView->Block.X = Block;
      RunningView->Thread.X = Thread;
      RunningKernel(RunningArguments);
    }
}

static void runOneThread() {
  RunningKernel(RunningArguments);
  Running->IsDone = true;
}

static void runBlock(ThreadView &View, unsigned Size) {
  for (unsigned I = 0; I < Size; ++I)
    start(Fibres[I], runOneThread);
  // Each round takes every thread to its next barrier, or to its end.
  for (unsigned Left = Size; Left;) {
    for (unsigned I = Size; I--;) {
      Running = &Fibres[I];
      if (Running->IsDone)
        continue;
      View.Thread.X = I;
      swapcontext(&Scheduler, &Running->Registers);
      Left -= Running->IsDone;
    }
  }
}

void runGrid(void (*Kernel)(void **), void **Arguments, ThreadView &View,
             unsigned Blocks, unsigned BlockSize, bool HasBarriers) {
  RunningView = &View;
  RunningKernel = Kernel;
  RunningArguments = Arguments;
  View = {{}, {}, {BlockSize, 1, 1}, {Blocks, 1, 1}, [] {
            swapcontext(&Running->Registers, &Scheduler);
          }};
  if (!HasBarriers) {
    start(Fibres[0], runInTurn);
    swapcontext(&Scheduler, &Fibres[0].Registers);
    return;
  }
  for (unsigned I = Blocks; I--;) {
    View.Block.X = I;
    runBlock(View, BlockSize);
  }
}

} // namespace offloadcc::runtime::cuda
