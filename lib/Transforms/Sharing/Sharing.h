// What the iterations of a map share, and what it takes to run them in parallel
// all the same.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_SHARING_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_SHARING_H

#include "offloadcc/Analysis/Requirements.h"
#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// The most reductions and last values of one map. Each takes room in every
/// partial result.
constexpr size_t MaxFoldedScalars = 128;

constexpr llvm::StringLiteral ExactReductions =
    "exact math keeps the order of its reductions";
constexpr llvm::StringLiteral IdleLanesRaise =
    "the program looks at floating-point exceptions, which idle lanes could "
    "raise";

/// An index that runs from `First` up to `End`.
struct Level {
  Variable *Index;
  const Expr *First, *End;
  /// What holds `End`, if that is computed only once.
  const Expr *Held = nullptr;
};

/// The body of a map or a loop, and what may be done about its dependences.
struct Iteration {
  const Function &In;
  /// It holds no map, and only `continue` leaves it.
  const Block *Body;
  llvm::SmallVector<Level, 2> Levels;
  bool Vouched = false;
  /// It runs on a device that has its own memory.
  bool Launches = false;
  /// C's rules on aliasing hold.
  bool ByTypes = true;
  /// Its tests may ask the runtime, and may be maps of their own.
  bool Asks = true, Inspects = true;
  /// It may watch what the runtime could be asked about instead.
  bool Watches = true;
  /// It may have any watch, which stops the run at a clash.
  bool MayStop = true;
  bool Repairs = true;
  /// It may settle for an inspection, or a test that is unlikely to pass.
  bool Settles = true;
  /// It may keep scratch in variables, if a test shows that it fits.
  bool HoldsScratch = true;
  /// How often it may leave out branches that a test shows none to take.
  unsigned Assumes = 0;
  GroupSizes Groups = {};
  /// It may read what the plain loop skips, as `x[i]` in `all = all && x[i]`.
  bool ReadsAhead = true;
  /// A test that only a few iterations could pass is of no use.
  bool IsLong = false;

  /// Leaves it only proofs, clauses, and tests that compute.
  void allowOnlySimpleTests() {
    Asks = Inspects = Watches = Repairs = Settles = false;
  }
};

struct Sharing {
  /// One for each object that certainly carries a value.
  Diagnostics Errors;
  /// Why iterations must run in order even so. Empty if they need not.
  std::string Obstacle;
  /// Its author may know better.
  bool MayVouch = false;
  Diagnostics Remarks;
  /// Unless the body can stay as it is: one that works on its own copies, and
  /// always reaches the clauses at its end. A reduction's copy starts as the
  /// identity.
  Block Isolated;

  /// If there is a test: the statements that set `Holds`, those that follow the
  /// parallel form, and those that follow either form.
  const Expr *Holds = nullptr;
  Block Before, After, Finally;
  /// Tests that must pass before `Before` runs, each with its result. The last
  /// is made first.
  std::vector<std::pair<Block, const Expr *>> Assumptions;
  /// If not null: whether the parallel form was worth a try.
  const Expr *IsWanted = nullptr;
  /// If not null, the isolated body runs once for each part.
  Variable *Part = nullptr;
  const Expr *Parts = nullptr;
  /// How many threads run each part.
  int64_t GroupSize = 1;
  bool ReordersReals = false, IsInspected = false;
  /// It watches what the runtime could be asked about instead.
  bool CouldAsk = false;
  /// Its test may fail for scratch that parts could have copies of.
  bool LimitsScratch = false;

  bool isParallel() const { return Errors.empty() && Obstacle.empty(); }
  /// Emits the choice of the plain loop, which needs no test, unless this
  /// holds.
  void wantIf(Builder &B, const Expr *Condition);
  /// The reductions and last values.
  auto clauses() const {
    return llvm::make_filter_range(Isolated, [](const Stmt &S) {
      return S.has(NodeInfo::Clause) && S.target();
    });
  }
  /// Then the order of iterations shows in the result.
  bool reducesReals() const;
};

Sharing findSharing(Builder &B, const Iteration &Of);

/// What the author would call a place.
std::string nameOf(const Expr *Place);

} // namespace offloadcc

#endif
