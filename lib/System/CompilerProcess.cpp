#include "offloadcc/System/CompilerProcess.h"
#include "offloadcc/System/TemporaryFiles.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <map>

using namespace llvm;

namespace offloadcc {

constexpr unsigned CompilerStackSize = 1U << 30;

static void stopBy(int Signal) {
  removeTemporaryFolder();
  sys::RunInterruptHandlers();
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

int runAsCompiler(int Count, const char **Arguments, function_ref<int()> Main) {
  // LLVM would also handle those that are ignored, as under nohup.
  std::map<int, void (*)(int)> Handlers;
  for (int Signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM}) {
    struct sigaction Inherited{};
    sigaction(Signal, nullptr, &Inherited);
    Handlers[Signal] = Inherited.sa_handler == SIG_IGN ? SIG_IGN : stopBy;
  }
  // A limit on the size of files is then an error like a full disk, and no
  // crash.
  Handlers[SIGXFSZ] = SIG_IGN;
  InitLLVM Init(Count, Arguments);
  for (auto [Signal, Handler] : Handlers)
    std::signal(Signal, Handler);
  sys::AddSignalHandler([](void *) { removeTemporaryFolder(); }, nullptr);
  std::atexit(removeTemporaryFolder);
  makeTemporaryFolder();

  int Status = 1;
  thread(std::optional(CompilerStackSize), [&] { Status = Main(); }).join();
  return Status;
}

} // namespace offloadcc
