// The costs here are cycles on a core that starts three scalar operations in
// each, or two on vectors.

#include "LaneCosts.h"
#include "../CodeSize.h"
#include "../Sharing/Reads.h"
#include "RowWalks.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr double ScalarCycles = 1.0 / 3, VectorCycles = 0.5;
constexpr double DivisionCycles = 4, LibraryCycles = 20, Misprediction = 4;
/// For each lane.
constexpr double GatherCycles = 1, ScatterCycles = 1.5, TransposeCycles = 0.25,
                 TurnCycles = 4;
/// The share of lanes that are busy in a loop whose count differs among them.
constexpr double BusyLanes = 0.6;
/// What a loop is taken to run if its end is no constant.
constexpr int64_t GuessedPasses = 32;
constexpr size_t MaxCalleeSize = 3000;
/// Of a place in memory that each pass updates.
constexpr unsigned MemoryRecurrence = 4;

unsigned latencyOf(const Expr *E) {
  if (E->K == Op::Deref)
    return 5;
  if ((E->K == Op::Math && !(flagsOf(E->Math) & Cheap)) || E->isCall())
    return 40;
  if (E->isPlace() || E->K == Op::Convert || E->K == Op::Offset)
    return 0;
  if ((E->K == Op::Div || E->K == Op::Rem) && !E->operand(1)->asInt())
    return 14;
  return E->Ty->isFloat() ? 4 : 1;
}

/// The longest that one pass takes to make a variable's next value from its
/// last. A counter takes one cycle.
unsigned recurrenceOf(const Stmt &Loop) {
  constexpr size_t MaxFollowed = 8;
  VariableSet Carried = assignedVariables(Loop);
  Carried.set_subtract(declaredVariables(Loop));
  unsigned Longest = 0;
  for (const Variable *From : Carried.getArrayRef().take_front(MaxFollowed)) {
    DenseMap<const Variable *, unsigned> Ready = {{From, 1}};
    auto When = [&](auto &Self, const Expr *E) -> unsigned {
      unsigned Latest = Ready.lookup(E->Var);
      for (const Expr *Operand : E->Operands)
        Latest = std::max(Latest, Self(Self, Operand));
      return Latest == 0 ? 0 : Latest + latencyOf(E);
    };
    for (const Block &Body : Loop.Bodies)
      forEachStmt(Body, [&](const Stmt &S) {
        const Variable *V = writtenVariable(S);
        if (V && !S.Operands.empty())
          Ready[V] = std::max(Ready.lookup(V), When(When, S.Operands.back()));
      });
    Longest = std::max(Longest, Ready.at(From) - 1);
  }
  return Longest;
}

class CostCounter {
public:
  CostCounter(Builder &B, const ShapeFacts &Facts, const WidenedForms &Forms,
              unsigned RegisterBytes)
      : B(B), Facts(Facts), Forms(Forms), RegisterBytes(RegisterBytes) {}

  LaneCosts function(const Function &F) {
    Addressed = addressedVariables(F.Body);
    LaneCosts Costs = block(F.Body);
    return Functions[&F] = Costs;
  }

private:
  /// The part of a register that one lane of a type takes.
  double shareOf(const Type *T) const {
    return static_cast<double>(std::max<uint64_t>(T->Size, 4)) / RegisterBytes;
  }

  LaneCosts operation(const Expr *E) const {
    if (auto It = Functions.find(E->Callee); It != Functions.end())
      return It->second;
    unsigned Flags = E->K == Op::Math ? flagsOf(E->Math) : Cheap;
    double Cycles =
        E->Callee
            ? ScalarCycles *
                  static_cast<double>(sizeWithCallees(E->Callee, MaxCalleeSize))
        : E->K == Op::AtomicAdd || !(Flags & (Cheap | Elementwise))
            ? LibraryCycles
        : latencyOf(E) > 4 ? DivisionCycles
                           : ScalarCycles;
    if (ShapeFacts::isLanewiseCall(E) || E->K == Op::AtomicAdd ||
        (varies(E->Ty) && !(Flags & (Cheap | Elementwise | InLibmvec))))
      return {Cycles, Cycles + TurnCycles, Cycles + TurnCycles};
    if (!varies(E->Ty) || Forms.Regular.contains(E))
      return {Cycles, Cycles * 2 / RegisterBytes};
    return {Cycles, Cycles * VectorCycles / ScalarCycles * shareOf(E->Ty) *
                        (E->Ty->isInt() && Cycles == DivisionCycles ? 4 : 1)};
  }

  LaneCosts access(const Expr *Place, bool IsStore) const {
    if (Facts.isByField(Place))
      return {};
    double Words = std::max(1.0, static_cast<double>(Place->Ty->Size) / 8);
    if (Forms.Held.contains(Place))
      return {Words * VectorCycles};
    if (!Facts.isStrided(Place) || Forms.Regular.contains(Place))
      return {Words * VectorCycles, VectorCycles * shareOf(Place->Ty)};
    double Cycles = Words * (Forms.Transposed.contains(Place) ? TransposeCycles
                             : IsStore                        ? ScatterCycles
                                                              : GatherCycles);
    return {Words * VectorCycles, Cycles, Cycles};
  }

  LaneCosts operands(const Stmt &S) const {
    LaneCosts Costs;
    for (auto [I, Operand] : enumerate(S.Operands)) {
      bool IsStore = I == 0 && S.K == Stmt::Assign;
      if (IsStore)
        Costs.add(access(Operand, /*IsStore=*/true));
      (IsStore ? rewriteReadsBelow
               : rewriteReads)(B, Operand, [&](const Expr *Place) {
        Costs.add(access(Place, /*IsStore=*/false));
        return nullptr;
      });
      forEachExpr(Operand, [&](const Expr *E) {
        // Addresses mostly come free with their accesses.
        if (!E->Operands.empty() && !E->isPlace() && !E->Ty->isPointer() &&
            E->K != Op::Convert && (E->K != Op::Cast || E->Ty->isFloat()))
          Costs.add(operation(E));
        else if (E->Callee)
          Costs.add(operation(E));
      });
    }
    return Costs;
  }

  LaneCosts loop(const Stmt &S) {
    std::optional<RowWalk> Walk = asRowWalk(
        B, S, {Facts, Addressed, /*AllActive=*/true, [&](auto *E) {
                 return Facts.isStrided(E) && !Forms.Regular.contains(E);
               }});
    const Type *Widest = Walk ? Walk->rowType() : nullptr;
    LaneCosts Pass = operands(S);
    for (const Block &Part : S.Bodies)
      Pass.add(block(Part));
    Pass.WalksRows |= Widest != nullptr;

    unsigned Recurrence = recurrenceOf(S);
    if (Walk)
      for (const RowWalk::Stream &Each : Walk->Streams)
        if (Each.IsAccumulator && Each.IsRead) {
          ++Pass.Accumulators;
          Recurrence = std::max(Recurrence, MemoryRecurrence);
        }
    if (S.Simd) {
      Pass.Scalar *= 2 * shareOf(B.Types.floatType(32));
      Pass.AlongLoops = Pass.InLanes;
      Pass.ContiguousLoop = &S;
    } else if (Widest && Recurrence <= 2 && !contains(S.Bodies[0], Stmt::If) &&
               all_of(Walk->Streams,
                      [](auto &Each) { return Each.IsAffine; }) &&
               !anyExpr(S, [](const Expr *E) { return latencyOf(E) > 14; })) {
      Pass.Scalar *= shareOf(Widest);
      Pass.AlongLoops = Pass.InLanes;
      Pass.ContiguousLoop = &S;
    } else {
      Pass.Scalar = std::max<double>(Pass.Scalar, Recurrence);
    }
    if (diverges(S)) {
      double Idle = Pass.InLanes * (1 / BusyLanes - 1);
      Pass.add({.InLanes = Idle,
                .Uneven = Idle,
                .Waiting = Idle,
                .LosesLanes = true});
    }
    std::optional<CountedLoop> Counted = asCountedLoop(S);
    int64_t End = Counted ? Counted->bound()->asInt().value_or(0) : 0;
    LaneCosts All;
    All.add(Pass, static_cast<double>(End > 1 ? End : GuessedPasses));
    return All;
  }

  /// Scalar code takes one arm, and lanes that disagree take all.
  LaneCosts branch(const Stmt &S) {
    LaneCosts Costs = operands(S), Arms;
    for (auto [I, Arm] : enumerate(S.Bodies)) {
      if (S.K == Stmt::If && isErrorPath(Arm)) {
        Costs.add(block(S.Bodies[1 - I]));
        return Costs;
      }
    }
    for (const Block &Arm : S.Bodies)
      Arms.add(block(Arm));
    double Count =
        S.K == Stmt::If
            ? 2
            : std::max<double>(1, static_cast<double>(S.Bodies[0].size()));
    Costs.add(Arms, 1 / Count);
    if (S.Masked && !Forms.Regular.contains(S.operand(0))) {
      Costs.add({.InLanes = Arms.InLanes,
                 .Uneven = Arms.InLanes,
                 .AlongLoops = Arms.AlongLoops,
                 .Waiting = Arms.InLanes},
                1 - (1 / Count));
      Costs.Scalar += anyExit(S) ? 0 : Misprediction;
    }
    return Costs;
  }

  LaneCosts block(Statements Body) {
    LaneCosts Costs;
    for (const Stmt &S : Body) {
      if (S.K == Stmt::Loop) {
        Costs.add(loop(S));
      } else if (S.K == Stmt::If || S.K == Stmt::Switch) {
        Costs.add(branch(S));
      } else {
        Costs.add(operands(S));
        for (const Block &Inner : S.Bodies)
          Costs.add(block(Inner));
      }
    }
    return Costs;
  }

  Builder &B;
  const ShapeFacts &Facts;
  const WidenedForms &Forms;
  unsigned RegisterBytes;
  VariableSet Addressed;
  DenseMap<const Function *, LaneCosts> Functions;
};

} // namespace

bool isErrorPath(Statements Body, unsigned Depth) {
  constexpr unsigned MaxDepth = 4;
  return any_of(Body, [&](const Stmt &S) {
    const Function *Callee =
        S.K == Stmt::Evaluate ? S.operand(0)->Callee : nullptr;
    return S.K == Stmt::Fail || S.K == Stmt::Print ||
           (S.K == Stmt::Scope && isErrorPath(S.Bodies[0], Depth)) ||
           (Callee && Depth < MaxDepth && isErrorPath(Callee->Body, Depth + 1));
  });
}

bool diverges(const Stmt &Loop) {
  return Loop.Masked || any_of(Loop.Bodies, [](const Block &Body) {
           return anyExit(Body, [](const Stmt &S) {
             return S.Masked && S.K != Stmt::Continue;
           });
         });
}

void LaneCosts::add(const LaneCosts &Part, double Times) {
  // Counts multiply through nests and calls.
  constexpr double Most = 1e100;
  for (double LaneCosts::*Cycles :
       {&LaneCosts::Scalar, &LaneCosts::InLanes, &LaneCosts::Uneven,
        &LaneCosts::AlongLoops, &LaneCosts::Waiting})
    this->*Cycles = std::min(Most, this->*Cycles + (Part.*Cycles * Times));
  ContiguousLoop = ContiguousLoop ? ContiguousLoop : Part.ContiguousLoop;
  Accumulators = std::max(Accumulators, Part.Accumulators);
  WalksRows |= Part.WalksRows;
  LosesLanes |= Part.LosesLanes;
}

LaneCosts estimateCosts(Builder &B, const ShapeFacts &Facts,
                        const WidenedForms &Forms, ArrayRef<Function *> Copies,
                        unsigned RegisterBytes) {
  CostCounter Counter(B, Facts, Forms, RegisterBytes);
  for (const Function *Callee : Copies.drop_back())
    Counter.function(*Callee);
  // The loop around the iterations.
  LaneCosts Costs = {ScalarCycles, ScalarCycles / RegisterBytes};
  Costs.add(Counter.function(*Copies.back()));
  return Costs;
}

} // namespace offloadcc
