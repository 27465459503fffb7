// Optional entries, for which the host has code of its own.

#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// Why the host's own threads are the ones to run F.
static std::optional<Diagnostic> needOfHost(const Function &F) {
  std::optional<Diagnostic> Need;
  forEachStmt(F.Body, [&](const Stmt &S) {
    auto Note = [&](const Twine &Why) {
      if (!Need)
        Need.emplace(Diag::Refused, S.Loc, Why.str());
    };
    if (S.K == Stmt::Refuse && F.OnHost && !F.OnHost.Stops)
      Note(S.Text);
    if (S.K == Stmt::Directive)
      Note("it reaches a directive that needs a team of threads");
    for (const Expr *Operand : S.Operands)
      forEachExpr(Operand, [&](const Expr *E) {
        if (E->Is == Intrinsic::Foreign)
          Note("it calls '" + E->Name + "'");
        // A callee that the compiler has not foreseen would stop the run.
        if (E->K == Op::CallIndirect)
          Note("it makes an indirect call");
      });
  });
  return Need;
}

void checkOffers(Module &M, Report &Out) {
  std::vector<Function *> Optional;
  copy_if(M.Roots, std::back_inserter(Optional),
          [](const Function *Entry) { return Entry->Optional; });
  Findings Found;
  for (const Function *F : reachableFunctions(Optional))
    if (std::optional<Diagnostic> Need = needOfHost(*F))
      Found[F].push_back(std::move(*Need));
  Out.file(M, Optional, Found);
}

void declineOffers(Module &M) {
  Builder B(M);
  for (Function *Entry : M.Roots)
    if (Entry->Optional)
      Entry->Body = B.collect([&] {
        B.evaluate(B.intrinsic(Intrinsic::Decline, B.Types.voidType()));
      });
}

} // namespace offloadcc
