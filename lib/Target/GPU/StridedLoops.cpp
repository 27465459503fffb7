#include "../Printer/Contents.h"
#include "../TargetPasses.h"
#include "offloadcc/Analysis/CountedLoop.h"

using namespace llvm;

namespace offloadcc {

/// `for (i = thread; i < count; i += threads)`, in a scope of its own.
static bool isStridedLoop(const Stmt &S) {
  if (S.K != Stmt::Scope || S.Bodies[0].size() != 2)
    return false;
  std::optional<CountedLoop> Counted = asCountedLoop(S.Bodies[0][1]);
  return Counted && Counted->stride()->Is == Intrinsic::Threads;
}

void addKernelsWithoutStride(Module &M, TargetCode &Code) {
  Builder B(M);
  for (const Function *F : launchedKernels(M)) {
    // The pool has room for only so many threads.
    if (none_of(F->Body, isStridedLoop) || usesHeap(F->Body))
      continue;
    Function *Twin = copyFunction(B, *F);
    Twin->Symbol = F->Symbol + "_once";
    Twin->Variant += ", with a thread for each iteration";
    // The body is an outlined iteration, so it has no `break` or `continue`.
    Stmt &Loop = find_if(Twin->Body, isStridedLoop)->Bodies[0][1];
    Loop.K = Stmt::If;
    Loop.Bodies[1].clear();
    M.Roots.push_back(Twin);
    Code.Properties["once." + F->Symbol] = Twin->Symbol;
  }
}

/// Visits each `i = thread; if (i < count)`.
static void forEachGuard(Module &M, function_ref<void(Stmt &, Stmt &)> Visit) {
  for (Function *Twin : launchedKernels(M))
    updateEachStmt(Twin->Body, [&](Stmt &S) {
      if (S.K != Stmt::Scope || S.Bodies[0].size() != 2)
        return;
      Stmt &Index = S.Bodies[0][0], &Guard = S.Bodies[0][1];
      if (Index.K == Stmt::Declare && !Index.Operands.empty() &&
          Index.operand(0)->Is == Intrinsic::Thread && Guard.K == Stmt::If &&
          Guard.operand(0)->K == Op::Lt &&
          Guard.operand(0)->operand(0)->Var == Index.Var)
        Visit(Index, Guard);
    });
}

void guardWholeGroups(Module &M) {
  Builder B(M);
  forEachGuard(M, [&](Stmt &, Stmt &Guard) {
    Guard.Operands = {B.intrinsic(Intrinsic::ThreadIsBelow, B.Types.boolType(),
                                  Guard.operand(0)->Operands)};
  });
}

void narrowThreads(Module &M) {
  Builder B(M);
  forEachGuard(M, [&](Stmt &Index, Stmt &) {
    Index.Operands = {B.binary(Op::And, Index.operand(0), B.i64(INT32_MAX))};
  });
}

void keepStridesRolled(Module &M) {
  for (Function *F : reachableFunctions(M.Roots))
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (isStridedLoop(S)) {
        S.K = Stmt::Directive;
        S.Text = "unroll 1";
      }
    });
}

} // namespace offloadcc
