// A library's function that fails, as `at()` does, names the line of the user's
// call and not one in a header. Each such call gets its own copy of the
// functions on the way to the failure.

#include "CodeSize.h"
#include "offloadcc/Analysis/CallGraph.h"
#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// In expression nodes. A callee of the first size would be inlined anyway. The
/// second bounds all the copies of a larger one.
constexpr size_t SmallCallee = 150, MaxCopied = 4000;

class FailureLocator {
public:
  explicit FailureLocator(Module &M) : B(M), All(reachableFunctions(M.Roots)) {
    FunctionSet Stopping = functionsReaching(All, [](const Function &F) {
      return F.InLibrary && !F.OnHost && contains(F.Body, Stmt::Fail);
    });
    for (Function *F : All)
      if (F->InLibrary && Stopping.contains(F))
        Failing.insert(F);
  }

  void run() {
    erase_if(All, [](const Function *F) { return F->InLibrary; });
    DenseMap<Function *, size_t> Calls;
    for (const Function *F : All)
      forEachCall(F->Body, [&](Function *Callee, Location) {
        if (Failing.contains(Callee))
          ++Calls[Callee];
      });
    DenseSet<const Function *> Chosen;
    for (auto [Callee, Count] : Calls)
      if (size_t Size = sizeOfCopy(Callee);
          Size <= SmallCallee || Size * Count <= MaxCopied)
        Chosen.insert(Callee);
    if (Chosen.empty())
      return;
    for (Function *F : All)
      rewrite(B, F->Body, [&](const Expr *E) {
        if (!Chosen.contains(E->Callee) || !E->Loc)
          return E;
        Copies.clear();
        return relocated(E, E->Loc);
      });
  }

private:
  size_t sizeOfCopy(Function *Callee) const {
    size_t Size = 0;
    for (Function *F : reachableFunctions(Callee))
      Size += Failing.contains(F) ? sizeOf(F->Body) : 0;
    return Size;
  }

  const Expr *relocated(const Expr *E, Location To) {
    if (!Failing.contains(E->Callee))
      return E;
    Expr Call = *E;
    Call.Callee = copy(E->Callee, To);
    return B.M.addExpr(std::move(Call));
  }

  Function *copy(Function *F, Location To) {
    if (Function *Known = Copies.lookup(F))
      return Known;
    Function *Copy = Copies[F] = copyFunction(B, *F);
    updateEachStmt(Copy->Body, [&](Stmt &S) {
      if (S.K != Stmt::Fail && S.K != Stmt::Print)
        return;
      auto Start = [&](Location Loc) {
        return (S.K == Stmt::Fail ? Loc.str() : formatOf(Loc.str())) + ": ";
      };
      if (size_t At = S.Text.find(Start(S.Loc)); At != std::string::npos)
        S.Text.replace(At, Start(S.Loc).size(), Start(To));
    });
    rewrite(B, Copy->Body, [&](const Expr *E) { return relocated(E, To); });
    return Copy;
  }

  Builder B;
  std::vector<Function *> All;
  /// The library's functions that lead to a failure in a library.
  FunctionSet Failing;
  DenseMap<const Function *, Function *> Copies;
};

} // namespace

void locateFailures(Module &M) { FailureLocator(M).run(); }

} // namespace offloadcc
