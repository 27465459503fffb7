// Threads that add to a few addresses spend their time waiting for each other.
// Other iterations cannot tell when an `atomicAdd` happens. So if its own
// cannot either, its thread may sum up many of them first. Additions to one
// fixed address become a reduction. The others go through a table.

#include "Groups.h"
#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/Analysis/Address.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Behind a cast, the object may be accessed as another type.
bool isDroppedAdd(const Stmt &S) {
  return S.K == Stmt::Evaluate && S.operand(0)->K == Op::AtomicAdd &&
         (S.operand(0)->Operands.size() == 2 ||
          S.operand(0)->operand(0)->K != Op::Cast) &&
         S.operand(0)->Combines.By == Combiner::Add;
}

/// Goes backwards through an iteration.
class Deferrer {
public:
  Deferrer(Builder &B, const VariableSet &Addressed, const MapRules &Rules)
      : B(B), Addressed(Addressed), Rules(Rules) {}

  /// Returns the additions that may wait, from the last to the first.
  std::vector<Stmt *> run(Block &Body) {
    // The iteration's own variables are gone when the sums are added.
    for (Variable *V : declaredVariables(Body))
      if (Addressed.contains(V))
        Later.insert(V->Ty);
    if (!contains(Body, Stmt::Label) &&
        !anyExpr(Body, [](const Expr *E) { return E->isOpaque(); }))
      block(Body);
    return std::move(Found);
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
      if (isDroppedAdd(S) && mayWait(S.operand(0)))
        Found.push_back(&S);
      note(S);
    }
  }

  Builder &B;
  const VariableSet &Addressed;
  const MapRules &Rules;
  /// The types that the rest of the iteration may access. `void` is any.
  SetVector<const Type *> Later;
  std::vector<Stmt *> Found;
};

void deferAtomicsOf(Builder &B, const Function &In, Stmt &Map,
                    const MapRules &Rules) {
  Block &Body = nestOf(Map).back()->Bodies[0];
  if (Map.Runs != Verdict::Parallel || contains(Body, Stmt::Map))
    return;
  Invariants Fixed(In, Map);
  // Without groups, a device runs a reduction on fewer threads.
  bool MayReduce = !anyExit(Body) && !isSingle(Map) && groupSizeOf(Map) == 1 &&
                   (!Rules.Launches || Rules.Reshapes || hasClauses(Body) ||
                    !effectsWithCallees(Body).any(Effects::Writes));
  constexpr Combining Sum = {.By = Combiner::Add, .Deferred = true};
  // An inlined member function leaves such a variable for its `this`.
  Substitution Names;
  auto Resolved = [&](const Expr *Pointer) {
    return rewrite(B, Pointer,
                   [&](const Expr *E) { return Names.lookup_or(E->Var, E); });
  };
  forEachStmt(Body, [&](const Stmt &S) {
    if (S.K != Stmt::Declare || S.Operands.empty() || !S.Var->Ty->isPointer() ||
        Fixed.Assigned.contains(S.Var) || Fixed.Addressed.contains(S.Var))
      return;
    if (const Expr *Value = Resolved(S.operand(0)); Fixed.isInvariant(Value))
      Names[S.Var] = Value;
  });
  Block Clauses;
  for (Stmt *S : Deferrer(B, Fixed.Addressed, Rules).run(Body)) {
    const Expr *Pointer = Resolved(S->operand(0)->operand(0)),
               *Amount = S->operand(0)->operand(1);
    if (!MayReduce || !Fixed.isInvariant(Pointer)) {
      S->Operands = {B.atomic(Sum, Pointer, Amount)};
      continue;
    }
    const Expr *Own = B.use(B.variable("amounts", Amount->Ty));
    Clauses.push_back({.K = Stmt::Reduce,
                       .Reduces = Sum,
                       .Loc = S->Loc,
                       .Operands = {B.deref(Pointer), Own}});
    S->K = Stmt::Assign;
    S->Operands = {Own, combined(B, Sum, Own, Amount)};
  }
  Body = B.collect([&] {
    for (const Stmt &Clause : Clauses)
      B.declare(Clause.operand(1)->Var,
                identityOf(B, Sum, Clause.target()->Ty));
    B.emit(std::move(Body));
    B.emit(std::move(Clauses));
  });
}

} // namespace

void deferAtomics(Module &M, const MapRules &Rules) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!contains(F->Body, Op::AtomicAdd))
      continue;
    replaceMaps(B, *F, [&](Stmt Map) {
      deferAtomicsOf(B, *F, Map, Rules);
      B.emit(std::move(Map));
    });
  }
}

} // namespace offloadcc
