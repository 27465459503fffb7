#include "offloadcc/System/CompilerProcess.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <fcntl.h>

using namespace llvm;

namespace offloadcc {

constexpr unsigned CompilerStackSize = 1U << 30;

/// LLVM replaces each `%` in the path of a temporary file by a random digit,
/// here and in the programs that we start. So they get another name for it.
static void renameTemporaryFolder() {
  SmallString<128> Folder;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Folder);
  if (!Folder.str().contains('%'))
    return;
  if (int Open = open(Folder.c_str(), O_PATH | O_DIRECTORY); Open >= 0)
    setenv("TMPDIR", ("/proc/self/fd/" + std::to_string(Open)).c_str(),
           /*replace=*/1);
}

int runAsCompiler(function_ref<int()> Main) {
  // A limit on the size of files is then an error like a full disk, and no
  // crash.
  std::signal(SIGXFSZ, SIG_IGN);
  renameTemporaryFolder();
  int Status = 1;
  thread(std::optional(CompilerStackSize), [&] { Status = Main(); }).join();
  return Status;
}

} // namespace offloadcc
