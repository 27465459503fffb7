#include "../Printer/Contents.h"
#include "../TargetPasses.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Constant memory serves a warp one address at a time. Up to this many
/// elements, that costs little even if every thread wants another.
constexpr uint64_t MostScatteredElements = 2;

/// Guesses which values differ between the threads of a warp. A wrong guess
/// costs only speed.
class VaryingValues {
public:
  explicit VaryingValues(ArrayRef<Function *> Functions) {
    for (const Function *F : Functions)
      Variables.insert_range(addressedVariables(F->Body));
    for (size_t Known = -1; Known != Variables.size() + Results.size();) {
      Known = Variables.size() + Results.size();
      for (const Function *F : Functions)
        spread(*F);
    }
  }

  bool isVarying(const Expr *Value) const {
    return anyExpr(Value, [&](const Expr *E) {
      return Variables.contains(E->Var) || Results.contains(E->Callee) ||
             E->has(IntrinsicInfo::OfThread) || E->has(IntrinsicInfo::Acts) ||
             (E->K == Op::Deref && E->operand(0)->Ty->isLocalPointer());
    });
  }

private:
  void spread(const Function &F) {
    forEachStmt(F.Body, [&](const Stmt &S) {
      if (none_of(S.Operands, [&](const Expr *E) { return isVarying(E); }))
        return;
      if (S.K == Stmt::Return)
        Results.insert(&F);
      else if (S.K == Stmt::Declare)
        Variables.insert(S.Var);
      else if (S.K == Stmt::Assign && holderOf(S.operand(0)))
        Variables.insert(holderOf(S.operand(0)));
    });
    forEachExpr(F.Body, [&](const Expr *E) {
      if (E->Callee)
        for (auto [P, Argument] : zip(E->Callee->Parameters, E->Operands))
          if (isVarying(Argument))
            Variables.insert(P);
    });
  }

  DenseSet<const Variable *> Variables;
  DenseSet<const Function *> Results;
};

/// Removes the tables whose address E takes, that it copies, or that it reads
/// at many indices in one warp. NVRTC 13 fails internally on some code in which
/// it folds a pointer into the middle of a `__constant__` table to a constant
/// expression.
void dropUnfitTables(const Expr *E, const VaryingValues &Varying,
                     DenseSet<const Global *> &Tables) {
  if (E->K == Op::AddressOf && E->operand(0)->isPlace())
    Tables.erase(E->operand(0)->root()->Object);
  if (!E->isPlace() || !E->root()->Object) {
    for (const Expr *Operand : E->Operands)
      dropUnfitTables(Operand, Varying, Tables);
    return;
  }
  uint64_t Choices = 1;
  for (const Expr *Part = E; !Part->Object; Part = Part->operand(0)) {
    if (Part->K != Op::Index)
      continue;
    dropUnfitTables(Part->operand(1), Varying, Tables);
    if (Varying.isVarying(Part->operand(1)))
      Choices *= Part->operand(0)->Ty->Count;
  }
  if (E->Ty->isAggregate() || Choices > MostScatteredElements)
    Tables.erase(E->root()->Object);
}

} // namespace

DenseSet<const Global *> tablesForConstantMemory(const Module &M) {
  std::vector<Function *> Functions = kernelCode(M);
  SetVector<Global *> Globals = reachableGlobals(Functions);
  if (Globals.empty())
    return {};
  DenseSet<const Global *> Tables(Globals.begin(), Globals.end());
  VaryingValues Varying(Functions);
  for (const Function *F : Functions)
    forEachStmt(F->Body, [&](const Stmt &S) {
      for (const Expr *Operand : S.Operands)
        dropUnfitTables(Operand, Varying, Tables);
    });
  for (const Global *G : Globals)
    if (G->Init)
      dropUnfitTables(G->Init, Varying, Tables);
  return Tables;
}

} // namespace offloadcc
