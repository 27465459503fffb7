#ifndef OFFLOADCC_IR_PRINTFORMAT_H
#define OFFLOADCC_IR_PRINTFORMAT_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace offloadcc {

/// A part of a printf format that takes one argument. It points into the
/// format.
struct Conversion {
  char Letter;            ///< `*` for a width or precision, `?` if malformed.
  llvm::StringRef Length; ///< Such as `ll`.
  llvm::StringRef Precision; ///< What follows the dot.

  /// The precision as a number, or -1.
  int64_t limit() const {
    int64_t Value = 0;
    return Precision.getAsInteger(10, Value) ? -1 : Value;
  }
};

inline std::vector<Conversion> conversionsOf(llvm::StringRef Format) {
  std::vector<Conversion> Found;
  while (!(Format = Format.substr(Format.find('%'))).empty()) {
    Format = Format.drop_front();
    if (Format.consume_front("%"))
      continue;
    llvm::StringRef Rest = Format.ltrim("-+ #0123456789.*'");
    llvm::StringRef Flags = Format.drop_back(Rest.size());
    Found.insert(Found.end(), Flags.count('*'), {'*', "", ""});
    Format = Rest.ltrim("hljztLq");
    Found.push_back({Format.empty() ? '?' : Format.front(),
                     Rest.drop_back(Format.size()), Flags.split('.').second});
  }
  return Found;
}

/// Whether a GPU's own printf can take it. OpenCL's prints only literal
/// strings.
inline bool printsPortably(llvm::StringRef Format) {
  return llvm::none_of(conversionsOf(Format), [](const Conversion &C) {
    return llvm::StringRef("s*p").contains(C.Letter);
  });
}

} // namespace offloadcc

#endif
