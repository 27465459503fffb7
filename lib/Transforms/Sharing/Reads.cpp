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

void rewriteAllReads(Builder &B, Block &Body, ExprRewriter F) {
  updateEachStmt(Body, [&](Stmt &S) {
    for (auto [I, Operand] : enumerate(S.Operands))
      Operand = S.K == Stmt::Assign && I == 0 ? rewriteReadsBelow(B, Operand, F)
                                              : rewriteReads(B, Operand, F);
  });
}

bool onlyReads(const Expr *E) {
  return !effectsWithCallees(Stmt{.K = Stmt::Evaluate, .Operands = {E}})
              .any(Effects::Lasting | Effects::OfThread);
}

bool mayChange(const Global *G) {
  SetVector<const Global *> Reached(from_range, ArrayRef(G));
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Global *Each = Reached[I];
    if (Each->isFunction() ||
        (Each->Ty->isRecord() && Each->Ty->Fields.empty()))
      continue;
    if ((!Each->Constant && !Each->ReadOnly) ||
        (Each->Ty->HasPointers && !Each->Init))
      return true;
    if (Each->Ty->HasPointers)
      forEachExpr(Each->Init, [&](const Expr *E) {
        if (E->Object)
          Reached.insert(E->Object);
      });
  }
  return false;
}

const Expr *both(Builder &B, const Expr *First, const Expr *Then) {
  if (!First || !Then)
    return First ? First : Then;
  const Expr *Rest = First;
  for (; Rest->K == Op::LogicalAnd; Rest = Rest->operand(0))
    if (sameExpr(Rest->operand(1), Then))
      return First;
  return sameExpr(Rest, Then) ? First : B.binary(Op::LogicalAnd, First, Then);
}

const Expr *either(Builder &B, const Expr *First, const Expr *Then) {
  if (!First || !Then || sameExpr(First, Then))
    return First ? First : Then;
  return B.binary(Op::LogicalOr, First, Then);
}

const Expr *whenReadable(Builder &B, const Expr *E, const Expr *After) {
  auto IsNotZero = [&](const Expr *X) { return B.cast(X, B.Types.boolType()); };
  bool IsNamed = E->K == Op::AddressOf;
  const Expr *Root = IsNamed ? E->operand(0) : E;
  for (; Root->K == Op::Field || Root->K == Op::Index; Root = Root->operand(0))
    if (Root->K == Op::Index)
      After = whenReadable(B, Root->operand(1), After);
  for (const Expr *Operand : Root->Operands)
    After = whenReadable(B, Operand, After);
  if ((Root->K == Op::Div || Root->K == Op::Rem) &&
      ownEffects(Root).any(Effects::MayFault))
    return both(B, After, IsNotZero(Root->operand(1)));
  if (Root->K != Op::Deref || IsNamed)
    return After;
  const Expr *Pointer = Root->operand(0);
  for (;;) {
    // The address of a member is no more valid than that of its object.
    const Expr *Holder =
        Pointer->K == Op::AddressOf ? Pointer->operand(0)->root() : nullptr;
    if (Holder && Holder->K == Op::Deref)
      Pointer = Holder->operand(0);
    else if (Pointer->K == Op::Offset ||
             (Pointer->K == Op::Cast && Pointer->operand(0)->Ty->isPointer()))
      Pointer = Pointer->operand(0);
    else
      break;
  }
  return Pointer->K == Op::AddressOf ||
                 (Pointer->Var && Pointer->Var->Extent != 0)
             ? After
             : both(B, After, IsNotZero(Pointer));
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
  auto IsKept = [&](const Expr *E) {
    return sameExpr(
        E->K == Op::Cast && fits(Place->Ty, E->Ty) ? E->operand(0) : E, Place);
  };
  const Expr *Choice = Value->K == Op::Cast ? Value->operand(0) : Value;
  // A plain minimum or maximum is best left as a choice.
  if (Choice->K != Op::Select || any_of(Choice->operand(0)->Operands, IsKept) ||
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

const Expr *pointee(Builder &B, const Expr *Pointer) {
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

/// The condition by which F chooses between two results, and those. Empty if it
/// does anything else.
static SmallVector<const Expr *> choiceOf(const Function &F) {
  const Block &Body = F.Body;
  if (Body.empty() || Body.back().K != Stmt::Return)
    return {};
  if (Body.size() == 1 && Body[0].operand(0)->K == Op::Select)
    return to_vector_of<const Expr *>(Body[0].operand(0)->Operands);
  if (Body.size() != 2 || Body[0].K != Stmt::If || !Body[0].Bodies[1].empty() ||
      Body[0].Bodies[0].size() != 1 || Body[0].Bodies[0][0].K != Stmt::Return)
    return {};
  return {Body[0].operand(0), Body[0].Bodies[0][0].operand(0),
          Body[1].operand(0)};
}

/// A class takes the result of `std::min` by reference, in its own `operator=`.
/// That is then called on a branch for each object.
static void branchOnChosenObjects(Builder &B, Block &Body) {
  for (size_t I = 0; I < Body.size(); ++I) {
    for (Block &Inner : Body[I].Bodies)
      branchOnChosenObjects(B, Inner);
    const Stmt &S = Body[I];
    if (S.K != Stmt::Declare || S.Operands.empty() || !S.operand(0)->Callee ||
        !S.Var->Ty->isPointer() || !S.Var->Ty->Element->isRecord() ||
        I + 1 == Body.size() || Body[I + 1].K != Stmt::Evaluate ||
        choiceOf(*S.operand(0)->Callee).empty() ||
        uses(Statements(Body).drop_front(I + 2), S.Var) ||
        uses(S.operand(0), S.Var))
      continue;
    Function *Chooser = copyFunction(B, *S.operand(0)->Callee);
    SmallVector<const Expr *> Choice = choiceOf(*Chooser);
    B.Loc = S.Loc;
    auto With = [&](const Expr *Object) {
      return B.collect([&] {
        B.emit(
            copyBlock(B, Body[I + 1], {{S.Var, B.hold(S.Var->Name, Object)}}));
      });
    };
    Block Branch = B.collect([&] {
      for (auto [P, Argument] :
           zip(Chooser->Parameters, S.operand(0)->Operands))
        B.declare(P, Argument);
      B.emitIf(Choice[0], With(Choice[1]), With(Choice[2]));
    });
    Body[I] = {.K = Stmt::Scope, .Loc = B.Loc, .Bodies = {std::move(Branch)}};
    Body.erase(Body.begin() + static_cast<ptrdiff_t>(I) + 1);
  }
}

void chooseByValue(Builder &B, Block &Body) {
  branchOnChosenObjects(B, Body);
  rewriteAllReads(B, Body,
                  [&](const Expr *Place) { return byValue(B, Place, 0); });
}

} // namespace offloadcc
