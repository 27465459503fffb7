#ifndef OFFLOADCC_ANALYSIS_CALLGRAPH_H
#define OFFLOADCC_ANALYSIS_CALLGRAPH_H

#include "offloadcc/IR/Diagnostics.h"
#include "offloadcc/IR/Reachable.h"
#include "llvm/ADT/MapVector.h"

namespace offloadcc {

using FunctionSet = llvm::DenseSet<const Function *>;

/// Those of the roots' functions that have a property, or call one that does.
FunctionSet functionsReaching(llvm::ArrayRef<Function *> Roots,
                              llvm::function_ref<bool(const Function &)> Has);
FunctionSet functionsReaching(llvm::ArrayRef<Function *> Roots, Stmt::Kind K);

/// A shortest way for F to call itself, starting with F. Empty if there is
/// none.
std::vector<Function *> cycleThrough(Function *F);
/// A function on each cycle that the roots reach.
std::vector<Function *> recursiveFunctions(llvm::ArrayRef<Function *> Roots);

/// A shortest chain of calls from a root to each function that it reaches.
class CallChains {
public:
  explicit CallChains(Function *Root);

  struct Call {
    Function *Caller;
    Location Loc;
  };
  /// In the order found, from the root on. The root has no caller.
  const llvm::MapVector<Function *, Call> &callers() const { return Callers; }
  /// Adds a note for each call on the way from F back to the root.
  void explain(Diagnostic &D, Function *F) const;

private:
  llvm::MapVector<Function *, Call> Callers;
};

} // namespace offloadcc

#endif
