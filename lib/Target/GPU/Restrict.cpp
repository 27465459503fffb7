#include "../Printer/Contents.h"
#include "../TargetPasses.h"

using namespace llvm;

namespace offloadcc {

void dropUntraceableRestricts(Module &M) {
  // The functions in which a pointer becomes a host address.
  FunctionSet Exposing = functionsReaching(M.Roots, [](const Function &F) {
    return anyExpr(F.Body,
                   [](const Expr *E) { return E->Is == Intrinsic::ToHost; });
  });
  // Only the team of a row has barriers that take a size.
  FunctionSet InTeams = functionsReaching(M.Roots, [](const Function &F) {
    return anyExpr(F.Body, [](const Expr *E) {
      return E->Is == Intrinsic::Barrier && !E->Operands.empty();
    });
  });
  for (Function *Root : reachableFunctions(M.Roots))
    if ((Root->Role == Function::Host && Exposing.contains(Root)) ||
        (Root->Role == Function::Kernel && InTeams.contains(Root)))
      for (Function *F : reachableFunctions(Root))
        for (Variable *V : usedVariables(F->Body))
          V->Restrict = false;
}

/// If S is `T *p = offloadcc_at(arena, p_offset)`, that last variable.
static Variable *offsetBehind(const Stmt &S) {
  if (S.K != Stmt::Declare || S.Operands.empty() ||
      !S.Var->Ty->isPointerTo(Space::Outer))
    return nullptr;
  const Expr *Value = S.operand(0);
  while (Value->K == Op::Cast && Value->Ty->isPointerTo(Space::Outer))
    Value = Value->operand(0);
  return Value->Is == Intrinsic::At ? Value->operand(1)->Var : nullptr;
}

void passPointersDirectly(Module &M, TargetCode &Code) {
  for (Function *F : launchedKernels(M)) {
    MutableArrayRef<Variable *> AfterArena =
        MutableArrayRef(F->Parameters).drop_front();
    std::string Kinds(AfterArena.size(), 'v');
    Block Rest;
    for (Stmt &S : F->Body) {
      Variable **Offset = find(AfterArena, offsetBehind(S));
      if (Offset == AfterArena.end()) {
        Rest.push_back(std::move(S));
        continue;
      }
      *Offset = S.Var;
      Kinds[Offset - AfterArena.begin()] = 'p';
    }
    F->Body = std::move(Rest);
    if (StringRef(Kinds).contains('p')) {
      Code.Properties["parameters." + F->Symbol] = Kinds;
      // An earlier runtime would pass the offsets.
      Code.Version = 2;
    }
  }
}

} // namespace offloadcc
