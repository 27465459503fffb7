#include "../Abstractions/Abstractions.h"
#include "Widener.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

Function *Widener::function(const Function *Shaped, bool Masked) {
  Function *&Known = Functions[{Shaped, Masked}];
  if (Known)
    return Known;
  Function *F = Known = declareFunction(*Shaped, Masked);
  State Own;
  define(*F, *Shaped, Masked, Own);
  return F;
}

Function *Widener::declareFunction(const Function &Shaped, bool Masked) {
  SaveAndRestore At(B.Loc, Shaped.Loc);
  Function *F =
      B.function(Shaped.Name + "_x" + Twine(Lanes) + (Masked ? "_masked" : ""),
                 type(Shaped.Result));
  F->Description = Shaped.Description;
  return F;
}

void Widener::define(Function &F, const Function &Shaped, bool Masked,
                     State &Own) {
  SaveAndRestore At(B.Loc, Shaped.Loc);
  Neighbours Near(B, Facts, Shaped);
  Own.Near = &Near;
  Ranges Values(Shaped);
  Own.Values = &Values;
  Own.Addressed = addressedVariables(Shaped.Body);
  forEachStmt(Shaped.Body, [&](const Stmt &S) {
    if (S.K == Stmt::Assign && S.operand(0)->Var)
      Own.Assignments[S.operand(0)->Var].push_back(&S);
  });
  SaveAndRestore Inside(Now, &Own);
  F.Body = B.collect([&] {
    Own.Frames.push_back({Frame::Function, nullptr});
    for (Variable *P : Shaped.Parameters) {
      Variable *Wide = B.variable(P->Name, type(P->Ty));
      Wide->Restrict = P->Restrict && Wide->Ty->isPointer();
      Wide->ReadOnly = P->ReadOnly && Wide->Ty->isPointer();
      F.Parameters.push_back(Own.Variables[P] = Wide);
      if (!P->Ty->isAggregate() && !P->Ty->Lanes.isUniform())
        F.Variant += (F.Variant.empty() ? " with " : ", ") + P->Name + ": " +
                     shapeName(P->Ty->Lanes.K).str();
      if (Facts.Spilled.contains(P)) {
        Variable *Given = B.variable(P->Name, P->Ty);
        Own.Variables[Given] = Wide;
        spill(P);
        store(B.use(P), B.use(Given), /*Masked=*/false);
      }
    }
    bool ReturnsEarly = losesLanes(Shaped.Body);
    if (Masked)
      F.Parameters.push_back(B.variable("active", MaskType));
    Own.Frames[0].Mask = Masked         ? B.use(F.Parameters.back())
                         : ReturnsEarly ? newMask("active", nullptr)
                                        : nullptr;
    if (ReturnsEarly && !F.Result->isVoid())
      Own.Result = held(B.make(Op::Zero, Shaped.Result));
    B.emit(block(Shaped.Body));
    if (Own.Result)
      B.emit(Stmt::Return, value(Own.Result));
  });
  removeDeadVariables(B, F);
}

} // namespace offloadcc
