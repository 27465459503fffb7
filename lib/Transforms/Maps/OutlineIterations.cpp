#include "Groups.h"
#include "Iterations.h"

using namespace llvm;

namespace offloadcc {

/// A call of a new function, whose parameters stand for `Captured`.
static const Expr *outline(Builder &B, const Twine &Name, const Block &Body,
                           const VariableSet &Captured,
                           const VariableSet &Addressed) {
  Function *F = B.function(Name, B.Types.voidType());
  F->AlwaysInline = true;
  VariableSet Assigned = assignedVariables(Body);
  SmallVector<const Expr *> Arguments;
  Substitution With;
  for (Variable *V : Captured) {
    bool InMemory = V->Ty->isAggregate() || V->Volatile ||
                    Addressed.contains(V) || Assigned.contains(V);
    const Expr *Argument = B.use(V);
    if (V->Ty->isArray() && V->Ty->Count == 0)
      Argument = B.member(Argument, 0);
    Arguments.push_back(InMemory ? B.addressOf(Argument) : Argument);
    Variable *P = B.variable(V->Name, Arguments.back()->Ty);
    P->Loc = V->Loc;
    P->Restrict = V->Restrict && !InMemory;
    P->ReadOnly = V->ReadOnly && !InMemory;
    P->ByAddress = InMemory || V->ByAddress;
    F->Parameters.push_back(P);
    With[V] =
        InMemory ? B.deref(B.cast(B.use(P), B.Types.pointer(V->Ty))) : B.use(P);
  }
  F->Body = copyBlock(B, Body, std::move(With));
  // An array of variable length has no type to point to; its elements do.
  rewrite(B, F->Body, [&](const Expr *E) {
    const Expr *Array = E->K == Op::Index ? E->operand(0) : nullptr;
    if (!Array || Array->K != Op::Deref || Array->Ty->Count != 0)
      return E;
    return B.deref(B.offset(B.cast(Array->operand(0), B.Types.pointer(E->Ty)),
                            E->operand(1)));
  });
  B.Loc = F->Loc;
  return B.call(F, Arguments);
}

void emitLanewise(Builder &B, const Twine &Name, Block Body,
                  const VariableSet &Addressed) {
  // What Body changes needs a place in memory, so it is given copies.
  VariableSet Changed = changedVariables(Body);
  Changed.set_subtract(declaredVariables(Body));
  Changed.remove_if([&](Variable *V) {
    return V->Ty->isAggregate() || Addressed.contains(V);
  });
  Substitution Copies;
  for (Variable *V : Changed)
    Copies[V] = B.hold(V->Name, B.use(V));
  substitute(B, Body, Copies);
  const Expr *Call = outline(B, Name, Body, freeVariables(Body), Addressed);
  Call->Callee->Lanewise = true;
  B.evaluate(Call);
  for (Variable *V : Changed)
    B.assign(B.use(V), Copies.at(V));
}

const Expr *outlineIteration(Builder &B, const Function &In, const Block &Body,
                             Variable *Index, const VariableSet &Addressed) {
  VariableSet Captured(from_range, ArrayRef(Index)), InMemory = Addressed;
  Captured.set_union(freeVariables(Body));
  InMemory.remove(Index);
  const Expr *Call =
      outline(B, In.Name + "_iteration", Body, Captured, InMemory);
  Function *F = Call->Callee;
  // A variable whose address is kept may have to vary, which the index cannot.
  Variable *Own = F->Parameters.front();
  if (addressedVariables(F->Body).contains(Own))
    F->Body = B.collect([&] {
      const Expr *Copy = B.addressOf(B.hold(Own->Name, B.use(Own)));
      rewrite(B, F->Body, [&](const Expr *E) {
        return E->K == Op::AddressOf && E->operand(0)->Var == Own ? Copy : E;
      });
      B.emit(std::move(F->Body));
    });
  expandExits(B, F->Body, [&](const Stmt &) { B.emit(Stmt::Return); });
  B.Loc = F->Loc;
  return Call;
}

void emitOutlined(Builder &B, const Twine &Name, Block Body,
                  const VariableSet &Addressed) {
  B.emit(takeSharedDeclarations(B, Body));
  B.evaluate(outline(B, Name, Body, freeVariables(Body), Addressed));
}

Block takeSharedDeclarations(Builder &B, Block &Body) {
  Block Shared;
  expand(B, Body, Stmt::Declare, [&](Stmt S) {
    if (S.Var->Shared)
      Shared.push_back(std::move(S));
    else
      B.emit(std::move(S));
  });
  return Shared;
}

void outlineMaps(Builder &B, Function &F) {
  VariableSet Addressed = addressedVariables(F.Body);
  updateEachStmt(F.Body, [&](Stmt &S) {
    if (S.K != Stmt::Map)
      return;
    B.Loc = S.Loc;
    Block Shared =
        groupSizeOf(S) > 1 ? takeSharedDeclarations(B, S.Bodies[0]) : Block();
    const Expr *Call = outlineIteration(B, F, S.Bodies[0], S.Var, Addressed);
    S.Bodies[0] = B.collect([&] {
      B.emit(std::move(Shared));
      B.evaluate(Call);
    });
  });
}

} // namespace offloadcc
