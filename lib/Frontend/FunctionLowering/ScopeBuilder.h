// When objects are destroyed. Where a lifetime starts, a marker that holds the
// destructor's call is emitted. When its scope or full expression is complete,
// the call is put at the end and before every jump that leaves. Nothing is
// unwound, since a `throw` stops the run.

#ifndef OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_SCOPEBUILDER_H
#define OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_SCOPEBUILDER_H

#include "offloadcc/IR/Builder.h"
#include "llvm/ADT/DenseSet.h"

namespace offloadcc {

/// When an object is destroyed.
enum class Lifetime : uint8_t {
  Call, ///< It is an argument, and ends as the callee returns.
  FullExpression,
  Scope,
  Result, ///< With its scope, unless the function returns.
};

class ScopeBuilder : public Builder {
public:
  using Builder::Builder;
  using Emitter = llvm::function_ref<void()>;
  using Evaluator = llvm::function_ref<const Expr *()>;

  /// Has what F emits run when that lifetime ends.
  void atEndOf(Lifetime Until, Emitter F);
  static bool isMarker(const Stmt &S);

  /// What F emits, with all the lifetimes that start there ended.
  Block scope(Emitter F);
  void endScope(Block &Body);
  /// Emits what F does, and then ends the lifetimes of one kind. Gives F's
  /// value as it was before that.
  const Expr *valueBefore(Lifetime End, Evaluator F);
  const Expr *fullValue(Evaluator F) {
    return valueBefore(Lifetime::FullExpression, F);
  }
  void fullExpression(Emitter F);

  /// An `if` inside an expression, whose temporaries outlive it.
  void branch(const Expr *Condition, Block Then, Block Else = {});
  /// Returns what a variable holds after the destructors have run.
  void returnAtEnd(const Expr *Place);

private:
  void endLifetimes(Block &Body, llvm::function_ref<bool(const Stmt &)> Ends);

  /// The operands of `return` that need no copy before a destructor runs.
  llvm::DenseSet<const Expr *> Results;
};

} // namespace offloadcc

#endif
