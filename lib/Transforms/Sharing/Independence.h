// For each two accesses of a map that might meet: the proof that they do not,
// or what is to show that as the program runs.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_INDEPENDENCE_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_INDEPENDENCE_H

#include "Summary.h"

namespace offloadcc {

/// The ways in which two touches from one base can be kept apart. Each is zero,
/// with the guards that it needs. There are none if there is no such way. If
/// they may be `InStep`, they need be apart only between iterations.
llvm::SmallVector<Symbolic> waysApart(Numbering &Numbers, const Touch &A,
                                      const Touch &Other, bool InStep);
/// Whether it holds a quotient or a remainder of an index.
bool holdsDigit(const Symbols &Sums, const Symbolic &Value);
/// Whether its guards can hold where each level has two iterations or more.
bool isPlausible(Numbering &Numbers, const Symbolic &Way);
/// Whether some sample of sizes passes its guards and makes each level long.
bool suitsLongLevels(const Numbering &Numbers, const Symbolic &Way);
/// The least and the greatest distance from the other's base to the writer's at
/// which they meet only within an iteration. Unknown if there is none.
ByteRange harmlessDistances(Numbering &Numbers, const Span &Writer,
                            const Span &Other);

/// Whether it does no harm if the two meet within one iteration.
bool mayBeInStep(const Touch &A, const Touch &Other);

/// The bytes that a touch may reach in one iteration, as code computes them
/// from the indices before the map runs.
struct Forecast {
  /// Null if it always takes place.
  const Expr *When;
  /// Positions.
  const Expr *Begin, *End;
  /// What must hold for computing all that, or null.
  const Expr *Safe;
  /// It is one access, so neither empty nor unknown.
  bool IsExact;

  bool covers(const Forecast &Other) const {
    return sameExpr(Begin, Other.Begin) && sameExpr(End, Other.End) &&
           (!When || (Other.When && sameExpr(When, Other.When)));
  }
};

class Independence {
public:
  Independence(Builder &B, const Trace &Run, const Iteration &Of,
               llvm::DenseSet<const Expr *> Repeated);

  struct Sizes {
    const Touch *A, *Other;
    llvm::SmallVector<Symbolic> Ways;
  };
  struct Pair {
    const Span *Fixed, *Other;
    ByteRange Harmless = {};
  };
  /// Touches from one base, which sizes and offsets must keep apart.
  std::vector<Sizes> Measured;
  /// Spans whose ranges are compared. If those meet or are unknown, the runtime
  /// is asked whether the `Doubted` ones lie in two objects.
  std::vector<Pair> Compared, Doubted;
  /// Spans in vectors, which must be two.
  std::vector<Pair> Distinct;
  /// If that does not settle it, or the other has no fixed base: each iteration
  /// is forecast to avoid the fixed one.
  std::vector<Pair> Avoided;
  /// Or is seen to, as it runs.
  std::vector<Pair> Watched;
  /// Touches whose forecasts are compared with those of all other iterations.
  llvm::SetVector<const Touch *> Inspected;

  /// If not null: whether an iteration hands tickets back, which none may.
  const Expr *Returns = nullptr;

  /// Why the map cannot be shown to be independent. Empty if it can.
  std::string Obstacle;
  /// The stores for which that is so.
  llvm::SetVector<const Touch *> Obstructed;
  /// The bases that iterations are likely to meet in, which a repair may help.
  llvm::SetVector<const Term *> Contested;

  bool mayAsk() const { return Of.Asks; }
  bool needsNothing() const {
    return Measured.empty() && Compared.empty() && Distinct.empty() &&
           Doubted.empty() && Avoided.empty() && Watched.empty() &&
           Inspected.empty() && !Returns;
  }
  /// What `-Rpass` says of all this.
  Diagnostics remarks(Location Map) const;

  std::optional<Summary> Accesses;
  /// What an iteration must meet to reach a span, as far as data says that the
  /// map leaves alone.
  const Expr *whenReached(const Span &S);
  /// Empty if that cannot be computed.
  llvm::ArrayRef<Forecast> forecastsOf(const Touch &T);

private:
  void decide();
  void checkTicket(const Touch &Store, const Visit &Taken);
  bool commute(llvm::ArrayRef<const Touch *> Ours,
               llvm::ArrayRef<const Touch *> Theirs) const;
  bool canForecast(const Touch &T);
  bool canForecast(const Span &S);
  void rely(const Touch &T);
  bool mayMeet(const Term *Base, const Term *Other) const;
  bool ownersDiffer(const Term *Base, const Term *Other, bool InStep);
  void obstruct(const Touch &Store, const Touch &Other);
  void inspect(const Touch &Store, const Touch &Other);
  void withinBase(const Touch &Store, const Touch &Other);
  void betweenBases(const Span &Writer, const Span &Other);

  Builder &B;
  const Iteration &Of;
  VariableSet Addressed;
  llvm::DenseSet<const Expr *> Repeated;
  /// The atomic additions whose answers say where to store.
  llvm::DenseSet<const Visit *> Takers;
  Recomputer Recompute;
  Numbering InIteration;
  std::map<const Touch *, llvm::SmallVector<Forecast, 1>> Forecasts;
};

/// Emits what the program does before the map to see that it is independent,
/// and clears the result's `Holds` if it is not. Sets detours for the watches,
/// and adds what they need to `Carried`.
void emitTests(Builder &B, const Trace &Run, Independence &Plan,
               const Sharing &Result, Luggage &Carried);

/// Only those that show, without reading an array, that no store reaches what
/// is to be read before the map.
void emitEarlyTests(Builder &B, const Trace &Run, Independence &Plan,
                    const Expr *Holds);

/// Positions, as code has them.
struct Positions {
  const Expr *Begin, *End;
};
/// Sets the detours that stop the program if a watched access meets its fixed
/// span. `Index` is null unless the iteration's own variable can hold it.
void addWatches(Builder &B, Independence &Plan, Variable *Index,
                llvm::function_ref<Positions(const Span *)> RangeOf,
                Luggage &Carried);

/// Emits `Tests` so that they read a cell only if an iteration does, and clears
/// `Holds` where that may be too little. Returns a cell for which it cannot.
const Cell *emitWithSafeReads(Builder &B, const Trace &Run, const Iteration &Of,
                              const Expr *Holds, Block Tests);

const Expr *hasIterations(Builder &B, const Trace &Run);
/// Emits maps over all iterations, or loops that end as soon as `Until` holds.
/// `Body` is given their position.
void forEachIteration(Builder &B, const Trace &Run,
                      llvm::function_ref<void(const Expr *)> Body,
                      const Expr *Until = nullptr);
/// Emits a map that the compiler needs for itself, and so vouches for.
void emitOwnMap(Builder &B, Variable *Index, const Expr *Count, Block Body);

} // namespace offloadcc

#endif
