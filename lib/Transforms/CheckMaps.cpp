#include "Iterations.h"
#include "Shapes.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

static const Expr *bare(const Expr *E) {
  while (E->K == Op::Cast || E->K == Op::Convert)
    E = E->operand(0);
  return E;
}

/// The name that the map itself knows the object behind E by.
static std::string nameOf(const Expr *E, Function *In,
                          const CallChains &Chains) {
  std::string Member;
  for (; !E->Var && !E->Object && !E->Operands.empty(); E = E->operand(0))
    if (E->K == Op::Field && Member.empty())
      Member = "." + E->operand(0)->Ty->Fields[E->Member].Name;
  if (!E->Var)
    return E->Object ? E->Object->Name + Member : "";

  std::string Found;
  Function *Caller = Chains.callers().lookup(In).Caller;
  size_t Position = find(In->Parameters, E->Var) - In->Parameters.begin();
  if (Caller && Position < In->Parameters.size())
    forEachExpr(Caller->Body, [&](const Expr *Call) {
      if (Call->Callee == In && Found.empty())
        Found = nameOf(Call->operand(Position), Caller, Chains);
    });
  forEachStmt(In->Body, [&](const Stmt &S) {
    if (S.K == Stmt::Declare && S.Var == E->Var && !S.Operands.empty() &&
        !anyExpr(S.operand(0),
                 [&](const Expr *Node) { return Node->Var == S.Var; }))
      Found = nameOf(S.operand(0), In, Chains);
  });
  return (Found.empty() ? E->Var->Name : Found) + Member;
}

/// Which of the three kinds of shared write this is. All are errors so far.
static Diag classify(const ShapeFacts::Event &Write, const Function &In) {
  auto IsPlace = [&](const Expr *E) { return sameExpr(bare(E), Write.Place); };
  const Expr *Value = bare(Write.Value);
  bool Combines = is_contained({Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor,
                                Op::LogicalAnd, Op::LogicalOr},
                               Value->K) ||
                  Value->Name == "fmax" || Value->Name == "fmin";
  unsigned Reads = 0, Tests = 0;
  bool ReadFirst = false;
  forEachStmt(In.Body, [&](const Stmt &S) {
    for (const Expr *Operand : drop_begin(S.Operands, S.K == Stmt::Assign))
      forEachExpr(Operand, [&](const Expr *E) {
        Reads += sameExpr(E, Write.Place);
        Tests += E->isComparison() && any_of(E->Operands, IsPlace);
      });
    if (S.K == Stmt::Assign && S.operand(0) == Write.Place)
      ReadFirst = Reads != 0;
  });
  // `std::max` and its kin take a reference.
  const Expr *Pointer =
      Write.Place->K == Op::Deref ? Write.Place->operand(0) : Write.Place;
  const Function *Callee = nullptr;
  forEachExpr(In.Body, [&](const Expr *E) {
    if (E->Callee && any_of(E->Operands, [&](const Expr *A) {
          return sameExpr(bare(A), Pointer);
        }))
      Callee = E->Callee;
  });
  if (!ReadFirst)
    return !Callee                                          ? Diag::LastValue
           : Callee->Name == "max" || Callee->Name == "min" ? Diag::Reduction
                                                            : Diag::Dependence;
  bool Accumulates = Combines
                         ? any_of(Value->Operands, IsPlace)
                         : Value->K == Op::Sub && IsPlace(Value->operand(0));
  return Reads == 1 && (Accumulates || Tests == 1) ? Diag::Reduction
                                                   : Diag::Dependence;
}

void checkMaps(Module &M, Report &Out) {
  Builder B(M);
  ShapeAnalysis Shapes(M);
  Findings Found;
  FunctionSet Mapping = functionsReaching(M.Roots, Stmt::Map);
  for (Function *F : reachableFunctions(M.Roots)) {
    privatise(B, *F);
    if (Mapping.contains(F) ||
        anyStmt(F->Body, [](const Stmt &S) { return S.Simd; }))
      dropCopiedRestricts(*F);
  }
  for (Function *F : reachableFunctions(M.Roots))
    forEachStmt(F->Body, [&](const Stmt &S) {
      // A map of one iteration is how Xsuite runs code once on a GPU.
      if (S.K != Stmt::Map || S.operand(0)->asInt().value_or(2) < 2)
        return;
      B.Loc = S.Loc;
      const Expr *Call = outlineIteration(B, *F, S.Bodies[0], S.Var,
                                          addressedVariables(F->Body));
      CallChains Chains(Shapes.analyse(Call->Callee, /*Aligned=*/true));
      for (const auto &Each : Chains.callers())
        for (const ShapeFacts::Event &Write :
             Shapes.facts().SharedWrites.lookup(Each.first)) {
          std::string Name = nameOf(Write.Place, Each.first, Chains);
          Diagnostic D(classify(Write, *Each.first), Write.Loc,
                       Name.empty() ? "this object" : "'" + Name + "'");
          Chains.explain(D, Each.first);
          Found[F].push_back(D.note(Diag::MapHere, S.Loc));
        }
    });
  Out.file(M, Found);
}

} // namespace offloadcc
