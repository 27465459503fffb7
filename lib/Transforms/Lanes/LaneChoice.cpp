// The costs here are cycles on a core that starts three operations in each.

#include "LaneChoice.h"
#include "Widener.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// More registers for each value hide more latency, until there are so many
/// values that they spill, or so much code that it is slow to compile.
constexpr size_t MaxWideSize = 1500, MaxWideSums = 2;
/// In expression nodes: what is spelled out lane by lane.
constexpr size_t LanewiseSize = 32;
constexpr uint64_t MaxWideVariableBytes = 512;
/// Lanes test each case of a switch in turn, where scalar code jumps.
constexpr size_t MaxDivergentCases = 64;
/// More gathers and divisions than this gain little, and take long to compile.
constexpr size_t MaxLanewise = 200;

constexpr double OperationsPerCycle = 3, GatheredLane = 2.5, Misprediction = 8;
/// The share of lanes that are busy in a loop whose count differs among them.
constexpr double BusyLanes = 0.6;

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

/// How long one pass takes to make a variable's next value from its last.
unsigned recurrenceOf(const Stmt &Loop, const Variable *Carried) {
  DenseMap<const Variable *, unsigned> Ready = {{Carried, 1}};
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
  return Ready.at(Carried) - 1;
}

bool isLanewise(const ShapeFacts &Facts, const Expr *E) {
  if (E->K == Op::Div || E->K == Op::Rem)
    return E->Ty->isInt() && varies(E->Ty);
  return !E->Ty->isAggregate() && Facts.isStrided(E);
}

bool diverges(const Stmt &Loop) {
  return Loop.Masked || any_of(Loop.Bodies, [](const Block &Body) {
           return anyExit(Body, [](const Stmt &S) {
             return S.Masked && S.K != Stmt::Continue;
           });
         });
}

/// Whether lanes would spend more on separate loads than they can save.
bool gathersTooMuch(const ShapeFacts &Facts, const Stmt &Loop, unsigned Lanes) {
  double Operations = 0, Gathers = 0, Branches = 0;
  forEachExpr(Loop, [&](const Expr *E) {
    Operations += divideCeil(latencyOf(E), 4);
    Gathers += E->isPlace() && isLanewise(Facts, E);
  });
  forEachStmt(Loop, [&](const Stmt &S) {
    Branches += S.K == Stmt::If && S.Masked && !anyExit(S);
  });
  double Scalar = Operations / OperationsPerCycle;
  VariableSet Carried = assignedVariables(Loop);
  Carried.set_subtract(declaredVariables(Loop));
  for (const Variable *V : Carried)
    Scalar = std::max<double>(Scalar, recurrenceOf(Loop, V));
  return Gathers * GatheredLane + Operations / OperationsPerCycle / Lanes >
         (Scalar + Branches * Misprediction) * BusyLanes;
}

/// Why the code is too large for lanes, if it is.
std::string bulkOf(const ShapeFacts &Facts, ArrayRef<Function *> Copies) {
  std::string Why;
  size_t Lanewise = 0;
  for (const Function *F : Copies) {
    forEachExpr(F->Body, [&](const Expr *E) {
      Lanewise += isLanewise(Facts, E) &&
                  (E->isPlace() || !E->Operands.back()->isLiteral());
    });
    forEachStmt(F->Body, [&](const Stmt &S) {
      if (S.K == Stmt::Switch && S.Masked &&
          S.Bodies[0].size() > MaxDivergentCases)
        Why = "scalar code is faster, since lanes would part among many "
              "cases, at " +
              S.Loc.str();
    });
  }
  return Lanewise > MaxLanewise ? "it gathers or divides in too many places"
                                : Why;
}

} // namespace

LaneChoice chooseLanes(const ShapeFacts &Facts, ArrayRef<Function *> Copies,
                       size_t Sums, unsigned RegisterBytes) {
  size_t Wide = 0, Narrow = 0, Size = 0;
  uint64_t Bytes = 0;
  SmallVector<const Stmt *> Innermost;
  for (const Function *F : Copies) {
    forEachExpr(F->Body, [&](const Expr *E) {
      Size += isLanewise(Facts, E) ? LanewiseSize : 1;
      // Addresses and subscripts seldom end up in vectors.
      if (varies(E->Ty) && (E->Ty->isFloat() || E->isPlace()) &&
          !E->Ty->isBool() && !E->Ty->isPointer())
        ++(E->Ty->Bits == 64 ? Wide : Narrow);
    });
    forEachStmt(F->Body, [&](const Stmt &S) {
      if (S.K == Stmt::Declare && S.Var->Ty->isAggregate())
        Bytes += S.Var->Ty->Size;
      if (S.K == Stmt::Loop && !contains(S.Bodies[0], Stmt::Loop))
        Innermost.push_back(&S);
    });
  }
  LaneChoice Choice{.Bits = Narrow > 2 * Wide ? 32U : 64U};
  for (const Function *F : Copies)
    for (const Stmt &S : F->Body)
      for (const Expr *E : S.Operands)
        if (ShapeFacts::isLanewiseCall(E) &&
            !Facts.Lanewise.at(E->Callee).Text.empty())
          return {.Objection = Facts.Lanewise.at(E->Callee).str()};
  Choice.Objection = bulkOf(Facts, Copies);
  if (Size > MaxWideSize || !Choice.Objection.empty())
    return Choice;
  if (Sums <= MaxWideSums && Bytes <= MaxWideVariableBytes)
    Choice.RegistersPerValue = MaxRegistersPerValue;
  if (!Innermost.empty() && all_of(Innermost, [&](const Stmt *Loop) {
        return diverges(*Loop) &&
               gathersTooMuch(Facts, *Loop, RegisterBytes * 8 / Choice.Bits);
      }))
    Choice.Objection =
        "scalar code is faster, since its loop mostly gathers, at " +
        Innermost.front()->Loc.str();
  return Choice;
}

} // namespace offloadcc
