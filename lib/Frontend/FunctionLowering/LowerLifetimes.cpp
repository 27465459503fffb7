// When objects are destroyed. Where a lifetime starts, a marker that holds the
// destructor's call is emitted. When its scope or full expression is complete,
// the call is put at the end and before every jump that leaves. Nothing is
// unwound, since a `throw` stops the run.

#include "FunctionLowering.h"

using namespace llvm;

namespace offloadcc {

static StringRef markerFor(Lifetime Until) {
  static constexpr StringLiteral Texts[] = {"temporary", "scope", "result"};
  return Texts[static_cast<unsigned>(Until)];
}

static bool isMarker(const Stmt &S) {
  return S.K == Stmt::Scope && !S.Text.empty();
}

static bool isTemporary(const Stmt &S) {
  return isMarker(S) && S.Text == markerFor(Lifetime::FullExpression);
}

static void endLifetimes(Builder &B, Block &Body,
                         function_ref<bool(const Stmt &)> Ends) {
  DenseSet<const Expr *> Results;
  for (size_t I = Body.size(); I-- > 0;) {
    if (!Ends(Body[I]))
      continue;
    Stmt Marker = std::move(Body[I]);
    auto After = std::next(Body.begin(), static_cast<long>(I) + 1);
    Block Rest(std::make_move_iterator(After),
               std::make_move_iterator(Body.end()));
    Body.resize(I);
    bool IsResult = Marker.Text == markerFor(Lifetime::Result);
    expandExits(B, Rest, [&](Stmt Exit) {
      if (!Exit.Operands.empty() && !Exit.operand(0)->isLiteral() &&
          !Results.contains(Exit.operand(0)))
        Results.insert(Exit.Operands[0] = B.hold("result", Exit.operand(0)));
      if (!IsResult || Exit.K != Stmt::Return)
        B.emit(copyBlock(B, Marker.Bodies[0], Substitution()));
      B.emit(std::move(Exit));
    });
    if (Rest.empty() || !Rest.back().isJump())
      append_range(Rest, Marker.Bodies[0]);
    std::move(Rest.begin(), Rest.end(), std::back_inserter(Body));
  }
}

void FunctionLowering::endScope(Block &Body) {
  endLifetimes(B, Body, isMarker);
}

Block FunctionLowering::scope(function_ref<void()> F) {
  Block Body = B.collect(F);
  endScope(Body);
  return Body;
}

const Expr *FunctionLowering::fullValue(function_ref<const Expr *()> F) {
  const Expr *Value = nullptr;
  Block Body = B.collect([&] { Value = F(); });
  if (Value && !Value->isLiteral() && any_of(Body, isTemporary))
    append_range(Body, B.collect([&] { Value = B.hold("value", Value); }));
  endLifetimes(B, Body, isTemporary);
  B.emit(std::move(Body));
  return Value;
}

void FunctionLowering::fullExpression(function_ref<void()> F) {
  fullValue([&] {
    F();
    return nullptr;
  });
}

void FunctionLowering::atEndOf(Lifetime Until, function_ref<void()> F) {
  Block Calls = B.collect(F);
  if (Calls.empty())
    return;
  Stmt &Marker = B.emit(Stmt::Scope);
  Marker.Text = markerFor(Until);
  Marker.Bodies.push_back(std::move(Calls));
}

void FunctionLowering::branch(const Expr *Condition, Block Then, Block Else) {
  Block Markers;
  for (Block *Branch : {&Then, &Else}) {
    // A temporary outlives its branch, and is destroyed only if it was made.
    VariableSet Hoisted = addressedVariables(*Branch);
    for (const Stmt &S : *Branch)
      if (isMarker(S))
        Hoisted.set_union(freeVariables(S));
    Block Before;
    *Branch = B.collect([&] {
      for (Stmt &S : *Branch) {
        if (isMarker(S)) {
          const Expr *Made = nullptr;
          append_range(Before, B.collect([&] {
            Made = B.hold("made", B.boolean(false));
          }));
          B.assign(Made, B.boolean(true));
          S.Bodies[0] =
              B.collect([&] { B.emitIf(Made, std::move(S.Bodies[0])); });
          Markers.push_back(std::move(S));
        } else if (S.K == Stmt::Declare && Hoisted.contains(S.Var)) {
          if (!S.Operands.empty())
            B.assign(B.use(S.Var), S.Operands.pop_back_val());
          Before.push_back(std::move(S));
        } else {
          B.emit(std::move(S));
        }
      }
    });
    B.emit(std::move(Before));
  }
  B.emitIf(Condition, std::move(Then), std::move(Else));
  B.emit(std::move(Markers));
}

void FunctionLowering::destroy(const Expr *Place, clang::QualType T, Stage In) {
  if (!T.isDestructedType())
    return;
  if (const clang::ArrayType *Array = Context.getAsArrayType(T)) {
    if (!Place->Ty->isArray())
      return;
    const Expr *Last = B.i64(static_cast<int64_t>(Place->Ty->Count) - 1);
    B.emitCountedLoop(0, Place->Ty->Count, [&](const Expr *I) {
      destroy(B.index(Place, B.binary(Op::Sub, Last, I)),
              Array->getElementType());
    });
    return;
  }
  B.evaluate(callFunction(T->getAsCXXRecordDecl()->getDestructor(),
                          {B.addressOf(Place)}, Types.voidType(), Here,
                          {.In = In}));
}

} // namespace offloadcc
