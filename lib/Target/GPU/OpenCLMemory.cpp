#include "../Printer/Contents.h"
#include "../TargetPasses.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace offloadcc {

void joinConstantTables(Module &M) {
  constexpr size_t MostTables = 8;
  std::vector<Function *> Functions = kernelCode(M);
  SetVector<Global *> Tables = reachableGlobals(Functions);
  if (Tables.size() <= MostTables)
    return;
  std::vector<Field> Fields;
  SmallVector<const Expr *> Values;
  DenseMap<const Global *, size_t> Members;
  for (const Global *G : Tables) {
    assert(G->Init && "kernels reach the host's globals through the arena");
    Members[G] = Values.size();
    Fields.push_back({G->Name, G->Ty, 0});
    Values.push_back(G->Init);
  }
  Builder B(M);
  const Type *Ty = M.Types.naturalRecord("constant_tables", std::move(Fields));
  Global *All = M.addGlobal({.Name = "tables", .Ty = Ty, .Constant = true});
  auto AsField = [&](const Expr *E) {
    return E->Object ? B.field(B.use(All), Members.at(E->Object)) : E;
  };
  All->Init = rewrite(B, B.aggregate(Ty, Values), AsField);
  for (Function *F : Functions)
    rewrite(B, F->Body, AsField);
}

void recordPrivateMemory(const Module &M, TargetCode &Code) {
  constexpr uint64_t HarmlessBytes = 1024;
  // Callees come first. A driver may inline each call.
  DenseMap<const Function *, uint64_t> Sizes;
  for (const Function *F : kernelCode(M)) {
    uint64_t Bytes = 0;
    VariableSet Own = declaredVariables(F->Body);
    Own.insert_range(F->Parameters);
    for (const Variable *V : Own)
      if (V->Ty->isAggregate() && !V->Shared)
        Bytes = SaturatingAdd(Bytes, V->Ty->Size);
    forEachCall(F->Body, [&](Function *Callee, Location) {
      Bytes = SaturatingAdd(Bytes, Sizes.lookup(Callee));
    });
    Sizes[F] = Bytes;
    if (anyExpr(F->Body,
                [](const Expr *E) { return E->Is == Intrinsic::StackSize; }))
      Code.Properties["recursive"] = Code.Properties["stack." + F->Symbol] =
          "1";
    if (F->Role == Function::Kernel && !F->Exported && Bytes > HarmlessBytes)
      Code.Properties["private." + F->Symbol] = std::to_string(Bytes);
  }
}

} // namespace offloadcc
