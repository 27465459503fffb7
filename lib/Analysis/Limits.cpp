#include "offloadcc/Analysis/Limits.h"

using namespace llvm;

namespace offloadcc {

/// Passes recurse into callees, and must not run out of stack.
constexpr size_t MaxCallDepth = 10000;
/// The time that liveness takes grows with the square of the depth.
constexpr unsigned MaxLoopDepth = 256;
/// Passes visit each of them, and their number can double with each level.
constexpr uint64_t MaxMembers = 100000;

static const Stmt *tooDeepLoop(const Block &Body, unsigned Depth) {
  for (const Stmt &S : Body) {
    unsigned Inner = Depth + (S.K == Stmt::Loop || S.K == Stmt::Map);
    if (Inner > MaxLoopDepth)
      return &S;
    for (const Block &Each : S.Bodies)
      if (const Stmt *Found = tooDeepLoop(Each, Inner))
        return Found;
  }
  return nullptr;
}

namespace {

class MemberCounter {
public:
  /// The first type with too many, among T and all that it leads to. No type
  /// is looked at twice.
  const Type *excessIn(const Type *T) {
    for (Targets.insert(T); Next < Targets.size();)
      if (const Type *Each = Targets[Next++]; count(Each) > MaxMembers)
        return Each;
    return nullptr;
  }

private:
  /// The elements of an array count as one.
  uint64_t count(const Type *T) {
    if (T->isPointer())
      Targets.insert(T->Element);
    if (!T->isRecord())
      return T->isArray() ? count(T->Element) : 0;
    if (auto Known = Counts.find(T); Known != Counts.end())
      return Known->second;
    uint64_t Sum = 0;
    for (const Field &F : T->Fields)
      Sum = std::min(Sum + 1 + count(F.Ty), MaxMembers + 1);
    return Counts[T] = Sum;
  }

  DenseMap<const Type *, uint64_t> Counts;
  SetVector<const Type *> Targets;
  size_t Next = 0;
};

} // namespace

static std::optional<Diagnostic> excessOfMembers(const Function &F,
                                                 MemberCounter &Counter) {
  const Type *Found = nullptr;
  Location At = F.Loc;
  auto Exceeds = [&](const Type *T) { return (Found = Counter.excessIn(T)); };
  if (none_of(F.Parameters, [&](const Variable *P) { return Exceeds(P->Ty); }))
    anyStmt(F.Body, [&](const Stmt &S) {
      At = S.Loc;
      return (S.Var && Exceeds(S.Var->Ty)) ||
             any_of(S.Operands, [&](const Expr *Operand) {
               return anyExpr(Operand,
                              [&](const Expr *E) { return Exceeds(E->Ty); });
             });
    });
  if (!Found)
    return std::nullopt;
  while (Found->isArray())
    Found = Found->Element;
  return Diagnostic(Diag::TooManyMembers, At, Found->Name, MaxMembers);
}

void checkLimits(Module &M, Report &Out) {
  Findings Found;
  DenseMap<const Function *, size_t> Depths;
  MemberCounter Counter;
  for (const Function *F : reachableFunctions(M.Roots)) {
    size_t Depth = 0;
    forEachCall(F->Body, [&](Function *Callee, Location) {
      Depth = std::max(Depth, Depths.lookup(Callee) + 1);
    });
    Depths[F] = Depth;
    if (const Stmt *Loop = tooDeepLoop(F->Body, 0))
      Found[F].emplace_back(Diag::LoopsTooDeep, Loop->Loc, MaxLoopDepth);
    if (std::optional<Diagnostic> D = excessOfMembers(*F, Counter)) {
      Found[F].push_back(std::move(*D));
      // Other entries may reach the type too.
      Counter = MemberCounter();
    }
  }
  for (const Function *Root : M.Roots)
    if (Depths.lookup(Root) > MaxCallDepth)
      Found[Root].emplace_back(Diag::CallsTooDeep, Root->Loc, MaxCallDepth);
  Out.file(M, Found);
}

} // namespace offloadcc
