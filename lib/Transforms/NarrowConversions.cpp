// Before AVX-512, x86 has no instruction that converts an unsigned word to a
// real. A C compiler sees that a masked value needs none, but not that one from
// an array of them does, such as a random engine's state.

#include "offloadcc/IR/Reachable.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

bool isUnsignedWord(const Expr *E) {
  return E->Ty->isInt() && E->Ty->Bits == 64 && !E->Ty->Signed;
}

bool convertsWord(const Expr *E) {
  return E->K == Op::Cast && E->Ty->isFloat() && isUnsignedWord(E->operand(0));
}

/// How many bits the unsigned words in a function's own variables need.
class WordWidths {
public:
  WordWidths(Builder &B, Function &F) : B(B), Own(declaredVariables(F.Body)) {
    Own.set_subtract(addressedVariables(F.Body));
    forEachStmt(F.Body, [&](const Stmt &S) {
      // What is not set by a plain assignment of a scalar is not followed.
      Variable *V = S.target() ? holderOf(S.target()) : S.Var;
      if ((S.K != Stmt::Assign && S.K != Stmt::Declare) ||
          (!S.Operands.empty() && S.Operands.back()->Ty->isAggregate()))
        Own.remove(V);
    });
    forEachExpr(F.Body, [&](const Expr *E) {
      if (E->Ty->Union)
        Own.remove(holderOf(E));
    });
    for (Grew = true; std::exchange(Grew, false); ++Round)
      walk(F.Body, /*Rewrites=*/false);
  }

  void walk(Block &Body, bool Rewrites) {
    Latest.clear();
    for (Stmt &S : Body) {
      if (S.K == Stmt::Label || !S.Bodies.empty())
        Latest.clear();
      if (Rewrites && !S.has(NodeInfo::Clause))
        for (const Expr *&Operand : S.Operands)
          Operand = rewrite(B, Operand, [&](auto *E) { return narrowed(E); });
      if (S.K == Stmt::Assign || (S.K == Stmt::Declare && !S.Operands.empty()))
        store(S.Var ? B.use(S.Var) : S.operand(0), S.Operands.back());
      for (Block &Inner : S.Bodies)
        walk(Inner, Rewrites);
    }
    Latest.clear();
  }

private:
  /// All elements of an array count as its first.
  using Part = std::pair<const Variable *, uint64_t>;
  static Part partOf(const Expr *Place) {
    if (Place->Var)
      return {Place->Var, 0};
    Part Whole = partOf(Place->operand(0));
    if (Place->K == Op::Field)
      Whole.second += Place->operand(0)->Ty->Fields[Place->Member].Offset;
    return Whole;
  }

  void store(const Expr *Place, const Expr *Value) {
    if (!isUnsignedWord(Place) || !Own.contains(holderOf(Place)))
      return;
    unsigned Bits = width(Value), &Most = Widest[partOf(Place)];
    if (Place->Var)
      Latest[Place->Var] = Bits;
    if (Bits <= Most)
      return;
    constexpr unsigned MaxGrowingRounds = 3;
    Most = Round < MaxGrowingRounds ? Bits : 64;
    Grew = true;
  }

  unsigned width(const Expr *E) const {
    if (!isUnsignedWord(E))
      return E->Ty->isInt() && !E->Ty->Signed ? std::min(E->Ty->Bits, 64U) : 64;
    if (E->isPlace() && Own.contains(holderOf(E)))
      return Latest.lookup_or(E->Var, Widest.lookup(partOf(E)));
    auto Of = [&](unsigned I) { return width(E->operand(I)); };
    const Expr *Last = E->Operands.empty() ? E : E->Operands.back();
    bool ByLiteral = Last->K == Op::Int;
    switch (E->K) {
    case Op::Int:
      return E->Bits.getActiveBits();
    case Op::Cast:
    case Op::Div:
      return Of(0);
    case Op::And:
      return std::min(Of(0), Of(1));
    case Op::Or:
    case Op::Xor:
      return std::max(Of(0), Of(1));
    case Op::Select:
      return std::max(Of(1), Of(2));
    case Op::Rem:
      return ByLiteral ? (Last->Bits - 1).getActiveBits() : Of(1);
    case Op::Shr: {
      unsigned Bits = Of(0);
      return Bits - (ByLiteral ? Last->Bits.getLimitedValue(Bits) : 0);
    }
    case Op::Sub:
      return Last->asInt() == 0 ? Of(0) : 64;
    default:
      return 64;
    }
  }

  const Expr *narrowed(const Expr *E) {
    return convertsWord(E) && width(E->operand(0)) <= 32
               ? B.cast(B.cast(E->operand(0), B.Types.intType(32, false)),
                        E->Ty)
               : E;
  }

  Builder &B;
  VariableSet Own;
  /// Anywhere in the function, and after the statements just passed.
  DenseMap<Part, unsigned> Widest;
  DenseMap<const Variable *, unsigned> Latest;
  unsigned Round = 0;
  bool Grew = false;
};

} // namespace

void narrowConversions(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    if (anyExpr(F->Body, convertsWord) && !contains(F->Body, Stmt::Directive))
      WordWidths(B, *F).walk(F->Body, /*Rewrites=*/true);
}

} // namespace offloadcc
