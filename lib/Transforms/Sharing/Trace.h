// Runs one iteration on symbols, through its calls. It records every access to
// memory outside the iteration, and follows the values of those scalars there
// whose address is the same in every iteration.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_TRACE_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_TRACE_H

#include "ReductionFacts.h"
#include "Sharing.h"
#include "TraceValues.h"
#include "offloadcc/Analysis/CallGraph.h"
#include "llvm/ADT/MapVector.h"
#include <memory>
#include <set>

namespace offloadcc {

/// The offsets at which one place is accessed.
struct Reach {
  /// Null if it was not always the same.
  const Term *Base = nullptr;
  int64_t First = 0, Last = 0;
  /// The distance between any two of them is a multiple of this.
  int64_t Step = 0;
  /// Each fixed object that it has been, by its base and offset.
  llvm::SmallSetVector<std::pair<const Term *, int64_t>, 2> Objects;
  /// The arrays of which it has been an unknown element.
  llvm::SmallVector<Pointee, 1> Arrays;
};

/// The offsets at which each place is accessed.
using Reaches = llvm::MapVector<const Expr *, Reach>;

/// What is done in place of an access, given the iteration's own variable. Any
/// may be empty.
struct Detour {
  /// The same place by another way. This comes before the others.
  std::function<const Expr *(const Expr *Own, const Expr *Place)> Through, Read;
  std::function<void(const Expr *Own, const Expr *Place, const Expr *Value)>
      Store;
};

/// One call of a function, with a copy of its code in which each call is a
/// statement.
struct Activation {
  Function *Code = nullptr;
  const Function *Source = nullptr;
  Activation *Caller = nullptr;
  Location CalledAt;
  llvm::MapVector<const Expr *, std::unique_ptr<Activation>> Callees;
  /// For places, and for what the pointers inside them point to.
  Reaches Places, Pointers;
  /// The places that are read or assigned, and hold a written cell.
  llvm::SetVector<const Expr *> Touching;
  llvm::DenseMap<const Expr *, Detour> Detours;
  /// What the condition of each `if` has been. Null stands for anything.
  llvm::DenseMap<const Stmt *, llvm::SmallVector<const Term *, 1>> Branches;
  /// An exception's message shows a shared object, whose value only the plain
  /// loop would know.
  bool OmitsValues = false;
  llvm::DenseMap<const Expr *, const Term *> Allocations;

  /// That of a recursive function stands for all deeper calls too. These are
  /// its arguments, which allow for theirs.
  llvm::SmallVector<const Term *, 0> General;
  llvm::DenseSet<const Term *> Widened;
  /// The number of terms as it started.
  size_t Since = 0;
  /// The calls that lead back to such an activation.
  llvm::DenseMap<const Expr *, Activation *> Reenters;
  /// The variables of its callers that it changes.
  llvm::SetVector<const Term *> Changes;
  /// It has not allowed for all that, and must be run again.
  bool Again = false;
};

/// A scalar at an address that all iterations agree on.
struct Cell {
  const Term *Base;
  int64_t Offset;
  /// As code outside the map names it.
  const Expr *Place;
  /// Its value if the map does not change it, and otherwise.
  const Term *Constant, *Old;
  /// What one iteration leaves in it.
  const Term *Final = nullptr;
  /// Where it is first written. Null if it is not.
  const Activation *Writer = nullptr;
  Location WrittenAt;
  /// It is written, but always ends up as it was.
  bool Restored = false;
  /// Written only through a conditional address, as in `count[x > 0]++`.
  bool Picked = false;
  /// It is used as a member of two classes, of which the object has only one.
  bool InTwoClasses = false;
  /// It is written, but needs no copy: only atomically, or by one iteration. It
  /// is then memory like any other. A `Stale` one stays so.
  bool Loose = false, Stale = false;
  /// What stands for it in the isolated iteration.
  const Expr *Copy = nullptr;
  /// If it runs on through all iterations: what it holds as one starts, and its
  /// counter then and afterwards. That of a pointer counts elements, and that
  /// of one that `Falls` counts down, both from the `Origin`.
  const Term *Prefix = nullptr, *Counter = nullptr, *Counted = nullptr,
             *Origin = nullptr;
  bool Falls = false;
  /// Each increment hands out a stretch, as an atomic addition does. Of what it
  /// holds in between, nothing more is known.
  bool Dispenses = false;
  /// If the counter only grows: what it is before the map, and after.
  std::array<const Expr *, 2> Limits = {};
  bool Read = false, StoresOld = false;
  /// It is given memory that the iteration allocates.
  bool Grows = false;

  int64_t end() const { return Offset + static_cast<int64_t>(Place->Ty->Size); }
};

/// An access to memory outside the iteration.
struct Visit {
  enum Kind : uint8_t { Read, Write, Atomic };
  const Term *Pointer;
  Kind Does;
  /// Void if it may reach any bytes of the object.
  const Type *Ty;
  Location Loc;
  Activation *In;
  /// The place, or an atomic addition. Null if the code does not name it.
  const Expr *Place;
  /// The conditions that hold on the way to it.
  llvm::SmallVector<const Term *> Guards;
  /// What is read or stored.
  const Term *Value = nullptr;
  Cell *To = nullptr;
  /// The iteration has stored nothing yet, cells apart.
  bool Early = false;
  /// It is part of an update. Its store says by which operator.
  bool Updates = false;
  Combining By = {};
  /// What an atomic addition of integers adds, and what a swap expects. The
  /// value of an atomic is its answer.
  const Term *Amount = nullptr, *Expected = nullptr;
  /// The counter at which every iteration makes this store, though it may then
  /// not advance, as in `out[kept] = x; kept += x > 0`.
  const Cell *TentativeAt = nullptr;
  /// If its array is copied: the range of an algorithm or a vector that it
  /// stays in, if any. One that `Roams` is best taken to reach all of that.
  const Term *Within = nullptr;
  bool Roams = false;
};

/// The positive constant that a store adds to some value, or null.
inline const Term *incrementOf(const Visit &V) {
  const Term *By = V.Does == Visit::Write && V.Value && V.Value->K == Op::Add
                       ? V.Value->Operands[1]
                       : nullptr;
  return By && By->Number && llvm::SignExtend64(*By->Number, By->Ty->Bits) > 0
             ? By
             : nullptr;
}

/// A struct or array, and the way from it to a fixed member.
using MemberPath = std::pair<const Type *, llvm::SmallVector<int64_t>>;
MemberPath memberAt(const Term *Pointer);

class Trace {
public:
  /// `Unroll` follows loops with constant bounds pass by pass.
  Trace(Builder &B, const Iteration &Of, bool Unroll);
  /// Forgets what it has recorded, and runs the iteration.
  void run();

  Terms T;
  /// The roots of arrays that the iteration is taken to update and not to read,
  /// and of those that it is to have a copy of. Neither has cells.
  llvm::SetVector<const Term *> Updated, Copied;
  /// The roots of arrays that say how far counters move, and that no store may
  /// reach. Two reads of one element then agree.
  llvm::DenseSet<const Term *> Unstored;
  /// The members of updated elements that it stores to. The rest it may read.
  std::set<MemberPath> StoredMembers;
  /// The updated arrays with which it does more.
  llvm::SetVector<const Term *> Unfit;

  /// For each level: its index, the first value and the end. Code outside the
  /// map can compute those two.
  struct Axis {
    const Term *Index, *First, *End;
  };
  llvm::SmallVector<Axis, 2> Axes;
  std::vector<Visit> Visits;
  /// Each two are compared, so it gives up past this, unless the author
  /// vouches.
  static constexpr size_t MaxVisits = 30000;
  /// A loop comes before those inside it.
  std::deque<Passes> Loops;
  /// The conditions on the ways to a `goto` that leads back.
  llvm::SmallVector<const Term *> JumpsBack;
  bool isUnstored(const Term *Pointer) const {
    return Pointer->Roots.size() == 1 && Unstored.contains(Pointer->Roots[0]);
  }
  /// The loops around a visit.
  unsigned depthOf(const Visit &V) const;
  bool anyInLoop(llvm::function_ref<bool(const Visit &)> Is) const;
  /// Unrolling would have followed some loop further.
  bool CouldUnroll = false;

  Activation Root;
  std::map<CellKey, Cell> Cells;
  llvm::SmallVector<Cell *> overlapping(const Term *Base, int64_t Begin,
                                        int64_t End);

  /// The values that have been read from cells that dispense.
  llvm::DenseSet<const Term *> Dispensed;

  /// Where host code makes an exception, and what it is given for that.
  std::vector<std::pair<Activation *, llvm::SmallVector<const Term *>>>
      HostThrows;
  /// Cells whose old value matters to more than themselves, and where.
  llvm::MapVector<Cell *, Location> Misused;
  /// Why the record may be incomplete, and where. Empty if it is not.
  llvm::StringRef Doubt;
  Location DoubtAt;
  /// Whether that is host code, and whether the author can vouch for it.
  enum class Hazard : uint8_t { None, Possible, Certain } OfHost = Hazard::None;
  /// It did not get to the end of the iteration.
  bool gaveUp() const { return Steps > MaxSteps; }
  /// What multiplies complex numbers, by the size of a part.
  llvm::DenseMap<uint64_t, Function *> Products;
  ReductionFacts Reductions;

private:
  static constexpr int MaxSteps = 400000;

  /// Nothing where no path leads.
  struct State {
    HeldValues Memory;
    /// The conditions that hold on the way here.
    llvm::SmallVector<const Term *> Guards;
  };
  using Path = std::optional<State>;
  using Exits = std::vector<State>;

  // TraceControl.cpp
  void prepare(Block &Body);
  void pass();
  void markWriters();
  void enter(Activation &A, Terms::List Arguments);
  Path split(const Term *Condition);
  const Term *allOf(Terms::List Conditions);
  void merge(Path Other);
  void mergeAll(Exits &All);
  size_t pendingExits() const;
  void block(Statements Body);
  void statements(Statements Body);
  void stmt(const Stmt &S);
  void selection(const Stmt &S);
  const Term *value(const Expr *E);
  const Term *guarded(const Term *Condition, const Expr *E);
  const Term *shortCircuit(const Expr *E);
  const Term *native(const Expr *E, Terms::List Arguments);
  /// Notes that these values, and the way here, show outside the iteration.
  void observe(Terms::List Values);
  void doubt(llvm::StringRef Why);

  // TraceLoops.cpp
  bool iteration(const Stmt &S, Passes *Run = nullptr);
  bool generalise(State &Head, const State &Back,
                  llvm::DenseSet<const Term *> &General, bool First,
                  size_t Since);
  void loop(const Stmt &S);
  /// Code that is about to run again may have stored anywhere by then.
  void assumeStores() {
    ++Epoch;
    HasStored = true;
    Unchanged.clear();
  }
  void jumpBack(Statements Body, Terms::List Guards);

  // TraceCalls.cpp
  const Term *complexProduct(const Expr *E, Terms::List Arguments);
  bool leavesOwner(const Function &Callee, const Term *Counter);
  const Term *reenter(const Expr *E, Activation &A, Terms::List Arguments);
  /// A pointer from which the code in hand is about to step.
  const Term *released(const Term *Pointer);
  const Term *rangeOf(const Function &Callee, Terms::List Arguments);
  void recurse(Activation &A, Terms::List Arguments);
  const Term *call(const Expr *E, Terms::List Arguments);

  // TraceLargeCalls.cpp
  /// Null if the call is to be followed.
  const Term *largeCall(const Expr *E, Terms::List Arguments);

  // TraceHostCode.cpp
  /// Or else in a variable of the iteration.
  static bool isInConstantTable(const Term *Pointer);
  const Term *hostCall(const Expr *E, Terms::List Arguments);
  void readAnywhere(const Term *Pointer);
  void hostReaches(const Expr *E, const Variable &Parameter,
                   const Term *Pointer, bool OnlyReads);
  void hostHazard(const Expr *E, const llvm::Twine &Why, bool IsCertain);

  // TraceMemory.cpp
  const Term *variable(Variable *V);
  const Term *local(const Variable *V);
  const Term *address(const Expr *Place);
  Cell *cellAt(const Term *Pointer);
  const Term *elementsOf(const Term *Owner);
  Visit &visit(const Term *Pointer, Visit::Kind Does, const Expr *Place,
               const Term *Value, Cell *To = nullptr);
  const Term *held(const State &In, CellKey Key, const Type *Ty);
  const Term *settled(const State &In, const Term *Value);
  const Term *load(const Term *Pointer, const Expr *Place);
  const Term *loadLocal(const Term *Pointer);
  void store(const Term *Pointer, const Term *Value, const Expr *Place);
  void storeLocal(const Term *Pointer, const Term *Value);
  void storeShared(const Term *Pointer, const Term *Value, const Expr *Place,
                   bool Picked = false);
  void storeEach(const Term *Pointer, const Term *Value, const Expr *Place);
  llvm::SmallVector<const Term *> contents(const Term *Local);
  void markUnknown(const Term *Local, const Term *Value);
  llvm::SmallVector<Cell *> privateArray(const Term *Pointer);
  /// The variables that these lead to, by any number of steps.
  llvm::SetVector<const Term *> localsOf(Terms::List Values);
  /// Code that is not followed changes those, or `Only` some of them. Returns
  /// all the values that it finds.
  llvm::SetVector<const Term *>
  clobber(Terms::List Values,
          const llvm::SetVector<const Term *> *Only = nullptr);

  // TraceHeap.cpp
  const Term *allocation(const Expr *E, Terms::List Arguments);
  int64_t shelfOf(const Type *Ty);
  void storeInBlocks(const Term *Blocks, const Term *Value);
  /// What a value of this type may come from.
  llvm::SmallVector<const Term *> loadFromBlocks(const Term *Blocks,
                                                 const Type *Ty);
  /// Notes that shared memory leads to the blocks behind a value. Returns
  /// whether there are any.
  bool publish(const Term *Value);
  /// Notes whether a recursive function leaves an outer pointer where its
  /// callers find it.
  void noteLeft(const Term *Pointer, const Term *Value);
  /// What the pointers that a deeper call leaves may be derived from, given all
  /// that it can find.
  llvm::SmallVector<const Term *> leftByRecursion(Terms::List Found);
  /// Whether a library reads a byte of outer memory that holds pointers, as
  /// `memcpy` does.
  bool mayBePartOfPointer(const Term *Pointer) const;

  // ReductionFacts.cpp
  const Term *current(const Cell &C);
  void noteStore(const Cell &C, const Term *Value);
  void noteComparison(const Expr *E, unsigned I, const Term *Operand);
  /// Gives the cells of each selection a form that names their role in it.
  void recogniseSelections();

  // TraceUpdates.cpp
  bool isUpdated(const Term *Pointer) const;
  const Term *loadUpdated(const Term *Pointer, const Expr *Place);
  void storeUpdated(const Term *Pointer, const Term *Value, const Expr *Place);

  Builder &B;
  const Iteration &Of;
  bool Unroll;
  FunctionSet Recursive;
  /// Whether each is self-contained, and whether it is a short formula.
  llvm::DenseMap<const Function *, std::pair<bool, bool>> Kinds;
  /// For a callee that need not be followed, the globals that it reads.
  llvm::DenseMap<const Function *,
                 std::optional<llvm::SmallVector<const Expr *>>>
      ClosedCallees;

  Path Now;
  Activation *Current = nullptr;
  Exits *Breaks = nullptr, *Continues = nullptr, *Returns = nullptr;
  std::map<std::string, Exits> *Gotos = nullptr;
  const Term *Result = nullptr;
  llvm::DenseMap<const void *, const Term *> Addresses;
  /// A cell for each read of an updated array, whose base is the address read.
  std::deque<Cell> Elements;
  /// Those that nothing has been stored over.
  llvm::SmallVector<Cell *> Unchanged;
  llvm::DenseSet<const Term *> Published;
  llvm::SetVector<const Term *> AllocatedInRecursion;
  bool RecursionLeavesOuter = false;
  llvm::DenseMap<const Type *, int64_t> Shelves;
  /// The types that are members of a union with pointers.
  llvm::DenseSet<const Type *> Punned;
  /// Counts the changes to memory that is not followed.
  int64_t Epoch = 0;
  int Steps = 0;
  bool Again = false, HasStored = false, InRecursion = false;
  /// It drops no owners of outer objects but those that it has added.
  bool KeepsOwners = true;
  /// By the object: a variable for the least number of such owners.
  llvm::DenseMap<const Term *, const Term *> OwnOwners;
  /// An OpenMP directive lets one thread at a time run this.
  bool Synchronised = false;
};

/// An atomic by which an iteration may wait for another or lock it out, or
/// null.
const Visit *findWait(const Trace &Run);

/// The values that detours need, which are the first fields of the iteration's
/// own variable.
using Luggage = llvm::SmallVector<std::pair<std::string, const Expr *>>;

/// Redirects the accesses that a trace has found to written cells, in the
/// iteration and in its copies of callees, to a variable of the iteration, and
/// applies the detours. `Repeat` emits the redirected body, once or in a loop.
/// Fills in `Isolated`, or else `Obstacle`.
void isolate(Builder &B, Trace &Run, const Luggage &Carried,
             llvm::function_ref<void(Block)> Repeat, Sharing &Result);

} // namespace offloadcc

#endif
