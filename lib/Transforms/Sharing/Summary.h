// The one summary of a map's accesses. Every store is in it, and what is not
// known of one is said to be unknown.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_SUMMARY_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_SUMMARY_H

#include "Numbering.h"
#include "offloadcc/Analysis/Accesses.h"

namespace offloadcc {

/// Conditions that all iterations agree on, and whether each holds.
using Conditions = llvm::SmallVector<std::pair<const Term *, bool>, 2>;

/// What the accesses are named as, which by C's rules keeps some apart.
struct Naming {
  const Type *Ty;
  /// If they are members of a struct, by name.
  const Type *Record = nullptr;
  uint64_t Member = 0;

  bool operator==(const Naming &) const = default;
};

/// A condition like `(x + y) % 2 == colour`. In all iterations that meet it,
/// `Of` leaves one remainder by `Count`.
struct Colour {
  std::pair<const Term *, bool> Test;
  Symbolic Of;
  int64_t Count = 0;
};

/// Some visits to neighbouring bytes, under the same conditions.
struct Touch {
  enum Role : uint8_t {
    Read,
    /// A read that was made before the map, or that is to be. No store may
    /// reach it, not even one of its own iteration.
    Constant,
    Write,
    Atomic,
    /// The map works on copies, which it merges afterwards.
    Copied,
  };
  Role Does;
  /// Code outside the map can compute it if it has an `Outside`.
  const Term *Base;
  /// In bytes from the base.
  Symbolic Offset, End;
  /// If not null, nothing more is known than that it stays there.
  const Term *Home = nullptr;
  std::vector<Symbolic> Facts;
  Conditions When;
  Colour Hue;
  llvm::SmallVector<const Visit *, 1> Visits;
  llvm::SmallVector<Naming, 1> Names;
  /// Over all iterations. Either end may be unknown.
  ByteRange Bytes;
  /// Its address comes from data, or only data says when it takes place.
  bool FromData = false, Guessed = false;
  /// If its offset holds a ticket: that symbol, and the ticket's length.
  std::optional<unsigned> Ticket;
  Symbolic Amount;

  bool reads() const { return Does == Read || Does == Constant; }
  const Visit &first() const { return *Visits.front(); }
};

/// The touches of one role from one base. Those whose addresses come from data
/// have a span of their own.
struct Span {
  llvm::SmallVector<const Touch *> Touches;
  /// What all of them need.
  Conditions When;
  llvm::SmallVector<Naming> Names;
  ByteRange Bytes;
  bool FromData = false;
  /// A condition that is not understood may keep it inside its array, while its
  /// bytes reach into the next.
  bool Overhangs = false;
  /// The stores to its base reach all that it does, and so stand for it.
  bool IsPartOfStore = false;

  const Touch &first() const { return *Touches.front(); }
  const Term *base() const { return first().Base; }
};

struct Summary {
  /// `Repeated` has the places of reads that are also made before the map.
  Summary(Builder &B, const Trace &Run, bool ByTypes,
          const llvm::DenseSet<const Expr *> &Repeated);

  Numbering Numbers;
  std::deque<Touch> Touches;
  std::deque<Span> Spans;

  /// Where the vector may lie whose elements a base points to. Empty if it is
  /// not known to be a vector's.
  llvm::ArrayRef<Touch> ownersOf(const Term *Base);
  bool namesMayMeet(llvm::ArrayRef<Naming> Ours,
                    llvm::ArrayRef<Naming> Theirs) const;

private:
  using Sink = llvm::function_ref<void(Touch)>;
  void inHome(Touch New, const Term *Home, Sink Take);
  /// Gives `Take` a touch for each case of a visit.
  void split(const Visit &V, Touch::Role Does, Sink Take);
  /// Joins a touch to a neighbour, if it has one.
  void add(Touch New);
  void addOwner(const Visit &Read);

  /// C's rules on aliasing hold.
  bool ByTypes;
  /// By their base, role and home.
  std::map<std::tuple<const Term *, Touch::Role, const Term *>,
           llvm::SmallVector<Touch *>>
      ByBase;
  /// By the address of the field that points to the elements.
  std::map<const Term *, std::vector<Touch>> Owners;
};

/// Whether a stride is an argument, like that of a BLAS routine.
bool mayHaveEitherSign(const Symbols &Sums, const Symbolic &Stride);
/// The size of the variable that a base is the address of, or zero.
uint64_t wholeSize(const Term *Base);
/// What the author would call the array of an access.
std::string nameOf(const Touch &T);

} // namespace offloadcc

#endif
