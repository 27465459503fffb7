#include "offloadcc/Analysis/Layouts.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Compares types of two modules.
class Comparison {
public:
  bool same(const Type *A, const Type *B) {
    if (!Assumed.insert({A, B}).second)
      return true;
    if (A->K != B->K || A->Size != B->Size)
      return false;
    if (A->isPointer())
      return A->Element->Size == 0 || B->Element->Size == 0 ||
             same(A->Element, B->Element);
    if (A->isArray())
      return same(A->Element, B->Element);
    return llvm::equal(
        A->Fields, B->Fields, [&](const Field &InA, const Field &InB) {
          return InA.Name == InB.Name && InA.Offset == InB.Offset &&
                 same(InA.Ty, InB.Ty);
        });
  }

private:
  DenseSet<std::pair<const Type *, const Type *>> Assumed;
};

/// The records that a cast lays over memory, by name. A name that stands for
/// several is left out.
StringMap<const Type *> overlaidRecords(ArrayRef<Function *> Functions) {
  StringMap<const Type *> Found;
  for (const Function *F : Functions)
    forEachExpr(F->Body, [&](const Expr *E) {
      if (E->K != Op::Cast || !E->Ty->isPointer() ||
          !E->Ty->Element->isRecord())
        return;
      const Type *Record = E->Ty->Element;
      auto [It, New] = Found.try_emplace(Record->Name, Record);
      if (It->second != Record)
        It->second = nullptr;
    });
  return Found;
}

} // namespace

void checkLayouts(Module &Device, const Module &Host, StringRef Context,
                  Report &Out) {
  StringMap<const Function *> HostEntries;
  for (const Function *F : Host.Roots)
    HostEntries[F->Symbol] = F;
  std::vector<Function *> HostFunctions = reachableFunctions(Host.Roots);
  StringMap<const Global *> HostGlobals;
  for (const Global *G : reachableGlobals(HostFunctions))
    HostGlobals[G->Symbol] = G;
  StringMap<const Type *> HostRecords = overlaidRecords(HostFunctions);

  Findings Found;
  for (Function *Entry : Device.Roots) {
    auto Check = [&](const Type *A, const Type *B, Location Loc,
                     StringRef Name) {
      if (!A || !B || Comparison().same(A, B))
        return;
      while (A->Element)
        A = A->Element;
      Found[Entry].emplace_back(Diag::LayoutDiffers, Loc,
                                A->isRecord() ? StringRef(A->Name) : Name,
                                Context);
    };
    const Function *OnHost = HostEntries.lookup(Entry->Symbol);
    auto Passed = [](const Variable *P) {
      return P->ByAddress ? P->Ty->Element : P->Ty;
    };
    for (const Variable *P : Entry->Parameters)
      for (const Variable *Theirs : OnHost->Parameters)
        if (P->Argument == Theirs->Argument)
          Check(Passed(P), Passed(Theirs), P->Loc, P->Name);
    if (Entry->Exported &&
        OnHost->Parameters.size() != Entry->Parameters.size())
      Found[Entry].emplace_back(Diag::LayoutDiffers, Entry->Loc, Entry->Name,
                                Context);
    std::vector<Function *> Functions = reachableFunctions(Entry);
    for (const Global *G : reachableGlobals(Functions))
      if (const Global *Theirs = HostGlobals.lookup(G->Symbol);
          Theirs && !G->Constant)
        Check(G->Ty, Theirs->Ty, G->Loc, G->Name);
    for (const auto &Each : overlaidRecords(Functions))
      Check(Each.second, HostRecords.lookup(Each.first()), Entry->Loc,
            Each.first());
  }
  Out.file(Device, Found);
}

} // namespace offloadcc
