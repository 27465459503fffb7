#include "process/DriverExit.h"

#include "memory/OwnAllocations.h"
#include "process/DriverLibraries.h"

#include <atomic>
#include <dlfcn.h>
#include <memory>
#include <new>
#include <utility>

namespace offloadcc::runtime {
namespace {

struct Handler {
  void (*Function)(void *);
  void *Argument;
  Handler *Next = nullptr;
};

} // namespace

// Only the thread that is in `exit` changes these.
static constinit thread_local bool IsHolding = false;
static bool HasReleased;
static Handler *FirstHeld, **EndOfHeld = &FirstHeld;

/// It runs at once if its library is being unloaded.
static void runOrHold(void *Registered) {
  auto *Due = static_cast<Handler *>(Registered);
  if (IsHolding && !HasReleased) {
    *std::exchange(EndOfHeld, &Due->Next) = Due;
    return;
  }
  const std::unique_ptr<Handler> Done(Due);
  Due->Function(Due->Argument);
}

/// Runs after the destructors of the program, and of each library that uses
/// the runtime.
[[gnu::destructor]] static void releaseHeld() {
  HasReleased = true;
  while (FirstHeld)
    runOrHold(std::exchange(FirstHeld, FirstHeld->Next));
}

int registerExitHandler(void (*Function)(void *), void *Argument,
                        void *Module) {
  using Registrar = decltype(&registerExitHandler);
  // A guarded static could wait for a thread that waits for the loader's lock.
  static constinit std::atomic<Registrar> Found;
  // As another library's dependency, the runtime may come after the C library.
  for (void *Scope : {RTLD_NEXT, static_cast<void *>(RTLD_DEFAULT)})
    if (!Found)
      Found = reinterpret_cast<Registrar>(dlsym(Scope, "__cxa_atexit"));
  const Registrar Register = Found;
  // LLVM registers thousands in a row.
  static constinit std::atomic<void *> LastDriver;
  if (!Module || (Module != LastDriver && !isInDriverLibrary(Module)))
    return Register(Function, Argument, Module);
  LastDriver = Module;

  const OwnAllocations Own;
  auto *New = new (std::nothrow) Handler{Function, Argument};
  if (!New || Register(runOrHold, New, Module) != 0)
    return -1;
  // This belongs to no library, so only `exit` runs it, before `runOrHold`.
  return Register([](void *) { IsHolding = true; }, nullptr, nullptr);
}

} // namespace offloadcc::runtime
