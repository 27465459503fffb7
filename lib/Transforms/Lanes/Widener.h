// From shapes to vectors and masks. What C has no operator for is a macro of
// vector.h.

#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_WIDENER_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_WIDENER_H

#include "MathSites.h"
#include "Neighbours.h"
#include "Ranges.h"
#include "RowWalks.h"
#include "offloadcc/Transforms/PassOptions.h"
#include <map>

namespace offloadcc {

/// What the Widener has made of shaped code, where shapes alone do not tell.
struct WidenedForms {
  /// The places that are nearly always contiguous or uniform, the conditions
  /// that lanes nearly always agree on, and the quotients that take one
  /// division.
  llvm::DenseSet<const Expr *> Regular;
  /// The places that are accessed with their neighbours, or in tiles.
  llvm::DenseSet<const Expr *> Transposed;
  /// The places that stay in registers during a loop.
  llvm::DenseSet<const Expr *> Held;
};

/// A varying scalar becomes a vector, and a varying bool a mask, whose lanes
/// are all ones or all zeros. A linear value stays a scalar: that of lane zero.
/// Code runs only while at least one lane is active, so what is uniform needs
/// no mask.
class Widener {
public:
  Widener(Module &M, const ShapeFacts &Facts, unsigned Lanes, unsigned MaskBits,
          const VectorOptions &Options, MathSites &InLibrary);

  /// The function that runs a group of iterations.
  struct Group {
    Function *Code = nullptr;
    unsigned Lanes = 1;
    /// The iterations that it needs.
    unsigned Fewest = 1;
    /// A last parameter says how many iterations it runs.
    bool IsPartial = false;
    /// It returns false, having done nothing, for a group that is irregular.
    bool MayDecline = false;
    /// Of each iteration. If there are any, a last parameter says whether to
    /// write them past the caches.
    uint64_t StreamedBytes = 0;
  };
  enum class Role : uint8_t {
    Whole,
    Leads, ///< A narrower one follows, so it may decline or stream.
    Partial,
  };
  Group group(const Function *Shaped, Role As);

  WidenedForms Forms;
  /// Its groups are those of a loop that its author has marked for lanes, so
  /// each lane stands for an iteration.
  bool IsForLoop = false;

private:
  struct State;
  struct Progression;

  // WidenGroups.cpp
  bool cannotBeRepeated(Statements Body) const;
  static bool isShort(const Stmt &Loop);
  /// The test of P, the progression of `Of`. It is constant if the group is
  /// declined where P fails.
  const Expr *requireRegular(const Progression &P, const Expr *Of);
  void declineUnless(const Expr *Holds);

  // WidenValues.cpp
  const Type *type(const Type *Shaped);
  const Type *vectorOf(const Type *Scalar);
  /// An intrinsic whose first argument is its result's type.
  const Expr *typed(Intrinsic Id, const Type *Result, Builder::Exprs Operands,
                    const llvm::Twine &Member = "");
  const Expr *splat(const Expr *Scalar, const Type *Vector);
  const Expr *constant(const Type *Vector, int64_t Value);
  const Expr *blend(const Expr *Where, const Expr *New, const Expr *Old);
  const Expr *compare(Op K, const Expr *Left, const Expr *Right);
  /// The lanes of `First + Stride * lane`.
  const Expr *ramp(const Expr *First, int64_t Stride);
  /// E in the form that its shape calls for.
  const Expr *value(const Expr *E);
  /// A scalar E as a vector, whatever its shape.
  const Expr *lanes(const Expr *E);
  /// The value for a variable that changes.
  const Expr *kept(const Expr *E);
  /// A bool as a mask that is to be kept or combined.
  const Expr *condition(const Expr *E);
  const Expr *varying(const Expr *E);
  const Expr *division(const Expr *E);
  const Expr *conversion(const Expr *E);
  const Expr *math(const Expr *E);
  const Expr *call(const Expr *E);
  /// A shaped expression for one member of a shaped aggregate.
  const Expr *part(const Expr *E, uint64_t I);
  const Expr *byMembers(const Expr *E);
  /// A new shaped variable that holds E.
  const Expr *held(const Expr *E);
  /// For the active ones.
  void forEachLane(llvm::function_ref<void(const Expr *)> Body);
  const Expr *inLane(const Expr *Wide, const Type *Plain, const Expr *Lane);
  void setLane(const Expr *Wide, const Expr *Lane, const Expr *Value);
  /// Computes E as scalar code, for each active lane in turn.
  const Expr *lanewise(const Expr *E);

  // WidenNarrow.cpp
  /// The vector of 16 bits that holds each of these integers of 32, or null.
  const Type *narrowType(Builder::Exprs Values);
  bool startsNarrow(const Expr *E);
  const Expr *narrowed(const Expr *E, const Type *Narrow);
  /// Null unless the operation can be done in 16 bits.
  const Expr *inNarrowLanes(const Expr *E);

  // WidenProgressions.cpp
  /// If `Holds` is true or null, each lane has `First + Stride * lane`. An
  /// integer is a `uint64_t` here, of which only its type's bits count.
  struct Progression {
    const Expr *First = nullptr;
    int64_t Stride = 0;
    const Expr *Holds = nullptr;
  };
  /// The stride that E is likely to have. Only then has it a progression.
  std::optional<int64_t> strideOf(const Expr *E) const;
  std::optional<int64_t> strideOfAddress(const Expr *Place) const;
  Progression progression(const Expr *E);
  /// `First` is a place, and the stride is in bytes.
  Progression progressionOfPlace(const Expr *Place);
  /// It holds only if no lane wraps around, and all bits of `First` count.
  Progression unwrapped(const Expr *E);
  /// The same, for the active lanes alone.
  Progression extended(const Expr *E);
  Progression divided(const Expr *E);
  Progression compared(const Expr *E);
  Progression chosen(const Expr *E, int64_t Wanted);
  void declareProgression(const Stmt &S);
  Block assignProgression(const Stmt &S);
  const Expr *inType(const Progression &P, const Type *T);
  const Expr *both(const Expr *Left, const Expr *Right);
  const Expr *word(int64_t Value);

  // WidenMemory.cpp
  /// How the lanes of a scalar place lie in memory: the stem of a macro's name,
  /// and its leading arguments.
  struct Access {
    std::string Kind;
    llvm::SmallVector<const Expr *> Operands;
  };
  /// Whether a place needs no mask, since each iteration has it to itself.
  bool isOwnElement(const Expr *Place) const;
  bool hasEvenAccess(const Expr *Place) const;
  Access evenAccess(const Expr *First, int64_t Stride);
  /// `First` is the place of lane zero.
  const Expr *loadEvenly(const Expr *Place, const Expr *First, int64_t Stride);
  void storeEvenly(const Expr *First, int64_t Stride, const Expr *Vector);
  /// The lowest address, if all lanes are active and lie side by side in
  /// reverse.
  const Expr *startOfReversed(const Expr *First, int64_t Stride);
  Access unevenAccess(const Expr *Place);
  /// The place with zero for its one varying subscript, which goes to `Found`.
  const Expr *withoutSubscript(const Expr *Place, Access &Found);
  const Expr *load(Access A, const Expr *Place);
  void store(Access A, const Expr *Vector);
  /// A place by field, or else the place of lane zero.
  const Expr *place(const Expr *E);
  const Expr *addresses(const Expr *Place);
  const Expr *load(const Expr *Place);
  void store(const Expr *Place, const Expr *Value, bool Masked);
  void storeScalar(const Expr *Place, const Expr *Value);
  void storeMembers(const Expr *Place, const Expr *Value, bool Masked);

  // WidenNeighbours.cpp
  void straight(Statements Body);
  llvm::SmallVector<const Expr *> asSubscripts(const Expr *Place);
  /// The squares of that side which one register holds.
  const Expr *squares(const Type *Vector, size_t Side);
  /// `At` is as `asSubscripts` gives it.
  void loadTogether(Builder::Exprs At, Builder::Exprs Vectors);
  void storeTogether(Builder::Exprs At, Builder::Exprs Vectors);
  /// A macro's argument that the preprocessor must see.
  const Expr *spelled(int64_t Number);
  /// Whether a place lies far from a cell, or else the group is declined.
  bool requireApart(const Expr *Place, const Neighbours::Cell &Stored);
  /// Null if the place has no neighbour.
  const Expr *loadNeighbour(const Expr *Place);
  bool storeLater(const Expr *Place, const Expr *Vector);
  void storeWaiting();
  void haveStored(const Expr *Place);

  // WidenInterleaved.cpp
  /// The elements from one lane to the next, if they are so few that whole
  /// vectors should be moved and shuffled. Otherwise zero.
  int64_t shortStep(const Type *Element, int64_t Stride);
  /// Element `Which` after `First` in each lane. Those up to `Last` exist.
  const Expr *loadEvery(const Type *Element, const Expr *First, int64_t Step,
                        int64_t Which, int64_t Last);
  const Expr *loadAmong(const Neighbours::Cell &Wanted, int64_t Step);
  bool storeWoven(const Neighbours::Cell &First);

  // WidenRows.cpp
  /// Runs the first passes of a loop, if it walks along rows.
  void walkRows(const Stmt &Loop);
  const Expr *commonPasses(const CountedLoop &Loop);
  void stripsIfApart(const RowWalk &Walk, const Expr *Passes);
  Block onePass(const RowWalk &Walk);
  void accumulate(const RowWalk &Walk, Builder::Exprs Firsts,
                  const Expr *Passes);
  /// `Firsts` are the addresses at which the rows start.
  void strips(const RowWalk &Walk, Builder::Exprs Firsts, const Expr *Passes);

  // WidenFunctions.cpp
  /// A masked function takes the mask of its active lanes last.
  Function *function(const Function *Shaped, bool Masked);
  Function *declareFunction(const Function &Shaped, bool Masked);
  void define(Function &F, const Function &Shaped, bool Masked, State &Own);

  // WidenControl.cpp
  Block block(Statements Body);
  void step(const Stmt &S);
  void stmt(const Stmt &S);
  void declare(const Stmt &S);
  Variable *spill(Variable *V);
  void jump(const Stmt &S);
  void branch(const Stmt &S);
  void maskedBranch(const Stmt &S);
  /// Whether lanes may have left in Body that its own code does not test for.
  bool mayLeaveNone(Statements Body) const;
  /// Gives a flag to each test for leaving the loop whose variables seldom
  /// change, so that it can be skipped while they do not.
  void flagSteadyTests(const Stmt &Loop);
  void loop(const Stmt &S);
  void selection(const Stmt &S);
  /// The mask of the active lanes, or null if all are.
  const Expr *mask();
  const Expr *any(const Expr *Mask);
  const Expr *newMask(llvm::StringRef Name, const Expr *Value);
  const Expr *restrictTo(const Expr *Condition);

  /// A masked jump takes its lanes out of every mask from here to its target.
  struct Frame {
    enum Kind : uint8_t { Function, Loop, Pass, Switch, Branch };
    Kind K;
    const Expr *Mask;
  };
  Block within(Frame F, Statements Body);

  struct State {
    std::vector<Frame> Frames;
    llvm::DenseMap<const Variable *, Variable *> Variables;
    /// What lanes that have returned early gave.
    const Expr *Result = nullptr;
    llvm::DenseMap<const Variable *, Progression> Progressions;
    llvm::DenseMap<const Variable *, llvm::SmallVector<const Stmt *, 2>>
        Assignments;
    VariableSet Addressed;
    /// This code is for the rare groups, and gets no faster copies.
    bool Rare = false;
    unsigned UnmaskedCopies = 0;
    /// Nothing has been done yet that running the group again would repeat.
    bool MayDecline = false;
    bool Declines = false;
    llvm::SmallVector<const Expr *> Streamed;
    Variable *Streams = nullptr;
    /// For a steady test, the flag that says its variables have changed.
    llvm::MapVector<const Stmt *, const Expr *> Stale;
    /// What stands for the places of rows and accumulators, within a walk.
    llvm::DenseMap<const Expr *, const Expr *> InRegisters;
    const Ranges *Values = nullptr;
    /// The variables whose values are widened from 16 bits or fewer.
    llvm::DenseSet<const Variable *> Narrow;
    Neighbours *Near = nullptr;
    /// Of the current straight code: all its cells, and those not yet stored.
    /// Any other access must be apart from the latter, or call `storeWaiting`
    /// first.
    std::vector<Neighbours::Cell> Cells, Waiting;
    std::vector<llvm::SmallVector<size_t, 4>> Runs;
    /// The vectors of the cells that have been loaded since the last store.
    llvm::DenseMap<size_t, const Expr *> Loaded;
    /// The cells whose surroundings have been found apart.
    std::vector<std::pair<Neighbours::Cell, Neighbours::Cell>> Apart;
  };

  Builder B;
  TypeTable &Types;
  const ShapeFacts &Facts;
  unsigned Lanes;
  const Type *MaskType;
  const VectorOptions &Options;
  MathSites &InLibrary;
  State *Now = nullptr;
  llvm::DenseMap<const Type *, const Type *> Widened;
  std::map<std::pair<const Function *, bool>, Function *> Functions;
};

inline bool varies(const Type *T) { return T->Lanes.K == Shape::Varying; }
inline bool losesLanes(Statements Body) {
  return anyExit(Body, [](const Stmt &S) { return S.Masked; });
}

} // namespace offloadcc

#endif
