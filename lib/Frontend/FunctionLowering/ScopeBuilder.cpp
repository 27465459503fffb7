#include "ScopeBuilder.h"
#include "offloadcc/IR/Declarations.h"
#include "offloadcc/IR/Walk.h"

using namespace llvm;

namespace offloadcc {

/// A marker is a scope with this text.
static std::string markerFor(Lifetime Until) {
  return "lifetime " + std::to_string(to_underlying(Until));
}

bool ScopeBuilder::isMarker(const Stmt &S) {
  return S.K == Stmt::Scope && !S.Text.empty();
}

void ScopeBuilder::endLifetimes(Block &Body,
                                function_ref<bool(const Stmt &)> Ends) {
  for (size_t I = Body.size(); I-- > 0;) {
    if (!Ends(Body[I]))
      continue;
    Stmt Marker = std::move(Body[I]);
    auto After = std::next(Body.begin(), static_cast<long>(I) + 1);
    Block Rest(std::make_move_iterator(After),
               std::make_move_iterator(Body.end()));
    Body.resize(I);
    bool IsResult = Marker.Text == markerFor(Lifetime::Result);
    expandExits(*this, Rest, [&](Stmt Exit) {
      if (!Exit.Operands.empty() && !Exit.operand(0)->isLiteral() &&
          !Results.contains(Exit.operand(0)))
        Results.insert(Exit.Operands[0] = hold("result", Exit.operand(0)));
      if (!IsResult || Exit.K != Stmt::Return)
        emit(copyBlock(*this, Marker.Bodies[0], Substitution()));
      emit(std::move(Exit));
    });
    if (Rest.empty() || !Rest.back().isJump())
      append_range(Rest, Marker.Bodies[0]);
    std::move(Rest.begin(), Rest.end(), std::back_inserter(Body));
  }
}

void ScopeBuilder::endScope(Block &Body) { endLifetimes(Body, isMarker); }

Block ScopeBuilder::scope(Emitter F) {
  Block Body = collect(F);
  endScope(Body);
  return Body;
}

const Expr *ScopeBuilder::valueBefore(Lifetime End, Evaluator F) {
  auto Ends = [&](const Stmt &S) {
    return isMarker(S) && S.Text == markerFor(End);
  };
  const Expr *Value = nullptr;
  Block Body = collect([&] { Value = F(); });
  if (Value && !Value->isLiteral() && any_of(Body, Ends))
    append_range(Body, collect([&] {
                   if (Value->Ty->isVoid())
                     evaluate(std::exchange(Value, zero(Value->Ty)));
                   else
                     Value = hold("value", Value);
                 }));
  endLifetimes(Body, Ends);
  emit(std::move(Body));
  return Value;
}

void ScopeBuilder::fullExpression(Emitter F) {
  fullValue([&] {
    F();
    return nullptr;
  });
}

void ScopeBuilder::atEndOf(Lifetime Until, Emitter F) {
  Block Calls = collect(F);
  if (Calls.empty())
    return;
  Stmt &Marker = emit(Stmt::Scope);
  Marker.Text = markerFor(Until);
  Marker.Bodies.push_back(std::move(Calls));
}

void ScopeBuilder::branch(const Expr *Condition, Block Then, Block Else) {
  Block Markers;
  for (Block *Branch : {&Then, &Else}) {
    // A temporary outlives its branch, and is destroyed only if it was made.
    VariableSet Hoisted = addressedVariables(*Branch);
    for (const Stmt &S : *Branch)
      if (isMarker(S))
        Hoisted.set_union(freeVariables(S));
    hoistDeclarations(*this, *Branch,
                      [&](Variable *V) { return Hoisted.contains(V); });
    for (Stmt &S : *Branch) {
      if (!isMarker(S))
        continue;
      const Expr *Made = hold("made", boolean(false));
      S.Bodies[0] = collect([&] { emitIf(Made, std::move(S.Bodies[0])); });
      Markers.push_back(std::exchange(
          S, collect([&] { assign(Made, boolean(true)); }).front()));
    }
  }
  emitIf(Condition, std::move(Then), std::move(Else));
  emit(std::move(Markers));
}

void ScopeBuilder::returnAtEnd(const Expr *Place) {
  Results.insert(Place);
  emit(Stmt::Return, Place);
}

} // namespace offloadcc
