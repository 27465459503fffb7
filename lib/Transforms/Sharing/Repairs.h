// Dependences that have a parallel form. Most divide a map into parts, each of
// which runs its iterations in order and on memory of its own.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_REPAIRS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_REPAIRS_H

#include "Independence.h"

namespace offloadcc {

/// Whether an iteration has little code, and no loop if `LoopsCount`.
bool isBrief(const Trace &Run, bool LoopsCount);

/// How many parts a CPU wants. If the order shows, threads have no say.
const Expr *partsFor(Builder &B, const Expr *Count, bool IsBrief,
                     bool HasOrder);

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

private:
  struct Scan {
    Cell *Of;
    Combining By;
    /// What one iteration combines it with.
    const Expr *Step;
    /// Its value at the start of each part, and at the end.
    Variable *Starts;
  };

  /// The visits to those members of an array that have one type and operator.
  struct Updates {
    const Visit *Store;
    llvm::SmallVector<const Visit *> Visits;
  };

  // Repairs.cpp
  /// Returns whether there was an array that its repair does not suit.
  bool dropUnfit();
  void divide(const Summary &Accesses, Sharing &Result);
  void loopOverPart(const Expr *Which, Block Body, bool IsSimd = false) const;
  const Expr *call(llvm::StringRef Member, const Type *Result,
                   Builder::Exprs Arguments) const;
  // Scatters.cpp
  /// Empty unless they are all that the map stores to the array.
  std::vector<Updates> updatesOf(const Term *Root) const;
  void scatter(const Span &S, const Updates &Some, Symbols &Sums,
               Luggage &Carried, Sharing &Result);
  void mergeWindows(const Expr *Windows, const Visit &Store, const Expr *Base);
  // FilledFirst.cpp
  /// Zero, with the guards under which an array is scratch.
  Symbolic whenFilledFirst(Numbering &Numbers, const Span &S) const;
  // Scratch.cpp
  void copy(const Span &S, Numbering &Numbers, Luggage &Carried,
            Sharing &Result);
  // Scans.cpp
  /// Returns whether it has found more.
  bool findScans();
  void firstPass(const Summary &Accesses, Sharing &Result);

  Builder &B;
  Trace &Run;
  const Iteration &Of;
  std::vector<Scan> Scans;
  Variable *Part = nullptr;
  const Expr *Count = nullptr, *Parts = nullptr, *Length = nullptr;
};

/// The most parts on a CPU, and on a device.
constexpr int64_t MaxCpuParts = 256, MaxDeviceParts = 4096;

} // namespace offloadcc

#endif
