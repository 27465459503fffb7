#include "offloadcc/Link/OpenEntries.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

static bool isExternal(const Function &F) { return F.External; }

static bool leadsOutOfFile(const Function &F) {
  return F.External || anyExpr(F.Body, [](const Expr *E) {
           return E->K == Op::CallIndirect;
         });
}

static void addRootsReaching(const Module &M, bool (*Has)(const Function &),
                             StringSet<> &Symbols) {
  FunctionSet Reaching = functionsReaching(M.Roots, Has);
  for (const Function *Entry : M.Roots)
    if (Reaching.contains(Entry))
      Symbols.insert(Entry->Symbol);
}

/// The entries that can be built from their file alone in some reading. `Needy`
/// gets those that call other files in some reading.
static StringSet<> findSelfContained(ArrayRef<const Module *> Readings,
                                     StringSet<> &Needy) {
  StringSet<> Found;
  for (const Module *Reading : Readings) {
    std::unique_ptr<Module> M = copyModule(*Reading);
    Report Out;
    callHost(*M);
    devirtualise(*M, Out);
    // An optional entry declines until the link has built it.
    erase_if(M->Roots, [](const Function *Entry) { return Entry->Optional; });
    addRootsReaching(*M, isExternal, Needy);
    // This takes out the entries that fail.
    reportRefusals(*M, Out);
    for (const Function *Entry : M->Roots)
      Found.insert(Entry->Symbol);
  }
  return Found;
}

OpenEntries findOpenEntries(ArrayRef<const Module *> Readings, bool NeedsAll) {
  OpenEntries Open;
  for (const Module *Reading : Readings)
    addRootsReaching(*Reading, leadsOutOfFile, Open.Extensible);
  if (none_of(Readings, [](const Module *Reading) {
        return any_of(allFunctions(*Reading),
                      [](const Function *F) { return F->External; });
      }))
    return Open;
  StringSet<> SelfContained = findSelfContained(Readings, Open.Incomplete);
  if (!NeedsAll)
    for (StringRef Entry : SelfContained.keys())
      Open.Incomplete.erase(Entry);

  std::vector<Report> Reports(Readings.size());
  for (auto [Reading, Out] : zip(Readings, Reports)) {
    std::unique_ptr<Module> M = copyModule(*Reading);
    erase_if(M->Roots, [&](const Function *Entry) {
      return !Open.Incomplete.contains(Entry->Symbol);
    });
    for (Function *F : allFunctions(*M))
      if (F->External)
        F->Body.erase(F->Body.begin());
    callHost(*M);
    devirtualise(*M, Out);
    reportRefusals(*M, Out);
    checkSpaces(*M, Out);
  }
  for (const Function *Entry : Readings.front()->Roots)
    if (all_of(Reports, [&](const Report &Out) {
          return Out.Errors.contains(Entry->Symbol);
        }))
      append_range(Open.Errors, Reports.front().Errors.lookup(Entry->Symbol));
  return Open;
}

void removeCalleesOfOtherFiles(Module &M) {
  FunctionSet Needy = functionsReaching(allFunctions(M), isExternal);
  erase_if(M.Callees, [&](const IndirectCallee &Callee) {
    return Needy.contains(Callee.Code) &&
           none_of(M.Roots, [&](const Function *Entry) {
             return Entry->Domain && is_contained(*Entry->Domain, Callee.Name);
           });
  });
}

} // namespace offloadcc
