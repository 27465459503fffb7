#include "LaneChoice.h"
#include "LaneCosts.h"
#include "Widener.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// More registers for each value hide more latency, until there are so many
/// values that they spill, or so much code that it is slow to compile.
constexpr size_t MaxWideSize = 1500, MaxWideSums = 2;
/// In expression nodes: what is spelled out lane by lane.
constexpr size_t GatherSize = 32;
constexpr uint64_t MaxWideVariableBytes = 512;
/// The lanes' copies of a larger variable, such as a Mersenne twister, overflow
/// the first cache, which makes the estimate too kind.
constexpr uint64_t MaxRacedVariableBytes = 4096;
/// Each row that lanes walk along takes a pointer and a way of the cache.
constexpr unsigned MaxRows = 16;
/// More gathers and divisions than this gain little, and take long to compile.
constexpr size_t MaxGathers = 200;
/// In one function. LLVM's time grows with the square of the loops under masks.
constexpr size_t MaxDivergentLoops = 128;

/// Below the first gain lanes are not even tried, and above the second scalar
/// code is not.
constexpr double HopelessGain = 0.3, SureGain = 4;
/// Where the forms cannot race, lanes get the benefit of the doubt down to
/// this.
constexpr double PoorGain = 0.7;
/// In cycles: one addition to a sum; an iteration so brief that the C compiler
/// may well vectorise it too; and one so long that its tail deserves lanes.
constexpr double SumLatency = 3, BriefIteration = 30, LongIteration = 100;
/// One that repays a second, narrow copy of its vector code.
constexpr double VeryLongIteration = 2000;
/// With less uneven work than this share, the estimate can be trusted.
constexpr double EvenShare = 0.2;

bool gathersOrDivides(const ShapeFacts &Facts, const Expr *E) {
  if (E->K == Op::Div || E->K == Op::Rem)
    return E->Ty->isInt() && varies(E->Ty);
  return !E->Ty->isAggregate() && Facts.isStrided(E);
}

/// Why the code is too large for lanes, if it is.
std::string bulkOf(const ShapeFacts &Facts, ArrayRef<Function *> Copies,
                   const WidenedForms &Forms) {
  std::string Why;
  size_t Gathers = 0;
  for (const Function *F : Copies) {
    forEachExpr(F->Body, [&](const Expr *E) {
      // A regular division still has its general form behind a test.
      Gathers += gathersOrDivides(Facts, E) &&
                 (E->isPlace() ? !Forms.Regular.contains(E)
                               : !E->Operands.back()->isLiteral());
    });
    size_t Loops = 0;
    forEachStmt(F->Body, [&](const Stmt &S) {
      if (S.K == Stmt::Loop && diverges(S) && ++Loops > MaxDivergentLoops)
        Why = "lanes would part in too many loops";
    });
  }
  return Gathers > MaxGathers ? "it gathers or divides in too many places"
                              : Why;
}

unsigned usualBits(ArrayRef<Function *> Copies) {
  size_t Wide = 0, Narrow = 0;
  for (const Function *F : Copies)
    forEachExpr(F->Body, [&](const Expr *E) {
      // Addresses and subscripts seldom end up in vectors.
      if (varies(E->Ty) && (E->Ty->isFloat() || E->isPlace()) &&
          !E->Ty->isBool() && !E->Ty->isPointer())
        ++(E->Ty->Bits == 64 ? Wide : Narrow);
    });
  return Narrow > 2 * Wide ? 32 : 64;
}

/// Whether there are comparisons, and all are of integers that fit 16 bits.
bool comparesNarrow(ArrayRef<Function *> Copies) {
  bool Some = false, All = true;
  for (const Function *F : Copies) {
    Ranges Values(*F);
    forEachExpr(F->Body, [&](const Expr *E) {
      if (!E->isComparison() || !varies(E->Ty))
        return;
      Some = true;
      All &= all_of(E->Operands, [&](const Expr *X) {
        return Values.fits16Bits(X, true) || Values.fits16Bits(X, false);
      });
    });
  }
  return Some && All;
}

bool runsAlongLoops(const LaneCosts &Costs) {
  return Costs.AlongLoops > Costs.InLanes / 2;
}

std::string objectionTo(const LaneCosts &Costs) {
  if (runsAlongLoops(Costs))
    return "lanes are faster along its contiguous inner loop, at " +
           Costs.ContiguousLoop->Loc.str();
  return formatv("scalar code is estimated to be {0:f1} times as fast, since "
                 "lanes would mostly gather or wait",
                 1 / Costs.gain());
}

} // namespace

LaneChoice chooseLanes(Builder &B, const ShapeFacts &Facts,
                       ArrayRef<Function *> Copies, size_t Sums,
                       const VectorOptions &Options, bool MayRace, bool HasRows,
                       bool IsMarked) {
  LaneChoice Choice{.Bits = usualBits(Copies)};
  Choice.MaskBits = comparesNarrow(Copies) ? 16 : Choice.Bits;
  MathSites Unused;
  Widener Trial(B.M, Facts, Options.Bytes * 8 / Choice.Bits, Choice.MaskBits,
                Options, Unused);
  Trial.group(Copies.back(), Widener::Role::Leads);

  size_t Size = 0;
  uint64_t Bytes = 0, Largest = 0;
  for (const Function *F : Copies) {
    forEachExpr(F->Body, [&](const Expr *E) {
      Size += gathersOrDivides(Facts, E) ? GatherSize : 1;
    });
    forEachStmt(F->Body, [&](const Stmt &S) {
      if (S.K == Stmt::Declare && S.Var->Ty->isAggregate()) {
        Bytes += S.Var->Ty->Size;
        Largest = std::max(Largest, S.Var->Ty->Size);
      }
    });
  }
  LaneCosts Costs = estimateCosts(B, Facts, Trial.Forms, Copies, Options.Bytes);
  // In scalar code, each iteration waits for the sums of the one before.
  if (Sums != 0)
    Costs.Scalar = std::max(Costs.Scalar, SumLatency);
  // Such a loop is not timed, and nested branches make the estimate guess that
  // lanes always part. They lose little if they do, and gain much if not.
  Choice.Gain = IsMarked && !runsAlongLoops(Costs) && Costs.gain() < 1
                    ? Costs.gainTogether()
                    : Costs.gain();
  bool IsEven = Costs.Uneven + Costs.AlongLoops < EvenShare * Costs.InLanes;
  Choice.IsLong = Costs.Scalar >= VeryLongIteration && !Costs.LosesLanes &&
                  !Costs.WalksRows && Sums <= MaxWideSums && Options.Bytes < 64;
  // With AVX-512, a mask costs a contiguous access nothing.
  Choice.MasksTail =
      Size <= MaxWideSize && (Costs.Scalar >= LongIteration ||
                              (HasRows && IsEven && Options.Bytes == 64));
  Choice.Races = MayRace && !IsEven &&
                 (Choice.Gain < SureGain || Costs.LosesLanes ||
                  Costs.Scalar < BriefIteration);
  Choice.Objection = bulkOf(Facts, Copies, Trial.Forms);
  if (Choice.Objection.empty() && !IsEven &&
      Choice.Gain < (runsAlongLoops(Costs) ? 1
                     : Choice.Races && Largest <= MaxRacedVariableBytes
                         ? HopelessGain
                         : PoorGain))
    Choice.Objection = objectionTo(Costs);
  if (Costs.WalksRows)
    Choice.RegistersPerValue =
        std::clamp(MaxRows * Choice.Bits / 8 / Options.Bytes, 1U, 2U);
  else if (Size <= MaxWideSize && Sums <= MaxWideSums &&
           Bytes <= MaxWideVariableBytes)
    Choice.RegistersPerValue = MaxRegistersPerValue;
  // Accumulators may take half of the registers.
  unsigned Registers = Options.Bytes == 64 ? 32 : 16;
  while (Choice.RegistersPerValue > 1 &&
         Choice.RegistersPerValue * Costs.Accumulators > Registers / 2)
    Choice.RegistersPerValue /= 2;
  return Choice;
}

} // namespace offloadcc
