#ifndef OFFLOADCC_IR_LOCATION_H
#define OFFLOADCC_IR_LOCATION_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace offloadcc {

/// A place in the user's source. A Module owns the file's name.
struct Location {
  llvm::StringRef File;
  unsigned Line = 0;
  unsigned Column = 0;

  explicit operator bool() const { return Line != 0; }
  std::string str() const {
    return File.str() + ":" + std::to_string(Line) + ":" +
           std::to_string(Column);
  }
};

} // namespace offloadcc

#endif
