#include "Kernels.h"
#include "../Maps/Iterations.h"

using namespace llvm;

namespace offloadcc {

const Expr *arena(Builder &B) {
  return B.intrinsicValue(Intrinsic::Arena,
                          B.Types.pointer(B.Types.byte(), Space::Outer));
}

const Expr *arenaCall(Builder &B, Intrinsic Id, const Type *Result,
                      Builder::Exprs Arguments) {
  return B.intrinsic(Id, Result, withFirst(arena(B), Arguments));
}

void emitLaunchedMap(Builder &B, const Stmt &Map, const Expr *Count) {
  Variable *Index = B.variable(Map.Var->Name, B.Types.i64());
  Block Body =
      copyBlock(B, Map.Bodies[0],
                Substitution{{Map.Var, B.cast(B.use(Index), Map.Var->Ty)}});
  B.emit({.K = Stmt::Map,
          .Runs = Map.Runs,
          .Loc = Map.Loc,
          .Var = Index,
          .Operands = withFirst(Count, ArrayRef(Map.Operands).drop_front()),
          .Bodies = {std::move(Body)},
          .Text = Map.Text});
}

Function *makeKernel(Builder &B, const Function &Entry, const Block &Body,
                     ArrayRef<Variable *> Given, bool Exported) {
  Function *Kernel = B.function(Entry.Name, B.Types.voidType());
  Kernel->Role = Function::Kernel;
  Kernel->Description = Entry.Description;
  Kernel->Exported = Exported;
  Kernel->Body = B.collect([&] {
    Substitution With;
    for (Variable *V : Given) {
      Variable *Own = B.M.addVariable(*V), *P = Own;
      With[V] = B.use(Own);
      if (V->Ty->isBool()) {
        P = B.variable(V->Name + "_byte", B.Types.byte());
        B.declare(Own, B.cast(B.use(P), V->Ty));
      } else if (V->Ty->isPointer() && !Exported) {
        P = B.variable(V->Name + "_offset", B.Types.u64());
        Own->ReadOnly = false;
        B.declare(Own,
                  B.cast(arenaCall(B, Intrinsic::At,
                                   B.Types.pointer(B.Types.byte()), B.use(P)),
                         V->Ty));
      }
      Kernel->Parameters.push_back(P);
    }
    // OpenCL wants a group's memory declared at the kernel's outermost level.
    Block Rest = copyBlock(B, Body, std::move(With));
    B.emit(takeSharedDeclarations(B, Rest));
    B.emit(std::move(Rest));
  });
  return Kernel;
}

} // namespace offloadcc
