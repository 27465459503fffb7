#include "offloadcc/Analysis/WrittenFirst.h"
#include "offloadcc/Analysis/Address.h"
#include "offloadcc/IR/Constants.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr uint64_t MaxBytes = 1 << 14;
constexpr int MaxSteps = 100000;

/// An address in the watched variable if the base is true, and otherwise an
/// integer.
using Value = Address<bool>;

struct State {
  BitVector Written;
  DenseMap<const Variable *, Value> Values;
};
/// Nothing where no path leads.
using Path = std::optional<State>;

void merge(Path &Into, const Path &Other) {
  if (!Into || !Other) {
    Into = Into ? Into : Other;
    return;
  }
  Into->Written &= Other->Written;
  for (const auto &Each : Other->Values)
    Into->Values.try_emplace(Each.first);
  for (auto &[V, Known] : Into->Values)
    if (Value Theirs = Other->Values.lookup(V); Theirs != Known)
      Known = {Known.Base || Theirs.Base, std::nullopt};
}

/// Runs the code on what little it knows.
class Interpreter {
public:
  explicit Interpreter(const Variable *Watched)
      : Watched(Watched), Now(State{BitVector(Watched->Ty->Size),
                                    DenseMap<const Variable *, Value>()}) {}

  bool run(Statements Body) {
    Path Left;
    Breaks = Continues = Returns = &Left;
    Addressed.insert_range(addressedVariables(Body));
    block(Body);
    return Steps > 0 && Writes;
  }

private:
  void giveUp() { Steps = 0; }

  static Value advance(Value From, std::optional<int64_t> Count,
                       uint64_t Bytes) {
    return From.Base ? From.advanced(Count, Bytes) : Value();
  }

  Value address(const Expr *Place) {
    if (Place->K == Op::Deref)
      return value(Place->operand(0));
    std::optional<Step> S = stepTo(Place);
    if (!S)
      return Place->Var == Watched ? Value{true, 0} : Value();
    Value Whole = address(S->From);
    return advance(Whole, S->Count ? value(S->Count).Offset : 1, S->Bytes);
  }

  /// The bytes of a place inside the variable, if it is known which they are.
  std::optional<std::pair<unsigned, unsigned>> bytes(Value At,
                                                     const Type *Ty) const {
    if (!At.Offset || *At.Offset < 0 ||
        *At.Offset + Ty->Size > Watched->Ty->Size)
      return std::nullopt;
    return std::pair<unsigned, unsigned>(*At.Offset, *At.Offset + Ty->Size);
  }

  bool isWritten(const Type *Ty, uint64_t Offset) const {
    if (Ty->isRecord() && !Ty->Union)
      return all_of(Ty->Fields, [&](const Field &F) {
        return isWritten(F.Ty, Offset + F.Offset);
      });
    return Now->Written.find_first_unset_in(Offset, Offset + Ty->Size) < 0;
  }

  Value call(const Expr *E, ArrayRef<Value> Arguments) {
    if (none_of(Arguments, [](Value A) { return A.Base; }))
      return {};
    if (Depth > 64)
      giveUp();
    Path Returned;
    SaveAndRestore Deeper(Depth, Depth + 1);
    SaveAndRestore To(Returns, &Returned);
    Addressed.insert_range(addressedVariables(E->Callee->Body));
    for (auto [P, Argument] : zip(E->Callee->Parameters, Arguments))
      set(P, Argument);
    State Before = *Now;
    block(E->Callee->Body);
    merge(Now, Returned);
    if (!Now)
      Now = Before;
    return {E->Ty->isPointer(), std::nullopt};
  }

  Value value(const Expr *E) {
    if (E->isPlace()) {
      Value At = address(E);
      auto Range = bytes(At, E->Ty);
      if (At.Base &&
          !(Range ? isWritten(E->Ty, Range->first) : isWritten(Watched->Ty, 0)))
        giveUp();
      return Now->Values.lookup(E->Var);
    }
    if (E->K == Op::AddressOf)
      return address(E->operand(0));
    SmallVector<Value> Operands;
    BitVector Sure;
    for (const Expr *Operand : E->Operands) {
      Operands.push_back(value(Operand));
      // What a guarded operand writes cannot be relied on.
      if (E->isShortCircuit() && Operands.size() == 1)
        Sure = Now->Written;
      else if (E->isShortCircuit())
        Now->Written = Sure;
    }
    if (E->K == Op::Call)
      return call(E, Operands);
    if (E->K == Op::Offset)
      return advance(Operands[0], Operands[1].Offset, E->Ty->Element->Size);
    if (any_of(Operands, [](Value A) { return A.Base; })) {
      if (E->K == Op::Cast && E->Ty->isPointer())
        return Operands[0];
      if (E->K != Op::Select && E->K != Op::Difference && !E->isComparison())
        giveUp();
      return {E->Ty->isPointer(), std::nullopt};
    }
    return {false, E->K == Op::Int ? E->asInt() : number(E, Operands)};
  }

  static std::optional<int64_t> number(const Expr *E,
                                       ArrayRef<Value> Operands) {
    SmallVector<KnownNumber, 2> Numbers;
    for (auto [Operand, Known] : zip_equal(E->Operands, Operands))
      Numbers.push_back({Known.Offset, Operand->Ty});
    return foldNumbers(E, Numbers);
  }

  void set(const Variable *V, Value New) {
    // A pointer might read or change it unseen.
    if (Addressed.contains(V) && New.Base)
      giveUp();
    Now->Values[V] = Addressed.contains(V) ? Value() : New;
  }

  void assign(const Expr *Place, Value New) {
    Value At = address(Place);
    Writes |= At.Base;
    if (auto Range = At.Base ? bytes(At, Place->Ty) : std::nullopt)
      Now->Written.set(Range->first, Range->second);
    if (Place->Var && !At.Base)
      set(Place->Var, New);
    else if (New.Base)
      giveUp();
  }

  void loop(const Stmt &S) {
    Path Left;
    SaveAndRestore To(Breaks, &Left);
    while (Now && Steps > 0) {
      std::optional<int64_t> Again = value(S.operand(0)).Offset;
      if (Again != 1)
        merge(Left, Now);
      if (Again == 0)
        break;
      State Before = *Now;
      Path Continued;
      SaveAndRestore Next(Continues, &Continued);
      block(S.Bodies[0]);
      merge(Now, Continued);
      block(S.Bodies[1]);
      if (!Now || (Again == 1 && S.operand(0)->K != Op::Int))
        continue;
      // The count is unknown: go on until nothing more is forgotten.
      merge(Now, Before);
      if (all_of(Now->Values, [&](const auto &Each) {
            return Before.Values.lookup(Each.first) == Each.second;
          }))
        break;
    }
    Now = std::move(Left);
  }

  void stmt(const Stmt &S) {
    if (S.K == Stmt::Loop)
      return loop(S);
    Value Last;
    bool Points = false;
    for (const Expr *Operand : drop_begin(S.Operands, S.K == Stmt::Assign))
      Points |= (Last = value(Operand)).Base;
    if (S.K == Stmt::Assign) {
      assign(S.operand(0), Last);
    } else if (S.K == Stmt::Declare) {
      set(S.Var, Last);
    } else if (S.K == Stmt::Scope) {
      block(S.Bodies[0]);
    } else if (S.K == Stmt::Map) {
      // Its iterations cannot rely on each other, and there may be none.
      Path Skipped = Now;
      SaveAndRestore Next(Continues, &Skipped);
      set(S.Var, {});
      block(S.Bodies[0]);
      merge(Now, Skipped);
    } else if (S.K == Stmt::If) {
      Path Other = Now;
      block(S.Bodies[0]);
      std::swap(Now, Other);
      block(S.Bodies[1]);
      merge(Now, Other);
    } else if (S.K == Stmt::Switch) {
      Path Start = std::exchange(Now, std::nullopt), Left;
      if (none_of(S.Bodies[0],
                  [](const Stmt &Case) { return Case.Operands.empty(); }))
        Left = Start;
      SaveAndRestore To(Breaks, &Left);
      for (const Stmt &Case : S.Bodies[0]) {
        merge(Now, Start);
        block(Case.Bodies[0]);
      }
      merge(Now, Left);
    } else if (S.isJump() && S.K != Stmt::Goto) {
      merge(S.K == Stmt::Break      ? *Breaks
            : S.K == Stmt::Continue ? *Continues
                                    : *Returns,
            Now);
      Now.reset();
    } else if (S.K == Stmt::Goto || !S.Bodies.empty() ||
               (S.K == Stmt::Print && Points)) {
      giveUp();
    }
  }

  void block(Statements Body) {
    for (const Stmt &S : Body)
      if (Now && --Steps > 0)
        stmt(S);
  }

  const Variable *Watched;
  Path Now;
  Path *Breaks = nullptr, *Continues = nullptr, *Returns = nullptr;
  DenseSet<const Variable *> Addressed;
  int Steps = MaxSteps;
  unsigned Depth = 0;
  bool Writes = false;
};

} // namespace

bool isWrittenFirst(Statements Body, const Variable *V) {
  return V->Ty->Size != 0 && V->Ty->Size <= MaxBytes &&
         Interpreter(V).run(Body);
}

} // namespace offloadcc
