// Libraries compute constants in `long double` at run time, as
// `std::generate_canonical` does. Neither a GPU nor a SIMD lane has that type.

#include "Abstractions.h"
#include "offloadcc/IR/Constants.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// Whether F only gives a value, in a few steps, as `std::max` does.
static bool isFormula(const Function &F) {
  constexpr size_t MaxSize = 60;
  return sizeOf(F.Body) <= MaxSize && isPlain(F) && !F.AliasesAnyType &&
         !contains(F.Body, Op::Call) && !anyStmt(F.Body, [](const Stmt &S) {
           return !is_contained(
               {Stmt::Declare, Stmt::If, Stmt::Scope, Stmt::Return}, S.K);
         });
}

static bool roundsToNearest(const Function &F) {
  return !F.Floats.ChangesRounding && !F.Floats.SeesExceptions;
}

void foldLongDoubles(Module &M) {
  constexpr unsigned MaxRounds = 8;
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!anyExpr(F->Body, isLongDouble) || !isPlain(*F) || !roundsToNearest(*F))
      continue;
    Function Trial = *F;
    FunctionSet Formulas;
    forEachCall(F->Body, [&](Function *Callee, Location) {
      if (isFormula(*Callee) && roundsToNearest(*Callee) &&
          Formulas.insert(Callee).second)
        Trial.Floats.narrow(Callee->Floats);
    });
    inlineStructured(B, Trial, Formulas);
    // Each round frees the temporaries that the last one's references named.
    for (unsigned Round = 0; Round < MaxRounds; ++Round) {
      size_t Addressed = addressedVariables(Trial.Body).size();
      propagate(B, Trial, Purpose::LongDoubles);
      removeDeadVariables(B, Trial);
      if (addressedVariables(Trial.Body).size() >= Addressed)
        break;
    }
    if (!anyExpr(Trial.Body, isLongDouble))
      *F = std::move(Trial);
  }
}

} // namespace offloadcc
