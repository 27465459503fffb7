#include "LoopWork.h"
#include "../Abstractions/Abstractions.h"
#include "Nests.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr int64_t UnknownPasses = 16;
/// In expression nodes: a call of a function like `exp`, the test and the step
/// of a loop, and the largest value that is put in a variable's place.
constexpr int64_t MathWork = 60, PassWork = 4;
constexpr size_t MaxNotedValue = 200;

class WorkCounter {
public:
  WorkCounter(Builder &B, VariableSet Changing)
      : B(B), Changing(std::move(Changing)), Word(B.Types.u64()) {}

  /// `IsSure` says that the first pass of the outermost loop gets here.
  const Expr *block(const Block &Body, Substitution Known, bool IsSure) {
    int64_t Own = 0;
    const Expr *Inner = nullptr;
    auto Add = [&](const Expr *Work) {
      if (Work->asInt())
        Own = static_cast<int64_t>(
            std::min<uint64_t>(Own + *Work->asInt(), INT32_MAX));
      else
        Inner = Inner ? B.binary(Op::Add, Inner, Work) : Work;
    };
    for (const Stmt &S : Body) {
      for (const Expr *Operand : S.Operands)
        forEachExpr(Operand, [&](const Expr *E) { Own += node(E); });
      if (noteValue(B, S, Known))
        continue;
      const Expr *Times =
          S.K == Stmt::Loop ? passes(S, Known, IsSure) : nullptr;
      for (Variable *V : assignedVariables(S))
        Known.erase(V);
      if (Times)
        Add(fold(B, B.binary(Op::Mul, Times, pass(S, Known, false))));
      else
        for (const Block &Branch : S.Bodies)
          Add(block(Branch, Known, IsSure && S.K == Stmt::Scope));
      IsSure &= !anyExit(S);
    }
    const Expr *Fixed = B.integer(Word, Own);
    return Inner ? B.binary(Op::Add, Inner, Fixed) : Fixed;
  }

  const Expr *pass(const Stmt &Loop, Substitution Known, bool IsSure) {
    return fold(B, B.binary(Op::Add,
                            block(Loop.Bodies[0], std::move(Known), IsSure),
                            B.integer(Word, PassWork)));
  }

private:
  int64_t node(const Expr *E) {
    if (E->K == Op::Math && !(flagsOf(E->Math) & Elementwise))
      return MathWork;
    if (!E->Callee)
      return E->K != Op::Field;
    if (!Callees.contains(E->Callee)) {
      SaveAndRestore Called(InCallee, true);
      int64_t Work =
          *block(E->Callee->Body, Substitution(), /*IsSure=*/false)->asInt();
      Callees[E->Callee] = Work;
    }
    return Callees.at(E->Callee);
  }

  const Expr *passes(const Stmt &S, const Substitution &Known, bool IsSure) {
    if (std::optional<SteppedLoop> Loop = asSteppedLoop(S)) {
      const Expr *Count = countOfPasses(
          B, *Loop, withValues(B, B.use(Loop->Counters[0].Var), Known),
          withValues(B, Loop->Bound, Known));
      if (Count->asInt())
        return B.integer(Word,
                         std::clamp<int64_t>(*Count->asInt(), 0, INT32_MAX));
      if (!InCallee && canComputeEarly(Count, IsSure) &&
          !anyExpr(Count,
                   [&](const Expr *E) { return Changing.contains(E->Var); }))
        return B.cast(Count, Word);
    }
    return B.integer(Word, UnknownPasses);
  }

  Builder &B;
  VariableSet Changing;
  const Type *Word;
  /// The work of a callee is a constant.
  bool InCallee = false;
  DenseMap<const Function *, int64_t> Callees;
};

} // namespace

const Expr *withValues(Builder &B, const Expr *E, const Substitution &Values) {
  return rewrite(B, E, [&](const Expr *Node) {
    return Node->Var ? Values.lookup_or(Node->Var, Node) : fold(B, Node);
  });
}

bool noteValue(Builder &B, const Stmt &S, Substitution &Values) {
  Variable *V = S.K == Stmt::Declare  ? S.Var
                : S.K == Stmt::Assign ? S.operand(0)->Var
                                      : nullptr;
  if (!V || V->Ty->isAggregate() || V->Volatile ||
      any_of(S.Operands, hasEffects))
    return false;
  if (S.Operands.empty())
    return true;
  if (anyExpr(S.Operands.back(), [&](const Expr *E) {
        return E->K == Op::AddressOf &&
               Values.contains(holderOf(E->operand(0)));
      }))
    return false;
  const Expr *Value = withValues(B, S.Operands.back(), Values);
  if (sizeOf(Stmt{.Operands = {Value}}) > MaxNotedValue)
    return false;
  Values[V] = Value;
  return true;
}

Statements afterValues(Builder &B, Statements Code, Substitution &Values) {
  return Code.drop_while(
      [&](const Stmt &S) { return noteValue(B, S, Values); });
}

bool canComputeEarly(const Expr *E, bool IsSure) {
  return !hasEffects(E) && !anyExpr(E, [&](const Expr *Node) {
    if (Node->K == Op::Deref) {
      const Variable *Pointer = Node->operand(0)->Var;
      return !Pointer || (!IsSure && Pointer->Extent == 0);
    }
    // A real may trap, or not fit an integer.
    return Node->Ty->isFloat() ||
           (Node->Object ? Node->Object->Weak
                         : ownEffects(Node).any(Effects::MayFault));
  });
}

const Expr *countOfPasses(Builder &B, const SteppedLoop &Loop,
                          const Expr *First, const Expr *Bound) {
  const Type *Number = B.Types.i64();
  int64_t Step = std::abs(Loop.Counters[0].Step);
  if (Loop.Counters[0].Step < 0)
    std::swap(First, Bound);
  const Expr *Distance = nullptr;
  if (const Type *Ty = First->Ty; Ty->isPointer()) {
    // Only the bound of `!=` must lie at the start of an element.
    if (Loop.Compares != Op::Ne) {
      Step *= static_cast<int64_t>(Ty->Element->Size);
      Ty = B.Types.pointer(B.Types.byte());
    }
    Distance =
        B.make(Op::Difference, Number, {B.cast(Bound, Ty), B.cast(First, Ty)});
  } else if (First->asInt() == 0) {
    Distance = B.cast(Bound, Number);
  } else {
    const Type *Wide = Loop.Tested->Ty->Bits == 64 ? Loop.Tested->Ty : Number;
    Distance = B.cast(
        B.binary(Op::Sub, B.cast(Bound, Wide), B.cast(First, Wide)), Number);
  }
  Distance = B.binary(Op::Add, Distance, B.i64(Loop.includesBound()));
  return withValues(B,
                    Step == 1 ? Distance : divideUp(B, Distance, B.i64(Step)),
                    Substitution());
}

const Expr *counterAfter(Builder &B, const Induction &Counter,
                         const Expr *First, const Expr *Passes) {
  const Type *Own = Counter.Var->Ty, *Ty = Own->isPointer() ? B.Types.i64()
                                           : Own->Bits < 32 ? B.Types.i32()
                                                            : Own;
  auto Times = [&](int64_t Step) {
    return B.binary(Op::Mul, B.cast(Passes, Ty), B.integer(Ty, Step));
  };
  if (Own->isPointer())
    return B.offset(First, Times(Counter.Step));
  const Expr *Moved = Times(std::abs(Counter.Step));
  if (First->asInt() != 0 || Counter.Step < 0)
    Moved = B.binary(Counter.Step < 0 ? Op::Sub : Op::Add, B.cast(First, Ty),
                     Moved);
  return withValues(B, B.cast(Moved, Own), Substitution());
}

const Expr *workOfPass(Builder &B, const Stmt &Loop, Substitution Typical) {
  VariableSet Changing = declaredVariables(Loop);
  Changing.set_union(assignedVariables(Loop));
  return WorkCounter(B, std::move(Changing))
      .pass(Loop, std::move(Typical), /*IsSure=*/true);
}

} // namespace offloadcc
