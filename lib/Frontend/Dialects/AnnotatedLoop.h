#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_ANNOTATEDLOOP_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_ANNOTATEDLOOP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace offloadcc {

/// The map that does what the `for` on the line of a `//vectorize_over` does.
struct AnnotatedLoop {
  /// From `for` to its closing bracket, or to the brace after that.
  llvm::StringRef Head;
  /// What takes the place of that, and what follows the end of the map.
  std::string Start, End;
};

/// The tokens start with `for`, and are spellings within one text. Nothing if
/// the loop does not take `Index` to a bound by equal steps.
std::optional<AnnotatedLoop>
readAnnotatedLoop(llvm::ArrayRef<llvm::StringRef> Tokens,
                  llvm::StringRef Index);

} // namespace offloadcc

#endif
