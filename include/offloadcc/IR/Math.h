#ifndef OFFLOADCC_IR_MATH_H
#define OFFLOADCC_IR_MATH_H

#include "offloadcc/IR/Type.h"
#include "llvm/ADT/StringSwitch.h"

namespace offloadcc {

enum MathFlags : uint8_t {
  Elementwise = 1, ///< Exact, and a few vector instructions.
  InLibmvec = 2,
  NotInOpenCL = 4,
  Cheap = 8, ///< It costs no more than a product.
};

enum class MathFunction : uint8_t {
  None,
#define MATH(Function, Flags) Function,
#include "offloadcc/IR/Math.def"
};

/// By the name of its double form.
inline MathFunction mathFunctionNamed(llvm::StringRef Name) {
  return llvm::StringSwitch<MathFunction>(Name)
#define MATH(Function, Flags) .Case(#Function, MathFunction::Function)
#include "offloadcc/IR/Math.def"
      .Default(MathFunction::None);
}

inline bool isMathFunction(llvm::StringRef Name) {
  return mathFunctionNamed(Name) != MathFunction::None;
}

inline unsigned flagsOf(MathFunction F) {
  static constexpr unsigned All[] = {
      0,
#define MATH(Function, Flags) Flags,
#include "offloadcc/IR/Math.def"
  };
  return All[static_cast<unsigned>(F)];
}

/// The name in C of the form that takes `Argument` last.
inline std::string mathNameInC(llvm::StringRef Name, const Type *Argument) {
  if (Argument->Bits == 64)
    return Name.str();
  return Name.str() + (Argument->Bits == 32 ? "f" : "l");
}

} // namespace offloadcc

#endif
