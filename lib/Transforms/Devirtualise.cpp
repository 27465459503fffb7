#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// Pointers of any type pass for one another, as they do in practice.
static bool fits(const Type *A, const Type *B) {
  return A == B || (A->isPointer() && B->isPointer());
}

static bool fits(const Function &Callee, const Expr *Call) {
  return fits(Callee.Result, Call->Ty) &&
         llvm::equal(Callee.Parameters, drop_begin(Call->Operands),
                     [](const Variable *P, const Expr *A) {
                       return fits(P->Ty, A->Ty);
                     });
}

static Function *dispatcher(Builder &B, const Expr *Call,
                            ArrayRef<Global *> Callees) {
  Function *F = B.function("call_indirectly", Call->Ty);
  for (const Expr *Operand : Call->Operands)
    F->Parameters.push_back(
        B.variable(F->Parameters.empty() ? "callee" : "argument", Operand->Ty));
  auto Return = [&](const Expr *Result) {
    if (F->Result->isVoid())
      B.evaluate(Result);
    B.emit(Stmt::Return,
           F->Result->isVoid() ? Builder::Exprs() : B.cast(Result, F->Result));
  };
  F->Body = B.collect([&] {
    for (Global *G : Callees) {
      SmallVector<const Expr *> Arguments;
      for (auto [Given, P] :
           zip(drop_begin(F->Parameters), G->Code->Parameters))
        Arguments.push_back(B.cast(B.use(Given), P->Ty));
      const Expr *Address = B.cast(B.addressOf(B.use(G)), F->Parameters[0]->Ty);
      B.emitIf(B.binary(Op::Eq, B.use(F->Parameters[0]), Address),
               B.collect([&] { Return(B.call(G->Code, Arguments)); }));
    }
    B.emitText(Stmt::Fail, B.Loc.str() + ": this call leads to a function that "
                                         "is not known on the device");
    Return(B.zero(F->Result));
  });
  return F;
}

void devirtualise(Module &M, Report &Out) {
  std::vector<Function *> Candidates;
  for (Global *G : M.AddressTaken)
    if (G->Code)
      Candidates.push_back(G->Code);
  FunctionSet Refused = functionsReaching(Candidates, Stmt::Refuse);
  append_range(Candidates, M.Roots);

  Builder B(M);
  Findings Found;
  for (Function *F : reachableFunctions(Candidates))
    rewrite(B, F->Body, [&](const Expr *E) {
      if (E->K != Op::CallIndirect)
        return E;
      B.Loc = E->Loc;
      SmallVector<Global *> Callees;
      for (Global *G : M.AddressTaken) {
        if (!G->Code || !fits(*G->Code, E))
          continue;
        if (Refused.contains(G->Code))
          Found[F].emplace_back(Diag::CalleeLeftOut, E->Loc,
                                G->Code->Description);
        else
          Callees.push_back(G);
      }
      return B.call(dispatcher(B, E, Callees), E->Operands);
    });
  M.AddressTaken.clear();
  Out.file(M, Found);
}

} // namespace offloadcc
