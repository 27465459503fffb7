#ifndef OFFLOADCC_IR_MATH_H
#define OFFLOADCC_IR_MATH_H

#include "offloadcc/IR/Type.h"
#include "llvm/ADT/StringSwitch.h"
#include <optional>

namespace offloadcc {

enum MathFlags : uint8_t {
  Elementwise = 1, ///< Exact, and a few vector instructions.
  InLibmvec = 2,
  NotInOpenCL = 4,
};

/// The flags of a math function, given the name of its double form.
inline std::optional<unsigned> mathFlags(llvm::StringRef Name) {
  return llvm::StringSwitch<std::optional<unsigned>>(Name)
#define MATH(Function, Flags) .Case(#Function, Flags)
#include "offloadcc/IR/Math.def"
      .Default(std::nullopt);
}

/// The name in C of the form that takes `Argument` last.
inline std::string mathNameInC(llvm::StringRef Name, const Type *Argument) {
  if (Argument->Bits == 64)
    return Name.str();
  return Name.str() + (Argument->Bits == 32 ? "f" : "l");
}

} // namespace offloadcc

#endif
