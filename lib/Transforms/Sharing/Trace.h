// Runs one iteration on symbols, through its calls, and records what it does to
// memory whose address is the same in every iteration.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_TRACE_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_TRACE_H

#include "ReductionFacts.h"
#include "Sharing.h"
#include "Terms.h"
#include "offloadcc/IR/Walk.h"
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

/// One call of a function, with a copy of its code in which each call is a
/// statement.
struct Activation {
  Function *Code = nullptr;
  const Function *Source = nullptr;
  const Activation *Caller = nullptr;
  Location CalledAt;
  llvm::MapVector<const Expr *, std::unique_ptr<Activation>> Callees;
  /// For places, and for what the pointers inside them point to.
  Reaches Places, Pointers;
  /// The places that are read or assigned, and hold a written cell.
  llvm::SetVector<const Expr *> Touching;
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
  /// Tests of whether it is also used by another name, and in another way.
  llvm::SmallVector<const Expr *, 0> Clashes;
  bool Read = false, StoresOld = false;

  int64_t end() const { return Offset + static_cast<int64_t>(Place->Ty->Size); }
};

/// The stores that may hit one object in every iteration, by their location.
using Locations = std::set<std::tuple<llvm::StringRef, unsigned, unsigned>>;
inline Locations::key_type keyOf(Location Loc) {
  return {Loc.File, Loc.Line, Loc.Column};
}

class Trace {
public:
  /// `Unroll` follows loops with constant bounds pass by pass. Without any
  /// `Stores` it searches for some, and gives up early unless it is `Thorough`.
  Trace(Builder &B, const Function &In, const Block &Body, Variable *Index,
        const Locations &Stores, bool Unroll, bool Thorough);

  Activation Root;
  using CellKey = std::pair<unsigned, int64_t>;
  std::map<CellKey, Cell> Cells;
  llvm::SmallVector<Cell *> overlapping(const Term *Base, int64_t Begin,
                                        int64_t End);

  /// Cells whose old value matters to more than themselves, and where.
  llvm::MapVector<Cell *, Location> Misused;
  /// Why the record may be incomplete, and where. Empty if it is not.
  llvm::StringRef Doubt;
  Location DoubtAt;
  /// One of the stores is in a loop whose passes the index does not share out.
  bool SurelyShared = false;
  /// A store that is not among them hits a fixed object all the same.
  bool FoundMore = false;
  /// It did not get to the end of the iteration.
  bool gaveUp() const { return Steps > StepLimit; }
  /// What multiplies complex numbers, by the size of a part.
  llvm::DenseMap<uint64_t, Function *> Products;
  ReductionFacts Reductions;

private:
  /// Nothing where no path leads.
  struct State {
    /// By the Id of a base, and an offset.
    std::map<CellKey, const Term *> Memory;
    /// The conditions that hold on the way here.
    llvm::SmallVector<const Term *> Guards;
  };
  using Path = std::optional<State>;
  using Exits = std::vector<State>;

  // TraceControl.cpp
  void pass();
  void enter(Activation &A, Terms::List Arguments);
  Path split(const Term *Condition);
  const Term *allOf(Terms::List Conditions);
  void merge(Path Other);
  void mergeAll(Exits &All);
  size_t pendingExits() const;
  void block(Statements Body);
  void stmt(const Stmt &S);
  void selection(const Stmt &S);
  bool iteration(const Stmt &S);
  void loop(const Stmt &S);
  const Term *value(const Expr *E);
  const Term *guarded(const Term *Condition, const Expr *E);
  const Term *shortCircuit(const Expr *E);
  const Term *call(const Expr *E, Terms::List Arguments);
  const Term *complexProduct(const Expr *E, Terms::List Arguments);
  /// Notes that these values, and the way here, show outside the iteration.
  void observe(Terms::List Values);
  void doubt(llvm::StringRef Why);

  // TraceMemory.cpp
  const Term *variable(Variable *V);
  const Term *local(const Variable *V);
  const Term *address(const Expr *Place);
  Cell &cell(const Term *Pointer);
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
  void forget(State &In, const Term *Local);
  llvm::SmallVector<Cell *> privateArray(const Term *Pointer);
  /// Code that is not followed may read and write through these.
  void escape(Terms::List Values);

  // ReductionFacts.cpp
  const Term *current(const Cell &C);
  void noteStore(const Cell &C, const Term *Value);
  void noteComparison(const Expr *E, unsigned I, const Term *Operand);
  /// Gives the cells of each selection a form that names their role in it.
  void recogniseSelections();

  // TraceAliases.cpp
  struct Visit;
  void access(const Term *Pointer, const Cell &To);
  const Expr *meets(const Visit &A, const Cell &C,
                    const VariableSet &Addressed);
  void checkAliases();
  void findClashes(const VariableSet &Addressed);

  // TraceGuards.cpp
  llvm::SmallVector<const Term *> guardsInLoop() const;
  /// Whether each pass of a loop is for one iteration, as with `if (k == i)`.
  bool isOneIterationPerPass() const;
  /// Whether a loop starts its stores at one place in all iterations, as
  /// `strcpy` does, although each decides for itself when to stop.
  bool startsAlike(const Term *Pointer) const;
  /// A test like `i == 0` that lies on the way here, if there is one.
  const Term *singleIterationGuard() const;
  /// Whether the same such test has led to every store to this address so far.
  bool isOnlyWriter(const Term *Pointer);

  Builder &B;
  Terms T;
  const Function &In;
  Variable *Index;
  const Locations &Stores;
  bool Unroll, Thorough;

  Path Now;
  Activation *Current = nullptr;
  Exits *Breaks = nullptr, *Continues = nullptr, *Returns = nullptr;
  std::map<std::string, Exits> *Gotos = nullptr;
  const Term *Result = nullptr;
  /// The number of guards where the outermost loop began.
  std::optional<size_t> LoopGuards;
  /// A loop around here runs on the values of one of its first iterations. If
  /// none does, an exact address is the same in all of them.
  bool InFirstIterations = false;
  llvm::DenseSet<const Term *> LoopConditions;
  int StepLimit = 0;
  llvm::DenseMap<const void *, const Term *> Addresses;
  /// Counts the changes to memory that is not followed.
  int64_t Epoch = 0;
  int Steps = 0;
  bool Again = false;
  /// OpenMP has rules of its own for what threads share.
  bool InDirective = false;
  /// A thorough search is following a recursive call.
  bool Reentered = false;

  /// An access to memory outside the iteration.
  struct Visit {
    const Term *Pointer;
    Location Loc;
    /// What had been written by then.
    size_t Writes;
    const Cell *To = nullptr;
    /// The conditions on the way to it that all iterations agree on.
    const Term *When = nullptr;
    /// No condition lies on the way to it.
    bool Always = false;
  };
  std::vector<Visit> Accesses;
  llvm::SetVector<Cell *> Writes;
  std::map<CellKey, const Term *> OnlyWriters;
  /// Stores that were met, and those of them that were found to be shared.
  Locations Met, Understood;
};

/// Redirects the accesses that a trace has found to written cells, in the
/// iteration and in its copies of callees, to a variable of the iteration.
/// Fills in `Isolated`, or else `Obstacle`.
void isolate(Builder &B, Trace &Run, Sharing &Result);

} // namespace offloadcc

#endif
