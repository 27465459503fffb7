#include "Reads.h"
#include "Forms.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

const Expr *rewriteReads(Builder &B, const Expr *E, ExprRewriter F) {
  if (E->isPlace()) {
    const Expr *New = F(E);
    return New ? New : rewriteReadsBelow(B, E, F);
  }
  SmallVector<const Expr *> Operands;
  for (const Expr *Operand : E->Operands)
    Operands.push_back(E->K == Op::AddressOf ? rewriteReadsBelow(B, Operand, F)
                                             : rewriteReads(B, Operand, F));
  return B.remake(E, E->Ty, Operands);
}

const Expr *rewriteReadsBelow(Builder &B, const Expr *Place, ExprRewriter F) {
  SmallVector<const Expr *> Operands;
  for (const Expr *Operand : Place->Operands)
    Operands.push_back(Operands.empty() && Place->K != Op::Deref
                           ? rewriteReadsBelow(B, Operand, F)
                           : rewriteReads(B, Operand, F));
  return B.remake(Place, Place->Ty, Operands);
}

bool onlyReads(const Expr *E) {
  return !effectsWithCallees(Stmt{.K = Stmt::Evaluate, .Operands = {E}})
              .any(Effects::Lasting | Effects::OfThread);
}

const Expr *whenReadable(Builder &B, const Expr *E, const Expr *After) {
  rewriteReads(B, E, [&](const Expr *Read) {
    if (Read->root()->K != Op::Deref)
      return Read;
    After = whenReadable(B, B.addressOf(Read), After);
    const Expr *Pointer = Read->root()->operand(0);
    while (Pointer->K == Op::Offset)
      Pointer = Pointer->operand(0);
    if (Pointer->K == Op::AddressOf ||
        (Pointer->Var && Pointer->Var->Extent != 0))
      return Read;
    const Expr *Test = B.binary(Op::Ne, Pointer, B.zero(Pointer->Ty));
    After = After ? B.binary(Op::LogicalAnd, After, Test) : Test;
    return Read;
  });
  return After;
}

void assignIfReadable(Builder &B, const Expr *Place, const Expr *Value) {
  const Expr *Readable = whenReadable(B, Value, whenReadable(B, Place));
  Block Assign = B.collect([&] { B.assign(Place, Value); });
  if (Readable)
    B.emitIf(Readable, std::move(Assign));
  else
    B.emit(std::move(Assign));
}

static bool isFixed(const Expr *Place) {
  return !hasEffects(Place) && !anyExpr(Place, [](const Expr *E) {
    return (E->K == Op::Offset || E->K == Op::Index) && !E->operand(1)->asInt();
  });
}

static void assignUnlessKept(Builder &B, const Expr *Place, const Expr *Value) {
  auto IsPlace = [&](const Expr *E) { return sameExpr(E, Place); };
  auto IsKept = [&](const Expr *E) {
    return IsPlace(E->K == Op::Cast && fits(Place->Ty, E->Ty) ? E->operand(0)
                                                              : E);
  };
  const Expr *Choice = Value->K == Op::Cast ? Value->operand(0) : Value;
  if (Choice->K != Op::Select || anyExpr(Choice->operand(0), IsPlace) ||
      none_of(drop_begin(Choice->Operands), IsKept))
    return B.assign(Place, Value);
  bool IfHolds = IsKept(Choice->operand(2));
  B.emitIf(IfHolds ? Choice->operand(0) : B.negation(Choice->operand(0)),
           B.collect([&] {
             assignUnlessKept(
                 B, Place, B.cast(Choice->operand(IfHolds ? 1 : 2), Place->Ty));
           }));
}

void branchAroundKeptValues(Builder &B, Block &Body) {
  expand(B, Body, Stmt::Assign, [&](Stmt S) {
    if (isFixed(S.operand(0)))
      assignUnlessKept(B, S.operand(0), S.operand(1));
    else
      B.emit(std::move(S));
  });
}

static const Expr *pointee(Builder &B, const Expr *Pointer) {
  return Pointer->K == Op::Select
             ? B.select(Pointer->operand(0), pointee(B, Pointer->operand(1)),
                        pointee(B, Pointer->operand(2)))
             : B.deref(Pointer);
}

static bool onlyChooses(const Function &F) {
  return !anyStmt(F.Body, [](const Stmt &S) {
    return S.K != Stmt::If && S.K != Stmt::Return;
  }) && (contains(F.Body, Stmt::If) || anyExpr(F.Body, [](const Expr *E) {
           return E->K == Op::Select || (E->Callee && E->Ty->isPointer());
         }));
}

/// Whether F's first step reads what P points to, and F needs no more of P.
static bool needsOnlyValue(const Function &F, const Variable *P) {
  auto Reads = [&](const Expr *E) {
    return E->K == Op::Deref && E->operand(0)->Var == P;
  };
  const Expr *First = F.Body.front().operand(0);
  while (First->isShortCircuit())
    First = First->operand(0);
  int Others = 0;
  forEachExpr(F.Body,
              [&](const Expr *E) { Others += (E->Var == P) - Reads(E); });
  return Others == 0 && anyExpr(First, Reads) &&
         !P->Ty->Element->isAggregate() &&
         !anyExpr(First, [](const Expr *E) { return E->isShortCircuit(); });
}

static const Expr *byValue(Builder &B, const Expr *Place, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  const Expr *Call = Place->K == Op::Deref ? Place->operand(0) : Place;
  if (Call->K == Op::Select && !Place->Volatile && !Place->Ty->isArray())
    return rewriteReads(B, pointee(B, Call),
                        [&](const Expr *E) { return byValue(B, E, Depth); });
  if (!Call->Callee || Place->Volatile || Place->Ty->isArray() ||
      Depth > MaxDepth || !onlyChooses(*Call->Callee))
    return nullptr;
  auto Deeper = [&](const Expr *E) { return byValue(B, E, Depth + 1); };
  Function *Copy = copyFunction(B, *Call->Callee);
  Copy->Result = Place->Ty;
  updateEachStmt(Copy->Body, [&](Stmt &S) {
    if (S.K == Stmt::Return)
      S.Operands[0] = rewriteReads(B, pointee(B, S.operand(0)), Deeper);
  });
  bool MayReadEarly = onlyReads(Call);
  SmallVector<const Expr *> Arguments;
  for (auto [P, Argument] : zip(Copy->Parameters, Call->Operands)) {
    bool Read = MayReadEarly && needsOnlyValue(*Copy, P);
    Arguments.push_back(
        rewriteReads(B, Read ? pointee(B, Argument) : Argument,
                     [&](const Expr *E) { return byValue(B, E, Depth); }));
    if (!Read)
      continue;
    Variable *Value = B.variable(P->Name, P->Ty->Element);
    substitute(B, Copy->Body, Substitution{{P, B.addressOf(B.use(Value))}});
    P = Value;
  }
  B.Loc = Call->Loc;
  return B.call(Copy, Arguments);
}

void chooseByValue(Builder &B, Block &Body) {
  auto Replace = [&](const Expr *Place) { return byValue(B, Place, 0); };
  updateEachStmt(Body, [&](Stmt &S) {
    for (auto [I, Operand] : enumerate(S.Operands))
      Operand = S.K == Stmt::Assign && I == 0
                    ? rewriteReadsBelow(B, Operand, Replace)
                    : rewriteReads(B, Operand, Replace);
  });
}

} // namespace offloadcc
