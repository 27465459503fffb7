// Symbolic values. Equal computations give the same term.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_TERMS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_TERMS_H

#include "Forms.h"
#include "offloadcc/Analysis/Address.h"
#include "offloadcc/IR/Builder.h"
#include "llvm/Support/Allocator.h"

namespace offloadcc {

/// Where a pointer points. The base is a variable of the iteration, or a
/// pointer that all iterations agree on.
struct Pointee : Address<const Term *> {
  /// The bytes of the array that it cannot leave. Empty if that is not known.
  int64_t Begin = 0, End = 0;

  bool isBounded() const { return Begin < End; }
  bool operator==(const Pointee &) const = default;
  Pointee advanced(std::optional<int64_t> Count, uint64_t Bytes) const {
    return {Address::advanced(Count, Bytes), Begin, End};
  }
};

/// One run of a loop.
struct Passes {
  /// The conditions on the way to it, and those that a pass meets on its way to
  /// the next.
  llvm::SmallVector<const Term *> Entered, Continues;
  /// Its condition, in any pass.
  const Term *Test = nullptr;
  /// Nothing but one of those conditions ends it.
  bool HasOneExit = false;
  /// The number of visits to memory by its start, and by its end.
  size_t FirstVisit = 0, Visits = 0;
  /// A term with a lower Id is the same in all passes.
  unsigned FirstTerm = 0;
  llvm::SmallVector<const Term *> Carried;
};

struct Term {
  /// Variable stands for a value of which nothing more is known.
  Op K = Op::Variable;
  const Type *Ty = nullptr;
  unsigned Id = 0;
  llvm::SmallVector<const Term *, 3> Operands;
  /// The operator that gave it, if `apply` can do so again.
  const Expr *Node = nullptr;
  /// Of a field, or the address of one.
  uint64_t Member = 0;
  Form Is;
  /// A cell besides that of `Is` on which it depends, if there is one.
  Cell *Also = nullptr;
  std::optional<int64_t> Number;
  /// How code outside the map can compute it, if it can.
  const Expr *Outside = nullptr;
  /// It may depend on the index.
  bool Varies = false;
  bool IsIndex = false, IsZero = false;
  /// It is the address of a variable of the iteration.
  bool IsLocal = false;
  /// That variable stands for the blocks that one place in the code allocates.
  bool IsAllocated = false;
  /// How many choices lie on a path to its leaves.
  unsigned Choices = 0;
  Pointee At;
  /// The pointers that it may be derived from.
  llvm::SmallVector<const Term *, 1> Roots;
  /// The same, but with the address of an array or a range in place of a root,
  /// if it cannot leave that. `&p[i].v[k]` has the root `p` and the home
  /// `&p[i].v`.
  llvm::SmallVector<const Term *, 1> Homes;
  /// Of a pointer that was read from a field that owns its target: the address
  /// of that field.
  mutable const Term *Owner = nullptr;
  /// The atomics on whose answers it may depend.
  llvm::SmallVector<const Expr *, 0> Answers;
  /// It is the same throughout an iteration.
  bool Steady = false;
  /// Of a value that a loop carries: what it is before the loop, and after one
  /// more pass. Either may be null.
  mutable const Term *Start = nullptr, *Next = nullptr;
  mutable const Passes *Loop = nullptr;
};

inline int64_t sizeAt(const Term *Pointer) {
  return static_cast<int64_t>(Pointer->Ty->Element->Size);
}

/// Whether a pointer has one known target, in a local variable or outside.
inline bool isExact(const Term *Pointer, bool Local) {
  return Pointer->At.Offset && Pointer->At.Base->IsLocal == Local &&
         (Local || Pointer->Outside);
}

/// Whether a pointer may lead outside the iteration's variables.
inline bool mayBeOuter(const Term *Pointer) {
  return llvm::any_of(Pointer->Roots,
                      [](const Term *R) { return !R->IsLocal; });
}

/// Whether it may lead into one of them.
inline bool mayBeLocal(const Term *Pointer) {
  return llvm::any_of(Pointer->Roots, [](const Term *R) { return R->IsLocal; });
}

/// The conditions that `Condition` is the conjunction of, if it `Holds`, and
/// whether each holds.
void forEachConjunct(const Term *Condition, bool Holds,
                     llvm::function_ref<void(const Term *, bool)> F);

/// Whether that finds any besides the condition itself.
inline bool isConjunction(const Term *Condition, bool Holds) {
  return Condition->K == Op::Select &&
         (Condition->Operands[1]->Number == !Holds ||
          Condition->Operands[2]->Number == !Holds);
}

/// What an Offset or AddressOf gives, with expressions for its operands.
const Expr *stepped(Builder &B, const Term *Step, Builder::Exprs Operands);

/// Whether a pointer is a choice that is worth following into each arm.
bool isOpenChoice(const Term *Pointer);

class Terms {
public:
  using List = llvm::ArrayRef<const Term *>;
  explicit Terms(Builder &B) : B(B) {}

  /// If the iteration allocates: the local root of a null pointer, which every
  /// container starts with, and of one that is not initialised.
  const Term *Nowhere = nullptr;
  bool isNowhere(const Term *Pointer) const {
    return Pointer->Roots.size() == 1 && Pointer->Roots[0] == Nowhere;
  }

  const Term *add(Term T);
  /// A new value that depends on `Inputs` in an unknown way.
  const Term *unknown(const Type *Ty, List Inputs = {}, bool Varies = false);
  /// A new value that may be either of two, from different passes of a loop
  /// that started when there were `Since` terms.
  const Term *either(const Term *A, const Term *Other, size_t Since);
  size_t size() const { return Storage.size(); }
  const std::deque<Term> &all() const { return Storage; }
  /// A home of the elements from one pointer up to another.
  const Term *range(const Term *First, const Term *Last);
  /// The same value, whose pointers have other homes in place of one, or of all
  /// if that is null.
  const Term *rehoused(const Term *Value, const Term *From, List To);
  /// Whether a result of `either` already allows for that value.
  static bool covers(const Term *General, const Term *Value);
  const Term *number(const Type *Ty, int64_t Value);
  const Term *truth(bool Value) { return number(B.Types.boolType(), Value); }

  /// What E's own operator gives for these operands.
  const Term *apply(const Expr *E, List Operands);
  const Term *apply(Op K, const Type *Ty, List Operands);
  const Term *choice(const Term *Condition, const Term *Then, const Term *Else);
  /// How a value depends on cells where a free condition has this outcome.
  const Term *assuming(const Term *Value, const Term *Condition, bool Holds);
  const Term *aggregate(const Type *Ty, List Members);
  const Term *member(const Term *Whole, uint64_t I);

  /// The address of a field or element of what a pointer points to.
  const Term *addressOfField(const Term *Pointer, uint64_t I);
  const Term *addressOfElement(const Term *Pointer, const Term *I);
  const Term *addressOfMember(const Term *Pointer, uint64_t I);

private:
  const Term *intern(const Expr &Node, List Operands,
                     llvm::function_ref<void(Term &)> Complete);
  const Term *boundChoice(const Term *Condition, const Term *Then,
                          const Term *Else);
  const Term *offset(const Expr *E, const Term *Pointer, const Term *Count);
  /// The same operator on other operands.
  const Term *again(const Term *Value, List Operands);
  const Term *decided(const Term *I, const Term *Test, bool Holds);
  /// `Step` for each pointer and index that these may choose, or null if they
  /// choose among no fixed objects.
  const Term *
  stepEach(const Term *Pointer, const Term *I,
           llvm::function_ref<const Term *(const Term *, const Term *)> Step);

  Builder &B;
  std::deque<Term> Storage;
  llvm::BumpPtrAllocator Keys;
  llvm::DenseMap<llvm::ArrayRef<uint64_t>, const Term *> Interned;
  std::map<std::tuple<unsigned, unsigned, bool>, const Term *> Assumed;
};

inline bool startsWith(Terms::List Guards, Terms::List Prefix) {
  return Guards.take_front(Prefix.size()) == Prefix;
}

/// The number of scalars in T, or more than any limit if it holds a union.
uint64_t scalarsIn(const Type *T);
/// A value with more scalars than this is not followed scalar by scalar.
constexpr uint64_t MaxScalars = 256;

} // namespace offloadcc

#endif
