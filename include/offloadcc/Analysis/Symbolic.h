// Integers as polynomials in an entry's arguments and its loop indices.

#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_H

#include "offloadcc/IR/Builder.h"
#include <set>

namespace offloadcc {

/// The coefficient of each sorted product of symbols. None is zero.
using Polynomial = std::map<std::vector<unsigned>, int64_t>;

/// An integer, or an unknown one. It equals its polynomial provided that none
/// of its guards is negative. Those hold no index, so the host can test them.
/// They stand for what C leaves to the run, such as that nothing wraps around.
class Symbolic {
public:
  Symbolic() = default;
  Symbolic(int64_t Constant);
  static Symbolic symbol(unsigned Number);

  explicit operator bool() const { return Known; }
  std::optional<int64_t> constant() const;
  /// The same value, under the guards of both. Unknown if either is.
  Symbolic provided(const Symbolic &Other) const;

  Symbolic operator+(const Symbolic &Other) const;
  Symbolic operator*(const Symbolic &Other) const;
  Symbolic operator-(const Symbolic &Other) const {
    return *this + (Other * -1);
  }
  bool operator<(const Symbolic &Other) const {
    return std::tie(Known, Terms, Guards) <
           std::tie(Other.Known, Other.Terms, Other.Guards);
  }

  bool holds(unsigned Number) const {
    return llvm::any_of(Terms, [&](const auto &Term) {
      return llvm::is_contained(Term.first, Number);
    });
  }
  /// As `Factor * Number + Rest`, with that symbol in neither.
  std::pair<Symbolic, Symbolic> linearIn(unsigned Number) const;

  /// As `Quotient * Divisor + Remainder`, by long division.
  std::pair<Symbolic, Symbolic> dividedBy(const Symbolic &Divisor) const;
  /// Whether that leaves no remainder. False if the value is unknown.
  bool isMultipleOf(const Symbolic &Divisor) const {
    return dividedBy(Divisor).second.constant() == 0;
  }
  /// Whether it has terms, and all their coefficients are negative.
  bool falls() const;
  /// Whether its leading term has a lower degree, or else a smaller factor.
  bool isFinerThan(const Symbolic &Other) const;

  Polynomial Terms;
  std::set<Polynomial> Guards;

private:
  bool Known = false;
};

/// Whether `High - Low` is a constant, and not negative.
bool isAtMost(const Symbolic &Low, const Symbolic &High);

/// What the symbols stand for. Each is invariant, so that the host can compute
/// it before any launch, or else is an index with bounds. Those bounds hold
/// only earlier symbols.
class Symbols {
public:
  explicit Symbols(Builder &B) : B(B) {}

  Symbolic argument(Variable *V);
  /// The symbol for an integer that `Value` computes.
  Symbolic invariant(const Expr *Value, const llvm::Twine &Text);
  /// A new symbol that is at least `Low` and at most `High`.
  Symbolic index(const Symbolic &Low, const Symbolic &High);
  /// The same, but either bound may be unknown. One that `Counts` the passes of
  /// a loop lies inside all others, so that any of them may bound it.
  Symbolic variable(const Symbolic &Low, const Symbolic &High,
                    bool Counts = false);
  Symbolic quotient(const Symbolic &Dividend, const Symbolic &Divisor);
  Symbolic remainder(const Symbolic &Dividend, const Symbolic &Divisor);
  /// With `k` for each `k / m * m + k % m`, which a collapsed nest is full of.
  Symbolic recombined(Symbolic Value) const;
  Symbolic extreme(bool Greatest, const Symbolic &A, const Symbolic &Other);

  /// An index `k` as `k / m * m + k % m`, if the value holds such parts of it.
  /// `Digits` gets the indices in the result.
  Symbolic inDigits(const Symbolic &Value, unsigned Index,
                    std::vector<unsigned> &Digits) const;

  bool isIndex(unsigned Number) const { return !All[Number].Value; }
  bool counts(unsigned Number) const { return All[Number].Counts; }
  /// Whether an index is a quotient or a remainder.
  bool isDigit(unsigned Number) const {
    return llvm::any_of(Divisions, [&](const Division &Each) {
      return Each.Quotient.holds(Number) || Each.Remainder.holds(Number);
    });
  }
  /// The latest index in a value.
  std::optional<unsigned> innermost(const Symbolic &Value) const;
  /// An invariant bound of a value.
  Symbolic bound(bool Upper, const Symbolic &Value);
  /// Zero, with the guard that `Value` is never negative.
  Symbolic notNegative(const Symbolic &Value);
  /// Whether types and `Given` show that an invariant is not negative.
  bool isEvident(const Symbolic &Value) const;
  /// `Value`, provided that a type narrower than 64 bits can hold it.
  Symbolic fitted(const Symbolic &Value, const Type *Ty);

  /// What is not negative at the place for which bounds are wanted. Each
  /// bounds its innermost index.
  std::vector<Symbolic> Facts;
  /// Invariants that are never negative.
  std::vector<Symbolic> Given;

  /// Host code for an invariant value. It gives OFFLOADCC_UNBOUNDED if the
  /// value is unknown, overflows, or has a guard that fails.
  const Expr *emit(const Symbolic &Value) const;
  std::string describe(const Polynomial &Terms) const;

private:
  struct Symbol {
    /// Null for an index.
    const Expr *Value;
    std::string Text;
    Symbolic Low, High;
    bool Counts = false;
  };

  /// Of a dividend that holds an index. Its results are indices too.
  struct Division {
    Symbolic Dividend, Divisor, Quotient, Remainder;
  };

  Symbolic boundBy(const Symbolic &Fact, unsigned Index, const Symbolic &Times,
                   bool Upper);
  Division divide(const Symbolic &Dividend, const Symbolic &Divisor);
  const Expr *emit(const Polynomial &Terms) const;
  const Expr *call(Intrinsic Id, const Expr *A, const Expr *Other) const;
  Symbolic derived(Intrinsic Id, const Symbolic &A, const Symbolic &Other);

  Builder &B;
  std::vector<Symbol> All;
  std::vector<Division> Divisions;
  std::vector<std::pair<const Expr *, unsigned>> Invariants;
  /// How many facts the bound in hand has tried.
  unsigned Tried = 0, Depth = 0;
  std::map<std::tuple<Intrinsic, Polynomial, Polynomial>, Symbolic> Derived;
};

} // namespace offloadcc

#endif
