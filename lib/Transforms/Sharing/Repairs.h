// Dependences that have a parallel form. Most divide a map into parts, each of
// which runs its iterations in order and on memory of its own.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_REPAIRS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_REPAIRS_H

#include "Independence.h"

namespace offloadcc {

class Group;

/// Whether an iteration has little code, and no loop if `LoopsCount`.
bool isBrief(const Trace &Run, bool LoopsCount, size_t MaxSize = 400);

/// Whether it calls a math function that takes many cycles.
bool computesMuch(const Trace &Run);

bool reducesReals(const Trace &Run);

/// Has a CPU time the plain loop now and then, and keep to it while it is
/// faster. Both must give the same bits.
void tryPlainLoop(Builder &B, const Iteration &Of, Sharing &Result);

class Repairs {
public:
  /// Runs the trace again with the repairs that suit the `Contested` arrays and
  /// the misused cells.
  Repairs(Builder &B, Trace &Run, const Iteration &Of,
          llvm::ArrayRef<const Term *> Contested);

  bool empty() const {
    return Run.Updated.empty() && Run.Copied.empty() && Scans.empty();
  }
  /// The reads that the first pass of a running result repeats.
  llvm::DenseSet<const Expr *> Repeated;

  /// Fills in the result. `Test` emits the tests of the plan.
  void apply(Independence &Plan, llvm::function_ref<void()> Test,
             Luggage &Carried, Sharing &Result);
  /// Emits the iterations of one part, if the map has parts.
  std::function<void(Block)> Repeat = nullptr;
  /// The declarations with which an isolated iteration starts.
  Block Variables;

private:
  struct Scan {
    Cell *Of;
    Combining By;
    /// What one iteration combines it with.
    const Expr *Step;
    /// Its value at the start of each piece, and at the end.
    Variable *Starts;
    /// For a pointer or one that `Falls`, whose steps are counted from there:
    /// its old value.
    Variable *Origin;
    bool Falls;
    /// If not null: the bitwise or of all steps, whose sign says if any falls.
    const Expr *Signs = nullptr;
    /// With groups: what the parts before each add to the first of `Starts`.
    Variable *Sums = nullptr;
  };

  /// The visits to those members of an array that have one type and operator.
  struct Updates {
    const Visit *Store;
    llvm::SmallVector<const Visit *> Visits;
  };

  struct OpenArray {
    const Expr *Windows, *Base;
    /// Null if each window holds all of the array.
    const Visit *Store;
  };

  // Repairs.cpp
  /// Returns whether there was an array that its repair does not suit.
  bool dropUnfit();
  const Expr *call(llvm::StringRef Member, const Type *Result,
                   Builder::Exprs Arguments) const;
  // Parts.cpp
  void chooseGait();
  const Expr *inWholeGroups(const Expr *Iterations) const;
  /// Sets `Length` and `Parts`, for at most that many parts.
  void cutInto(const Expr *Some) const;
  void divide(const Summary &Accesses, Sharing &Result);
  Positions boundsOf(const Expr *Which, int64_t InPart = 1) const;
  void loopOver(Positions Bounds, Block Body, bool InLanes = false) const;
  /// `F` emits the code for a whole block, and then for a shorter one.
  void loopInBlocks(const Expr *Which, int64_t Size, Block Body,
                    llvm::function_ref<void(Positions, Block)> F) const;
  void sift(Positions Bounds, Block Body) const;
  void resume(const Scan &S, const Expr *Value) const;
  using Values = llvm::SmallVector<const Expr *>;
  /// What a piece adds to each running result. One that restarts may also run
  /// the iterations.
  Values sumUp(const Expr *Which, Block Body = {}) const;
  void emitPart(Block Body) const;
  // Scatters.cpp
  /// Empty unless they are all that the map stores to the array.
  std::vector<Updates> updatesOf(const Term *Root) const;
  void scatter(const Span &S, const Updates &Some, Symbols &Sums,
               Luggage &Carried, Sharing &Result);
  void mergeWindows(const Expr *Windows, const Visit &Store, const Expr *Base);
  /// Takes fewer parts if samples show that their copies would cost too much.
  void limitParts(Sharing &Result);
  /// Lets each part update a stretch of the arrays in place, if that suits all.
  void claimStretches(const Expr *Holds);
  // FilledFirst.cpp
  /// Zero, with the guards under which an array is scratch.
  Symbolic whenFilledFirst(Numbering &Numbers, const Span &S) const;
  /// The same, under which the last iteration stores to all that any does.
  Symbolic whenStoredAlike(Numbering &Numbers, const Span &S) const;
  // Scratch.cpp
  /// Whether each iteration can hold all its scratch in variables.
  bool scratchSuitsVariables(Summary &Accesses) const;
  /// The first of some elements, and their number or else -1.
  std::pair<const Expr *, const Expr *> locate(const Span &S, const Type *Ty,
                                               Symbols &Sums,
                                               const Symbolic &Size,
                                               const Expr *Holds) const;
  void copyToVariable(const Span &S, Numbering &Numbers, Luggage &Carried,
                      Sharing &Result);
  void copyToParts(const Span &S, Numbering &Numbers, Luggage &Carried,
                   Sharing &Result);
  // Rehearsal.cpp
  /// What an iteration adds to a running result, once `Rehearsal` has run. Null
  /// if the iteration cannot run without its stores.
  const Expr *rehearsedStep(const Cell &C);
  // Scans.cpp
  /// Returns whether it has found more.
  bool findScans();
  /// Whether lanes and scalar code agree on the steps of integers.
  bool stepsAreExact() const;
  const Expr *startOf(const Scan &S, const Expr *Which) const;
  const Expr *piecesIn(const Expr *Some) const {
    return Pieces == 1 ? Some : B.binary(Op::Mul, Some, B.i64(Pieces));
  }
  /// Finds the stores that are made at a counter whether or not it advances.
  void findTentativeStores();
  void skipTentativeStores(Luggage &Carried);
  /// Emits the first pass and the tests, each after what it needs of the other.
  void startScans(Independence &Plan, llvm::function_ref<void()> Test,
                  Sharing &Result);
  /// Whether stale values could lead it astray, or have it divide by zero.
  bool firstPassMayFault() const;
  const Expr *farthest(const Scan &S) const;
  void firstPass(Sharing &Result);
  void sumUpInThreads();
  // GroupScans.cpp
  bool suitsGroups() const;
  Group group() const;
  void divideAmongGroups(Sharing &Result);
  void sumUpInGroups();
  /// Emits code that may use the index of the map.
  void emitAt(const Expr *Position, llvm::function_ref<void()> Code) const;
  void emitGroupPart(const Block &Body) const;

  Builder &B;
  Trace &Run;
  const Iteration &Of;
  std::vector<Scan> Scans;
  std::vector<OpenArray> Opened;
  /// If a step needs a loop: the iteration without its stores, and its trace.
  Block Rehearsal;
  std::optional<Trace> Rehearsed;
  /// How a part goes through its iterations.
  enum class Gait : uint8_t {
    Plain,
    /// Only the updates and the running results take one lane after the other.
    InLanes,
    /// It first finds those that pass `Filter`, as the others do nothing.
    Sifting,
    /// A running sum of reals starts afresh every few, so that they overlap.
    Restarting,
  } Runs = Gait::Plain;
  const Expr *Filter = nullptr;
  /// If not null: whether one thread runs all parts, so that each can tell the
  /// next where to start.
  const Expr *IsAlone = nullptr;
  /// If not null: whether each window holds all of its array from the start.
  const Expr *AreWhole = nullptr;
  /// A part has a second loop for when they do not.
  bool MayMiss = false;
  bool Unrolls = false;
  /// The order of reals shows on a CPU.
  bool HasOrder = false;
  /// Into how many the first pass cuts a part. It can often leave out the last
  /// part, whose thread then helps with the others.
  int64_t Pieces = 1;
  /// If not zero, groups run the parts, and each member takes this many
  /// iterations of a tile.
  int64_t PerMember = 0;
  /// The arrays that the first pass of groups fills. They outlive its branch.
  llvm::SmallVector<Variable *> Tables;
  Variable *Part = nullptr;
  const Expr *Count = nullptr, *Parts = nullptr, *Length = nullptr;
};

/// The most parts on a CPU, and on a device.
constexpr int64_t MaxCpuParts = 256, MaxDeviceParts = 4096;
constexpr int64_t MaxPieces = 2;

} // namespace offloadcc

#endif
