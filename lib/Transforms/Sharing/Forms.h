// How a value depends on what earlier iterations left in a shared scalar.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_FORMS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_FORMS_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

struct Cell;
struct Term;

struct Form : Combining {
  enum Kind : uint8_t {
    Free,    ///< Not at all.
    Running, ///< It is the old value, combined with free ones.
    Partial, ///< It is either the old value or a free one.
    Spoilt,  ///< In any other way.
  };
  Kind K = Free;
  Cell *Of = nullptr;
  /// The type of that scalar.
  const Type *Ty = nullptr;
  /// `fmin` or `fmax` has been applied, which replaces an old NaN.
  bool SkipsNaN = false;
  /// A conversion has changed how values compare.
  bool Reordered = false;
  /// Conversions make the result depend on the order of iterations.
  bool Ordered = false;

  bool isFree() const { return K == Free; }
  bool isOld() const { return K == Running && By == Combiner::None; }
  Form spoilt() const { return isFree() ? *this : Form{{}, Spoilt, Of, Ty}; }
  bool operator==(const Form &) const = default;
};

/// Whether every value of one type is also a value of the other.
bool fits(const Type *From, const Type *To);
/// T without the conversions that change no value.
const Term *unwidened(const Term *T);

/// Of a value that may be either, by a free choice.
Form eitherForm(const Form &A, const Form &B);
/// Of an operator's result.
Form operatorForm(const Expr &E, llvm::ArrayRef<const Term *> Operands);
Form choiceForm(const Term *Condition, const Term *Then, const Term *Else);

} // namespace offloadcc

#endif
