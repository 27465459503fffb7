#include "offloadcc/System/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc {

std::string installedPath(StringRef Relative) {
  std::string Program = sys::fs::getMainExecutable(
      "offloadcc", reinterpret_cast<void *>(&installedPath));
  SmallString<128> Path =
      sys::path::parent_path(sys::path::parent_path(Program));
  sys::path::append(Path, Relative);
  return Path.str().str();
}

} // namespace offloadcc
