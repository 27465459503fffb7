// Which part of an entry the host can run without touching device data.

#ifndef OFFLOADCC_LIB_TRANSFORMS_LAUNCHES_HOSTPART_H
#define OFFLOADCC_LIB_TRANSFORMS_LAUNCHES_HOSTPART_H

#include "offloadcc/IR/Walk.h"

namespace offloadcc {

inline bool asksRuntime(const Stmt &S) {
  return !S.Operands.empty() && S.operand(0)->has(IntrinsicInfo::OfRuntime);
}

inline bool needsHost(const Stmt &S) {
  return S.K == Stmt::Map || asksRuntime(S);
}

/// The statements of an entry that hold what needs the host, or a label that is
/// jumped to from outside them, are its skeleton, which the host runs. The
/// others hang on it as leaves, and each runs on the host if it can and else on
/// one thread. A variable of the skeleton belongs to the host if only the host
/// writes it. The host holds a pointer as an offset into the arena.
class HostPart {
public:
  explicit HostPart(const Function &F);

  bool isSkeleton(const Stmt &S) const { return Skeleton.contains(&S); }
  bool canRun(const Stmt &Leaf) const;
  bool canCompute(const Expr *E) const;
  /// The variables of the skeleton that must lie in device memory.
  const VariableSet &frame() const { return Frame; }

private:
  void scan(const Block &Body);
  bool canLocate(const Expr *Place) const;

  llvm::StringMap<unsigned> Gotos;
  llvm::DenseSet<const Stmt *> Skeleton;
  std::vector<const Stmt *> Leaves;
  VariableSet Variables, Frame, Addressed;
};

} // namespace offloadcc

#endif
