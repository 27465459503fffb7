#include "offloadcc/IR/AsLowered.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

static bool isMadeByPass(const Type *T) {
  return T->Lanes.K != Shape::Unknown || T->isVector() ||
         (T->isPointer() && T->In != Space::Unknown && T->In != Space::Outer);
}

static bool isMadeByPass(const Stmt &S) {
  return S.K >= Stmt::Launch || S.Masked ||
         (S.Var && isMadeByPass(S.Var->Ty)) ||
         any_of(S.Operands, [](const Expr *Operand) {
           return anyExpr(Operand, [](const Expr *E) {
             return E->K == Op::TypeName || isMadeByPass(E->Ty) ||
                    (E->Is != Intrinsic::None &&
                     !E->has(IntrinsicInfo::InSource));
           });
         });
}

/// Whether any jump but `continue` leaves or enters a map.
static bool crossesMap(const Block &Body) {
  DenseMap<StringRef, unsigned> Gotos;
  forEachStmt(Body, [&](const Stmt &S) { Gotos[S.Text] += S.K == Stmt::Goto; });
  return anyStmt(Body, [&](const Stmt &Map) {
    if (Map.K != Stmt::Map)
      return false;
    DenseMap<StringRef, unsigned> Own;
    forEachStmt(Map, [&](const Stmt &S) { Own[S.Text] += S.K == Stmt::Goto; });
    return anyExit(Map, [](const Stmt &) { return true; }) ||
           anyStmt(Map, [&](const Stmt &S) {
             return S.K == Stmt::Label && Own[S.Text] != Gotos[S.Text];
           });
  });
}

bool isAsLowered(const Module &M) {
  DenseSet<const Function *> Roots(from_range, M.Roots);
  return Roots.size() == M.Roots.size() &&
         none_of(allFunctions(M), [&](const Function *F) {
           return F->Role != (Roots.contains(F) ? Function::Entry
                                                : Function::Helper) ||
                  isMadeByPass(F->Result) || crossesMap(F->Body) ||
                  any_of(
                      F->Parameters,
                      [](const Variable *P) { return isMadeByPass(P->Ty); }) ||
                  anyStmt(F->Body,
                          [](const Stmt &S) { return isMadeByPass(S); });
         });
}

} // namespace offloadcc
