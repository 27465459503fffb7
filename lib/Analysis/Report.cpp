#include "offloadcc/Analysis/Report.h"

using namespace llvm;

namespace offloadcc {

/// Each is explained by a chain of calls, which may be long.
constexpr size_t MaxErrorsOfEntry = 100;

void Report::file(Module &M, ArrayRef<Function *> Roots,
                  const Findings &Found) {
  if (Found.empty())
    return;
  FunctionSet Told;
  for (Function *Root : Roots) {
    CallChains Chains(Root);
    for (const auto &Each : Chains.callers()) {
      bool First = Told.insert(Each.first).second;
      for (Diagnostic D : Found.lookup(Each.first)) {
        if (D.Id == Diag::OfferFails && Root->Optional) {
          Errors[Root->Symbol].push_back(D.Notes.front());
        } else if (D.Level == Severity::Error) {
          Diagnostics &List = Errors[Root->Symbol];
          if (List.size() >= MaxErrorsOfEntry)
            continue;
          bool MayHaveMacro =
              Each.first->InLibrary && !Each.first->External && D.Line != 0 &&
              (D.Id == Diag::TargetLacks || D.Id == Diag::Refused);
          Chains.explain(D, Each.first);
          if (MayHaveMacro)
            D.note(Diag::SeeLibraries, {D.File, D.Line, D.Column});
          // Of all that is wrong behind one call of a library, the deepest is
          // the cause.
          if (Each.first->InLibrary)
            erase_if(List, [&](const Diagnostic &Other) {
              return std::tie(Other.File, Other.Line, Other.Column) ==
                     std::tie(D.File, D.Line, D.Column);
            });
          List.push_back(std::move(D));
        } else if (First) {
          if (D.Id == Diag::OfferFails)
            D.Notes.clear();
          Others.push_back(std::move(D));
        }
      }
    }
  }
  erase_if(M.Roots,
           [&](Function *Root) { return Errors.contains(Root->Symbol); });
}

void Report::file(Module &M, const Findings &Found) {
  file(M, std::vector(M.Roots), Found);
}

void reportRefusals(Module &M, Report &Out) {
  Findings Found;
  for (const Function *F : reachableFunctions(M.Roots))
    forEachStmt(F->Body, [&](const Stmt &S) {
      if (S.K != Stmt::Refuse)
        return;
      Diagnostic &D = Found[F].emplace_back(Diag::Refused, S.Loc, S.Text);
      if (F->OnHost && !F->External && !F->InLibrary)
        D.note(Diag::OnlyOnCpu, S.Loc);
    });
  Out.file(M, Found);
}

} // namespace offloadcc
