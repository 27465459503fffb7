#include "offloadcc/Link/OpenEntries.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

static bool isExternal(const Function &F) { return F.External; }

static bool hasIndirectCall(const Function &F) {
  return anyExpr(F.Body,
                 [](const Expr *E) { return E->K == Op::CallIndirect; });
}

static void addRootsReaching(const Module &M, bool (*Has)(const Function &),
                             StringSet<> &Symbols) {
  FunctionSet Reaching = functionsReaching(M.Roots, Has);
  for (const Function *Entry : M.Roots)
    if (Reaching.contains(Entry))
      Symbols.insert(Entry->Symbol);
}

OpenEntries findOpenEntries(ArrayRef<const Module *> Readings) {
  OpenEntries Open;
  std::vector<Report> Reports(Readings.size());
  for (auto [Reading, Out] : zip(Readings, Reports)) {
    addRootsReaching(*Reading, hasIndirectCall, Open.Extensible);
    if (none_of(allFunctions(*Reading), [](auto *F) { return F->External; }))
      continue;
    // Only the callees that fit a call and can run on the device count.
    std::unique_ptr<Module> M = copyModule(*Reading);
    for (Function *F : allFunctions(*M))
      if (F->External)
        F->Body.erase(F->Body.begin());
    devirtualise(*M, Out);
    addRootsReaching(*M, isExternal, Open.Incomplete);
    erase_if(M->Roots, [&](const Function *Entry) {
      return !Open.Incomplete.contains(Entry->Symbol);
    });
    reportRefusals(*M, Out);
    checkSpaces(*M, Out);
  }
  if (Readings.empty())
    return Open;
  for (const Function *Entry : Readings.front()->Roots)
    if (all_of(Reports, [&](const Report &Out) {
          return Out.Errors.contains(Entry->Symbol);
        }))
      append_range(Open.Errors, Reports.front().Errors.lookup(Entry->Symbol));
  return Open;
}

} // namespace offloadcc
