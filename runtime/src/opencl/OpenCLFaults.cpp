#include "opencl/OpenCLFaults.h"

#include "Error.h"
#include "memory/Span.h"

#include <csignal>
#include <dlfcn.h>
#include <mutex>
#include <string_view>
#include <ucontext.h>

namespace offloadcc::runtime {

static std::mutex Lock;
static unsigned Watchers;
static struct sigaction Programs;

static const void *instructionOf(const ucontext_t &State) {
#ifdef __x86_64__
  return toPointer(State.uc_mcontext.gregs[REG_RIP]);
#else
  return toPointer(State.uc_mcontext.pc);
#endif
}

static void onFault(int Signal, siginfo_t *Details, void *State) {
  Dl_info Where{};
  if (dladdr(instructionOf(*static_cast<ucontext_t *>(State)), &Where) &&
      Where.dli_sname &&
      std::string_view(Where.dli_sname).starts_with("_pocl_kernel_")) {
    // A thread that is inside a kernel holds none of the C library's locks.
    try {
      throw Error("OpenCL: a kernel failed: an illegal memory access at " +
                  formatAddress(toAddress(Details->si_addr)));
    } catch (const Error &) {
      exitWithCurrentError(nullptr);
    }
  }
  // The instruction runs again, and faults under the program's own handling.
  sigaction(Signal, &Programs, nullptr);
  if (Details->si_code <= 0)
    raise(Signal);
}

KernelsRunningHere::KernelsRunningHere() {
  const std::scoped_lock Guard(Lock);
  if (Watchers++ != 0)
    return;
  struct sigaction Ours{};
  Ours.sa_sigaction = onFault;
  Ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &Ours, &Programs);
}

KernelsRunningHere::~KernelsRunningHere() {
  const std::scoped_lock Guard(Lock);
  if (--Watchers != 0)
    return;
  // A handler that was installed in the meantime stays.
  struct sigaction Present{};
  sigaction(SIGSEGV, nullptr, &Present);
  if (Present.sa_sigaction == onFault)
    sigaction(SIGSEGV, &Programs, nullptr);
}

} // namespace offloadcc::runtime
