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

  /// As `Factor * Number + Rest`, with that symbol in neither.
  std::pair<Symbolic, Symbolic> linearIn(unsigned Number) const;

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
  /// A new symbol that is at least `Low` and at most `High`.
  Symbolic index(const Symbolic &Low, const Symbolic &High);
  Symbolic quotient(const Symbolic &Dividend, const Symbolic &Divisor);
  Symbolic remainder(const Symbolic &Dividend, const Symbolic &Divisor);
  /// With `k` for each `k / m * m + k % m`, which a collapsed nest is full of.
  Symbolic recombined(Symbolic Value) const;
  Symbolic extreme(bool Greatest, const Symbolic &A, const Symbolic &Other);

  /// The latest index in a value.
  std::optional<unsigned> innermost(const Symbolic &Value) const;
  /// An invariant bound of a value.
  Symbolic bound(bool Upper, Symbolic Value) const;
  /// Zero, with the guard that `Value` is never negative.
  Symbolic notNegative(const Symbolic &Value) const;
  /// `Value`, provided that a type narrower than 64 bits can hold it.
  Symbolic fitted(const Symbolic &Value, const Type *Ty) const;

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
  };

  /// Of a dividend that holds an index. Its results are indices too.
  struct Division {
    Symbolic Dividend, Divisor, Quotient, Remainder;
  };

  Division divide(const Symbolic &Dividend, const Symbolic &Divisor);
  const Expr *emit(const Polynomial &Terms) const;
  const Expr *call(Intrinsic Id, const Expr *A, const Expr *Other) const;
  Symbolic derived(Intrinsic Id, const Symbolic &A, const Symbolic &Other);

  Builder &B;
  std::vector<Symbol> All;
  std::vector<Division> Divisions;
  llvm::DenseMap<const Variable *, unsigned> Arguments;
  std::map<std::tuple<Intrinsic, Polynomial, Polynomial>, Symbolic> Derived;
};

} // namespace offloadcc

#endif
