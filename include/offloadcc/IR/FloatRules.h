#ifndef OFFLOADCC_IR_FLOATRULES_H
#define OFFLOADCC_IR_FLOATRULES_H

namespace offloadcc {

/// What holds for all the floating-point operations of some code.
struct FloatRules {
#define FLOAT_RULE(Rule, Word) bool Rule = false;
#include "offloadcc/IR/FloatRules.def"

  bool permitsAny() const {
    bool Any = false;
#define PERMISSION(Rule, Word, Option) Any |= Rule;
#include "offloadcc/IR/FloatRules.def"
    return Any;
  }

  /// Keeps only what the other code permits too, and adds what that demands.
  void narrow(const FloatRules &Other) {
#define PERMISSION(Rule, Word, Option) Rule &= Other.Rule;
#define FLOAT_RULE(Rule, Word) Rule |= Other.Rule;
#include "offloadcc/IR/FloatRules.def"
  }
};

} // namespace offloadcc

#endif
