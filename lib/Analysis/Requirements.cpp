#include "offloadcc/Analysis/Requirements.h"
#include "offloadcc/IR/Constants.h"
#include "offloadcc/IR/Math.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

/// Whether E does more with a `long double` than to move it or round it.
static bool computesExtended(const Expr *E) {
  if (E->K == Op::Cast && !isLongDouble(E) && E->Ty->isFloat() &&
      E->Ty->Bits != 16)
    return false;
  bool Moves = E->isPlace() || E->isLiteral() || E->K == Op::Call ||
               is_contained({Op::Aggregate, Op::Field, Op::Index, Op::AddressOf,
                             Op::Select},
                            E->K);
  return !Moves && (isLongDouble(E) || any_of(E->Operands, isLongDouble));
}

/// The first thing in S itself that the target lacks, if there is one.
static std::string lacking(const Stmt &S, const Abilities &Can) {
  if (S.K == Stmt::Directive && !Can.OpenMP)
    return "an OpenMP directive";
  std::string What;
  for (const Expr *Operand : S.Operands)
    forEachExpr(Operand, [&](const Expr *E) {
      if (!Can.LongDouble &&
          (Can.ReadsLongDouble && S.K != Stmt::Print ? computesExtended(E)
                                                     : isLongDouble(E)))
        What = "'long double'";
      else if (E->Ty->isFloat() && E->Ty->Bits == 16 && !Can.Float16)
        What = "'_Float16'";
      else if (E->Ty->Bits == 128 && !Can.Int128)
        What = "'__int128'";
      else if (!Can.BesselFunctions && (flagsOf(E->Math) & NotInOpenCL))
        What = ("'" + E->Name + "'").str();
    });
  return What;
}

void checkRequirements(Module &M, StringRef Target, const Abilities &Can,
                       Report &Out) {
  Findings Found;
  for (const Function *F : reachableFunctions(M.Roots))
    forEachStmt(F->Body, [&](const Stmt &S) {
      if (std::string What = lacking(S, Can);
          !What.empty() && !Found.contains(F))
        Found[F].emplace_back(Diag::TargetLacks, S.Loc, Target, What);
    });
  if (!Can.Recursion)
    for (Function *F : recursiveFunctions(M.Roots)) {
      std::string Cycle;
      for (const Function *Step : cycleThrough(F))
        Cycle += (Step->Description.empty() ? "an indirect call" : Step->Name) +
                 " -> ";
      Found[F].emplace_back(Diag::Recursion, F->Loc, Target,
                            Cycle + Cycle.substr(0, Cycle.find(" -> ")));
    }
  Out.file(M, Found);
}

} // namespace offloadcc
