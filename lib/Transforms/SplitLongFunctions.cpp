// The C compiler's time grows with the square of the loops in one function, so
// long runs of them move to functions of their own.

#include "Maps/Iterations.h"
#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/IR/Declarations.h"
#include "offloadcc/IR/Reachable.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

constexpr size_t MaxLoopsInFunction = 128, LoopsInPart = 16;

/// Those with constant bounds do not count: a call would keep the C compiler
/// from turning their arrays into registers.
static size_t loopsIn(Statements Body) {
  size_t Count = 0;
  forEachStmt(Body, [&](const Stmt &S) {
    if (S.K != Stmt::Loop)
      return;
    std::optional<CountedLoop> Counted = asCountedLoop(S);
    Count += !Counted || !Counted->bound()->isLiteral();
  });
  return Count;
}

static bool isOpenMP(const Stmt &S) {
  return S.K == Stmt::Directive && StringRef(S.Text).starts_with("omp");
}

static bool canMove(const Stmt &S) {
  return S.K != Stmt::Case && S.K != Stmt::DeclareArray && !anyExit(S) &&
         !(S.Var && S.Var->Ty->isAggregate() && !S.Operands.empty()) &&
         !anyStmt(S, isOpenMP) &&
         !anyExpr(S, [](const Expr *E) { return E->Is == Intrinsic::Alloca; });
}

/// C forbids passing a scalar that has no value, even to a part that ignores
/// it.
static void initialise(Builder &B, Block &Body) {
  updateEachStmt(Body, [&](Stmt &S) {
    if (S.K == Stmt::Declare && S.Operands.empty() && !S.Var->Ty->isAggregate())
      S.Operands = {B.zero(S.Var->Ty)};
  });
}

namespace {

class FunctionSplitter {
public:
  FunctionSplitter(Builder &B, Function &F)
      : B(B), Name(F.Name + "_part"), Addressed(addressedVariables(F.Body)) {}

  void split(Block &Body) {
    DenseMap<const Variable *, size_t> LastUse;
    for (auto [I, S] : enumerate(Body))
      for (const Variable *V : usedVariables(S))
        LastUse[V] = I;
    Body = B.collect([&] {
      Block Run;
      size_t Loops = 0;
      for (auto [I, S] : enumerate(Body)) {
        if (!isOpenMP(S) && loopsIn(S) > LoopsInPart)
          for (Block &Inner : S.Bodies)
            splitInside(S, Inner);
        bool Moves = canMove(S);
        Loops += loopsIn(S);
        Run.push_back(std::move(S));
        if (Moves && Loops < LoopsInPart)
          continue;
        if (Moves)
          emitPart(std::move(Run), [&](Variable *V) {
            return LastUse.lookup(V) > I || Addressed.contains(V);
          });
        else
          B.emit(std::move(Run));
        Run = {};
        Loops = 0;
      }
      B.emit(std::move(Run));
    });
  }

private:
  /// A pragma must stay next to its loop.
  void splitInside(const Stmt &S, Block &Inner) {
    if (S.K != Stmt::Directive)
      return split(Inner);
    for (Stmt &Loop : Inner)
      for (Block &Each : Loop.Bodies)
        split(Each);
  }

  void emitPart(Block Run, function_ref<bool(Variable *)> Outlives) {
    B.Loc = Run.front().Loc;
    Block Declarations =
        B.collect([&] { hoistDeclarations(B, Run, Outlives); });
    initialise(B, Declarations);
    B.emit(std::move(Declarations));
    Block Call =
        B.collect([&] { emitLanewise(B, Name, std::move(Run), Addressed); });
    for (const Stmt &S : Call)
      if (S.K == Stmt::Evaluate)
        keepApart(S.operand(0));
    B.emit(std::move(Call));
  }

  /// Only the variables that no other pointer leads to are `restrict`.
  void keepApart(const Expr *Call) {
    Function &Part = *Call->Callee;
    Part.Lanewise = Part.AlwaysInline = false;
    Part.NeverInline = true;
    for (auto [P, Argument] : zip(Part.Parameters, Call->Operands))
      P->Restrict = Argument->K == Op::AddressOf &&
                    !Addressed.contains(holderOf(Argument->operand(0)));
  }

  Builder &B;
  std::string Name;
  VariableSet Addressed;
};

} // namespace

void splitLongFunctions(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    if (loopsIn(F->Body) > MaxLoopsInFunction &&
        !contains(F->Body, Stmt::Label)) {
      initialise(B, F->Body);
      FunctionSplitter(B, *F).split(F->Body);
    }
}

} // namespace offloadcc
