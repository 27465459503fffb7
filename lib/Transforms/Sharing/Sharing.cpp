#include "Sharing.h"
#include "../Maps/Iterations.h"
#include "Trace.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

SmallVector<const Expr *> Sharing::places() const {
  return map_to_vector(clauses(), [](const Stmt &S) { return S.target(); });
}

bool Sharing::reducesReals() const {
  return any_of(clauses(), [](const Stmt &S) {
    return S.K == Stmt::Reduce && S.target()->Ty->isFloat() &&
           !S.Reduces.selects();
  });
}

static Diagnostic dependence(const Cell &C, Location UsedAt) {
  std::string Name = nameOf(C.Place);
  Diagnostic D(Diag::Dependence, C.WrittenAt, Name);
  for (const Activation *A = C.Writer; A->Caller; A = A->Caller)
    if (D.Line == 0)
      D = Diagnostic(Diag::Dependence, A->CalledAt, Name);
    else if (!A->Source->Description.empty())
      D.note(Diag::CalledHere, A->CalledAt, A->Source->Description, "");
  if (UsedAt && keyOf(UsedAt) != keyOf(C.WrittenAt))
    D.note(Diag::OldValueHere, UsedAt, Name);
  return D;
}

/// A part of a complex product is a reduction only beside the other.
static void checkProducts(Trace &Run) {
  auto Is = [&](const Cell &C, int64_t Offset, Combiner By) {
    auto Found = Run.Cells.find({C.Base->Id, Offset});
    return Found != Run.Cells.end() && Found->second.Final &&
           Found->second.Final->Is.By == By;
  };
  for (auto &[Key, C] : Run.Cells)
    if ((Is(C, C.Offset, Combiner::RealOfProduct) &&
         !Is(C, C.end(), Combiner::ImaginaryOfProduct)) ||
        (Is(C, C.Offset, Combiner::ImaginaryOfProduct) &&
         !Is(C, 2 * C.Offset - C.end(), Combiner::RealOfProduct)))
      Run.Misused.try_emplace(&C, C.WrittenAt);
}

/// Writing a bit-field reads its neighbours, which looks like a dependence.
static bool holdsBitFields(const Expr *Place) {
  const Expr *Bytes = Place->K == Op::Index ? Place->operand(0) : Place;
  return Bytes->K == Op::Field &&
         Bytes->operand(0)->Ty->Fields[Bytes->Member].BitFields;
}

static Sharing judge(Builder &B, Trace &Run) {
  Sharing Result;
  checkProducts(Run);
  for (auto [C, UsedAt] : Run.Misused)
    if (holdsBitFields(C->Place))
      Result.Obstacle =
          "it writes a shared bit-field, at " + C->WrittenAt.str();
    else if (C->InTwoClasses)
      Result.Obstacle =
          "it uses a shared object as two types, at " + C->WrittenAt.str();
    else if (C->Picked)
      Result.Obstacle = "several iterations may choose to update '" +
                        nameOf(C->Place) + "', at " + C->WrittenAt.str();
    else
      Result.Errors.push_back(dependence(*C, UsedAt));
  sort(Result.Errors, [](const Diagnostic &A, const Diagnostic &Other) {
    return std::tie(A.Line, A.Column, A.Text) <
           std::tie(Other.Line, Other.Column, Other.Text);
  });
  if (!Run.Doubt.empty())
    Result.Obstacle =
        Run.Doubt.str() + (Run.DoubtAt ? ", at " + Run.DoubtAt.str() : "");
  for (const auto &[Key, C] : Run.Cells)
    if (C.Writer && C.Final->Is.Ordered)
      Result.Obstacle = "conversions make '" + nameOf(C.Place) +
                        "' depend on the order of iterations";
  if (Result.isParallel())
    isolate(B, Run, Result);
  return Result;
}

/// Whether F stores where no simple rule on the index says.
static bool scatters(const Function &F, const ShapeFacts &Facts) {
  return Facts.Copies.contains(&F) && anyStmt(F.Body, [&](const Stmt &S) {
           return S.K == Stmt::Assign && Facts.isScattered(S.operand(0));
         });
}

Sharing findSharing(Builder &B, ShapeAnalysis &Shapes, const Function &In,
                    const Block &Body, Variable *Index,
                    ArrayRef<Variable *> OuterIndices) {
  SaveAndRestore At(B.Loc);
  const Expr *Call =
      outlineIteration(B, In, Body, Index, addressedVariables(In.Body));
  Locations Sure, Likely;
  bool Searches = false, Loses = false;
  for (const Function *F :
       reachableFunctions(Shapes.analyse(Call->Callee, /*Aligned=*/true))) {
    if (Shapes.facts().Imprecise.contains(F))
      return {.Obstacle = "it calls a function in too many ways to follow"};
    Searches |=
        scatters(*F, Shapes.facts()) || Shapes.facts().WriteAlone.contains(F);
    Loses |= Shapes.facts().LosePointers.contains(F);
    for (const ShapeFacts::Event &Write : Shapes.facts().SharedWrites.lookup(F))
      Sure.insert(keyOf(Write.Loc));
    for (const ShapeFacts::Event &Write : Shapes.facts().ChosenWrites.lookup(F))
      Likely.insert(keyOf(Write.Loc));
  }
  Likely.insert(Sure.begin(), Sure.end());

  bool SurelyShared = false;
  auto Attempt = [&](const Locations &Stores) {
    Sharing Result;
    for (bool Unroll : {false, true}) {
      if (Stores.empty() && !Searches)
        break;
      bool Thorough = Stores.empty() && (Loses || Unroll);
      Trace Run(B, In, Body, Index, Stores, Unroll, Thorough);
      if (Stores.empty() && !Run.FoundMore && !(Thorough && Run.gaveUp()))
        break;
      SurelyShared = Run.SurelyShared;
      if ((Result = judge(B, Run)).isParallel() || Run.gaveUp())
        break;
    }
    return Result;
  };
  // A store under a condition may be made by one iteration only, which the
  // author then promises. So try again with the unconditional stores alone.
  Sharing Result = Attempt(Likely);
  if (!Result.isParallel() && Likely != Sure &&
      !(SurelyShared && Result.Errors.empty()))
    Result = Attempt(Sure);
  Result.LosesPointers = Loses;
  // An address that depends on an index is the author's promise.
  llvm::erase_if(Result.Isolated, [&](const Stmt &S) {
    return S.K == Stmt::Guard && anyExpr(S, [&](const Expr *E) {
             return E->Var == Index || is_contained(OuterIndices, E->Var);
           });
  });
  return Result;
}

} // namespace offloadcc
