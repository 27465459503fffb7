// Threads run one after the other on one fibre. One that has to wait keeps that
// fibre, and the next takes another.

// A fortified `_longjmp` refuses to change stacks. `swapcontext` would make a
// system call each time.
#undef _FORTIFY_SOURCE

#include "Grid.h"

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <ucontext.h>
#include <utility>
#include <vector>

namespace offloadcc::runtime::cuda {
namespace {

constexpr unsigned WarpSize = 32, LargestBlock = 1024;

struct Fibre {
  std::jmp_buf Registers;
};

struct Waiter {
  /// Null if the thread has ended, or is running.
  Fibre *On;
  /// The lanes that it waits for, or zero for the block.
  unsigned Mask, FromLane;
  uint64_t Given, Taken;
};

} // namespace

static Fibre Scheduler, *Running;
static std::vector<Fibre *> Idle;
static Waiter Waiters[LargestBlock];
static unsigned Unstarted, Waiting;
static void (*RunningKernel)(void **);
static void **RunningArguments;
static ThreadView *RunningView;

[[noreturn]] static void fail(const char *Why) {
  std::fprintf(stderr, "stand-in CUDA driver: %s\n", Why);
  std::abort();
}

// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
[[gnu::noinline]] static void switchTo(Fibre &Next) {
  if (!_setjmp(std::exchange(Running, &Next)->Registers))
    _longjmp(Next.Registers, 1);
}

static void work() {
  for (;;) {
    while (Unstarted) {
      RunningView->Thread.X = --Unstarted;
      RunningKernel(RunningArguments);
    }
    Idle.push_back(Running);
    switchTo(Scheduler);
  }
}

static void startFibre() {
  // Twice the local memory that a real thread may have.
  constexpr size_t StackSize = 1 << 20;
  void *Stack =
      mmap(nullptr, StackSize, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (Stack == MAP_FAILED || mprotect(Stack, 4096, PROT_NONE) != 0)
    fail("no memory for a thread's stack");
  ucontext_t Start;
  getcontext(&Start);
  Start.uc_stack = {Stack, 0, StackSize};
  makecontext(&Start, work, 0);
  Running = new Fibre;
  if (!_setjmp(Scheduler.Registers))
    setcontext(&Start);
}
// NOLINTEND(modernize-avoid-setjmp-longjmp)

static uint64_t await(unsigned Mask, uint64_t Value, unsigned FromLane) {
  Waiter &Own = Waiters[RunningView->Thread.X];
  Own = {Running, Mask, FromLane, Value, 0};
  ++Waiting;
  switchTo(Scheduler);
  return Own.Taken;
}

static void resume(unsigned Thread) {
  RunningView->Thread.X = Thread;
  --Waiting;
  switchTo(*std::exchange(Waiters[Thread].On, nullptr));
}

/// Lets the lanes of a mask go on if all have come. Returns whether they had.
static bool exchange(unsigned FirstThread, unsigned Mask) {
  Waiter *Warp = Waiters + FirstThread;
  const auto Has = [&](unsigned Lane) { return (Mask >> Lane & 1) != 0; };
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if (Has(Lane) && (!Warp[Lane].On || Warp[Lane].Mask != Mask))
      return false;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
    if (Has(Lane) && !Has(Warp[Lane].FromLane))
      fail("a shuffle reads a lane outside its mask");
    if (Has(Lane))
      Warp[Lane].Taken = Warp[Warp[Lane].FromLane].Given;
  }
  for (unsigned Lane = WarpSize; Lane--;)
    if (Has(Lane))
      resume(FirstThread + Lane);
  return true;
}

static void runBlock(unsigned Size) {
  for (Unstarted = Size; Unstarted;) {
    if (Idle.empty()) {
      startFibre();
      continue;
    }
    Fibre *Next = Idle.back();
    Idle.pop_back();
    switchTo(*Next);
  }
  while (Waiting) {
    bool Shuffles = false, HasMoved = false;
    for (unsigned I = Size; I--;)
      if (Waiters[I].On && Waiters[I].Mask) {
        Shuffles = true;
        HasMoved |= exchange(I / WarpSize * WarpSize, Waiters[I].Mask);
      }
    if (Shuffles && !HasMoved)
      fail("a shuffle waits for a lane that never comes");
    for (unsigned I = Size; !Shuffles && I--;)
      if (Waiters[I].On)
        resume(I);
  }
}

void runGrid(void (*Kernel)(void **), void **Arguments, ThreadView &View,
             unsigned Blocks, unsigned BlockSize) {
  Running = &Scheduler;
  RunningView = &View;
  RunningKernel = Kernel;
  RunningArguments = Arguments;
  View = {{},   {}, {BlockSize, 1, 1}, {Blocks, 1, 1}, [] { await(0, 0, 0); },
          await};
  for (View.Block.X = Blocks; View.Block.X--;)
    runBlock(BlockSize);
}

} // namespace offloadcc::runtime::cuda
