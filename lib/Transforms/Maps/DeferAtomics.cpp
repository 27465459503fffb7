// Threads that add to a few addresses spend their time waiting for each other.
// Other iterations cannot tell when an `atomicAdd` happens. So if its own
// cannot either, its thread may sum up many of them first.

#include "offloadcc/Analysis/Address.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

bool isDroppedAdd(const Stmt &S) {
  return S.K == Stmt::Evaluate && S.operand(0)->K == Op::AtomicAdd &&
         S.operand(0)->Combines.By == Combiner::Add;
}

/// Goes backwards through an iteration.
class Deferrer {
public:
  Deferrer(Builder &B, const VariableSet &Addressed, const MapRules &Rules)
      : B(B), Addressed(Addressed), Rules(Rules) {}

  void run(Block &Body) {
    // The iteration's own variables are gone when the sums are added.
    for (Variable *V : declaredVariables(Body))
      if (Addressed.contains(V))
        Later.insert(V->Ty);
    if (!contains(Body, Stmt::Label) &&
        !anyExpr(Body, [](const Expr *E) { return E->isOpaque(); }))
      block(Body);
  }

private:
  void note(const Expr *E, bool IsAccessed = true) {
    if (IsAccessed && E->isPlace() &&
        (!holderOf(E) || Addressed.contains(holderOf(E))))
      Later.insert(E->Ty);
    if (E->K == Op::AtomicAdd ||
        (E->Callee &&
         effectsWithCallees(E->Callee->Body)
             .any(Effects::Accesses | Effects::Acts | Effects::Prints)))
      Later.insert(B.Types.voidType());
    for (auto [I, Operand] : enumerate(E->Operands))
      note(Operand, I != 0 || !is_contained(
                                  {Op::AddressOf, Op::Field, Op::Index}, E->K));
  }

  void note(const Stmt &S) {
    if (S.K == Stmt::Print || S.K == Stmt::Directive)
      Later.insert(B.Types.voidType());
    for (const Expr *E : isDroppedAdd(S) ? S.operand(0)->Operands : S.Operands)
      note(E);
  }

  bool mayWait(const Expr *Add) const {
    return !(Rules.KeepsRounding && Add->Ty->isFloat()) &&
           none_of(Later, [&](const Type *Ty) {
             return !Rules.ByTypes || typesMayAlias(Ty, Add->Ty);
           });
  }

  void block(Block &Body) {
    for (Stmt &S : reverse(Body)) {
      if (S.K == Stmt::Loop)
        forEachStmt(S, [&](const Stmt &Repeated) { note(Repeated); });
      if (S.K == Stmt::Directive)
        note(S);
      for (Block &Inner : reverse(S.Bodies))
        block(Inner);
      if (isDroppedAdd(S) && mayWait(S.operand(0))) {
        Expr Add = *S.operand(0);
        Add.Combines.Deferred = true;
        S.Operands = {B.M.addExpr(std::move(Add))};
      }
      note(S);
    }
  }

  Builder &B;
  const VariableSet &Addressed;
  const MapRules &Rules;
  /// The types that the rest of the iteration may access. `void` is any.
  SetVector<const Type *> Later;
};

} // namespace

void deferAtomics(Module &M, const MapRules &Rules) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!contains(F->Body, Op::AtomicAdd))
      continue;
    VariableSet Addressed = addressedVariables(F->Body);
    // The innermost map of a nest is its iteration.
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K == Stmt::Map && !contains(S.Bodies[0], Stmt::Map))
        Deferrer(B, Addressed, Rules).run(S.Bodies[0]);
    });
  }
}

} // namespace offloadcc
