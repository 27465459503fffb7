#include "offloadcc/Analysis/CallGraph.h"

using namespace llvm;

namespace offloadcc {

FunctionSet functionsReaching(ArrayRef<Function *> Roots,
                              function_ref<bool(const Function &)> Has) {
  DenseMap<const Function *, SmallVector<const Function *, 2>> Callers;
  std::vector<const Function *> Work;
  for (Function *F : reachableFunctions(Roots)) {
    forEachCall(F->Body, [&](Function *Callee, Location) {
      Callers[Callee].push_back(F);
    });
    if (Has(*F))
      Work.push_back(F);
  }
  FunctionSet Found;
  while (!Work.empty()) {
    const Function *F = Work.back();
    Work.pop_back();
    if (Found.insert(F).second)
      append_range(Work, Callers[F]);
  }
  return Found;
}

FunctionSet functionsReaching(ArrayRef<Function *> Roots, Stmt::Kind K) {
  return functionsReaching(
      Roots, [&](const Function &F) { return contains(F.Body, K); });
}

std::vector<Function *> cycleThrough(Function *F) {
  CallChains Chains(F);
  for (const auto &Each : Chains.callers()) {
    bool CallsBack = false;
    forEachCall(Each.first->Body,
                [&](Function *Callee, Location) { CallsBack |= Callee == F; });
    if (!CallsBack)
      continue;
    std::vector<Function *> Cycle;
    for (Function *At = Each.first; At; At = Chains.callers().lookup(At).Caller)
      Cycle.insert(Cycle.begin(), At);
    return Cycle;
  }
  return {};
}

std::vector<Function *> recursiveFunctions(ArrayRef<Function *> Roots) {
  // Callees come first, except for the call that closes a cycle.
  FunctionSet Earlier;
  SetVector<Function *> Found;
  for (Function *F : reachableFunctions(Roots)) {
    forEachCall(F->Body, [&](Function *Callee, Location) {
      if (!Earlier.contains(Callee))
        Found.insert(Callee);
    });
    Earlier.insert(F);
  }
  return {Found.begin(), Found.end()};
}

CallChains::CallChains(Function *Root) {
  Callers.insert({Root, {}});
  for (size_t I = 0; I < Callers.size(); ++I) {
    Function *Caller = std::next(Callers.begin(), static_cast<long>(I))->first;
    forEachCall(Caller->Body, [&](Function *Callee, Location Loc) {
      Callers.insert({Callee, {Caller, Loc}});
    });
  }
}

void CallChains::explain(Diagnostic &D, Function *F) const {
  auto MoveTo = [&](Location Loc) {
    std::tie(D.File, D.Line, D.Column) =
        std::tuple(Loc.File.str(), Loc.Line, Loc.Column);
  };
  // What goes wrong inside a library is reported at the user's call.
  if (F->InLibrary && D.Line != 0)
    D.note(Diag::InLibrary, {D.File, D.Line, D.Column});
  bool InLibrary = F->InLibrary;
  size_t Earlier = D.Notes.size();
  for (Call Step = Callers.lookup(F); Step.Caller;
       F = Step.Caller, Step = Callers.lookup(F)) {
    if (D.Line != 0 && !F->Description.empty())
      D.note(Diag::CalledHere, Step.Loc, F->Description, F->Variant);
    if (D.Line == 0 || InLibrary)
      MoveTo(Step.Loc);
    InLibrary &= Step.Caller->InLibrary || Step.Caller->Description.empty();
  }
  // As with templates in Clang, both ends of a long chain say enough.
  constexpr size_t AtEachEnd = 20;
  if (D.Notes.size() > Earlier + (2 * AtEachEnd) + 1) {
    auto From = D.Notes.begin() + Earlier + AtEachEnd,
         To = D.Notes.end() - AtEachEnd;
    *From = Diagnostic(Diag::CallsSkipped, {}, To - From);
    D.Notes.erase(From + 1, To);
  }
  if (F->Role != Function::Helper)
    D.note(Diag::InEntry, F->Loc, F->Description);
}

} // namespace offloadcc
