// Traced integers and addresses as polynomials, with the bounds that the
// conditions on the way to them give.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_NUMBERING_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_NUMBERING_H

#include "Recompute.h"
#include "offloadcc/Analysis/Symbolic.h"

namespace offloadcc {

inline bool holdsIndex(const Symbols &Sums, llvm::ArrayRef<unsigned> Product) {
  return llvm::any_of(Product, [&](unsigned N) { return Sums.isIndex(N); });
}
std::set<unsigned> indicesIn(const Symbols &Sums, const Symbolic &Value);

class Numbering {
public:
  /// The invariants are what code outside the map can compute. With `Inside`,
  /// they are what that can: then a bound holds for one iteration.
  Numbering(Builder &B, const Trace &Run, Recomputer *Inside = nullptr);

  /// Calls `Done` once for each way through the choices that `Prepare` meets,
  /// in a state where `Guards` and those choices hold.
  void forEachCase(Terms::List Guards, llvm::function_ref<void()> Prepare,
                   llvm::function_ref<void()> Done);
  /// An integer, or the position that a pointer holds.
  Symbolic of(const Term *Value);
  /// What a pointer is at some distance from.
  const Term *baseOf(const Term *Pointer);
  /// What a choice comes to, if that is decided.
  const Term *settled(const Term *Value);
  void assume(const Term *Condition, bool Holds);

  /// Whether a value holds a symbol that stands for data.
  bool isFromData(const Symbolic &Value) const;

  /// Whether it holds no symbol that changes in a loop.
  bool isOutside(const Symbolic &Value, const Passes &Loop) const {
    std::optional<unsigned> Index = Sums.innermost(Value);
    return Value && Index < Sums.innermost(Fixed.at(&Loop));
  }

  Symbols Sums;
  /// The symbol of each level's index.
  llvm::SmallVector<unsigned, 2> Axes;
  /// The symbols for the start of a stretch that one iteration has to itself:
  /// the counter that hands it out, and its length.
  struct Ticket {
    const Term *Counter, *Amount;
    /// The atomic addition or the increment. Null for a running sum, whose
    /// amount is its next value and not the difference.
    const Visit *Taken = nullptr;
  };
  std::map<unsigned, Ticket> Tickets;

  /// The loop that each of these conditions keeps going.
  llvm::DenseMap<const Term *, const Passes *> Continuing;

  /// The conditions of this case, in order.
  llvm::MapVector<const Term *, bool> Decided;
  /// One of them varies, and says nothing exact about indices.
  bool Guesses = false;
  /// Zero, with the guards under which no loop's index wraps around.
  Symbolic Valid;

private:
  /// How much one pass adds to what a loop carries. `Most` may be unknown.
  struct Stride {
    Symbolic Least, Most;
  };

  // Numbering.cpp
  const Expr *computed(const Term *Value);
  Symbolic atom(const Term *Value);
  Symbolic narrowed(const Term *Value, const Symbolic &Exact);
  Symbolic divided(const Term *Value);
  Symbolic convert(const Term *Value);
  bool isSameInEachPass(const Term *Value, const Passes &Loop);
  Stride strideOf(const Term *Next, const Term *Carried);
  Symbolic carried(const Term *Value);

  // NumberingCases.cpp
  Symbolic excess(const Term *Test, bool Holds, const Passes *Loop);
  void boundByEarlierPass(const Passes &Loop);
  void tryCase(Terms::List Guards, llvm::function_ref<void()> Prepare,
               llvm::function_ref<void()> Done);

  Builder &B;
  Recomputer *Inside;
  /// By the term or the loop. These last from case to case.
  llvm::DenseMap<const void *, Symbolic> Fixed;
  llvm::DenseSet<unsigned> Data;

  llvm::DenseMap<const Term *, Symbolic> Known;
  llvm::SmallVector<std::pair<const Term *, bool>> Chosen;
  /// The condition that it would help most to decide.
  const Term *Fork = nullptr;
  bool IsImpossible = false;
  /// The terms that the search for one stride has seen.
  unsigned Strides = 0;
  size_t Forks = 0;
  llvm::SetVector<const Passes *> Counted;
  /// Carried values that could wrap around, with what must fit their type, and
  /// those for which it does not.
  llvm::SmallVector<std::pair<const Term *, Symbolic>> Narrow;
  llvm::DenseSet<const Term *> Wrapping;
  /// The facts that need not have held in a loop's earlier passes.
  llvm::SmallVector<size_t> Passing;
};

} // namespace offloadcc

#endif
