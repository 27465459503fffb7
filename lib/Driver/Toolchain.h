#ifndef OFFLOADCC_LIB_DRIVER_TOOLCHAIN_H
#define OFFLOADCC_LIB_DRIVER_TOOLCHAIN_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace offloadcc {

/// Code that is written for it needs it in whatever file it is duplicated into.
constexpr llvm::StringLiteral AliasingOption = "-fno-strict-aliasing";

/// What all the files of one command share.
struct Toolchain {
  std::string Clang;
  /// The folder of the runtime's headers.
  std::string Headers;
  /// Those of the user's flags that generated C is compiled with too.
  std::vector<std::string> CodeFlags;
  /// What the user gave to `-o`.
  std::string Output;
};

} // namespace offloadcc

#endif
