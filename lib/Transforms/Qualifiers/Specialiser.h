// Copying functions by the qualifiers of their arguments. Spaces and shapes are
// the two kinds of qualifier, and each has a subclass.
//
// A variable's type is the join of all that flows into it. What a pointer to
// private memory points to must have the same qualifiers on both sides of an
// assignment or call, so that part also flows backwards. A function is copied
// again and again, under ever wider types, until none changes; the last copy is
// the result.

#ifndef OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_SPECIALISER_H
#define OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_SPECIALISER_H

#include "offloadcc/Analysis/Report.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace offloadcc {

class Specialiser {
public:
  virtual ~Specialiser() = default;

  /// What was found in the last pass over each copy.
  Findings Found;

protected:
  explicit Specialiser(Module &M) : B(M), Types(M.Types) {}

  /// The types that the fields of a record are yet to be raised to.
  struct PutOff {
    const Expr *Record;
    std::vector<const Type *> Fields;
  };

  struct Instance {
    Function *Source, *Copy;
    unsigned Context;
    llvm::DenseMap<const Variable *, Variable *> Variables;
    /// For each call in the source, what its user needs of the result.
    llvm::DenseMap<const Expr *, const Type *> Wanted;
    llvm::DenseMap<const Expr *, const Expr *> SourceCalls;
    /// By the variable through which a record is reached.
    llvm::MapVector<const Variable *, std::vector<PutOff>> Later;
    bool Changed = false, Solving = false, SeenWhileSolving = false;
    unsigned Epoch = 0;
  };

  /// `Context` is whatever else a subclass keys its copies by.
  Function *specialise(Function *Source, std::vector<const Type *> Arguments,
                       const Type *Result, unsigned Context);
  /// Makes every copy be solved anew when it is next asked for.
  void invalidate();

  Variable *variable(const Variable *Source);
  const Expr *expr(const Expr *E);
  Block block(const Block &Body);
  const Type *join(const Type *A, const Type *Other);
  /// Value as type `To`, which must be at least as wide.
  const Expr *flow(const Expr *Value, const Type *To);
  /// Widens whatever E comes from, so that on the next pass E is at least T.
  void raise(const Expr *E, const Type *T);
  void widen(const Type *&Slot, const Type *T);
  void find(Diagnostic D) { Found[Current->Copy].push_back(std::move(D)); }

  /// Copies the current function's body once.
  virtual Block pass() { return block(Current->Source->Body); }
  virtual void stmt(const Stmt &S);
  /// Types any expression but a variable, field, aggregate, choice or call.
  virtual const Expr *other(const Expr *E, Builder::Exprs Operands) = 0;
  virtual const Expr *call(const Expr *E, Builder::Exprs Arguments,
                           unsigned Context);
  virtual const Type *joinScalars(const Type *A, const Type *Other) = 0;
  /// Applies the rules that hold for a joined record as a whole.
  virtual const Type *settle(const Type *Record) { return Record; }
  /// What a scalar must be at its source in order to flow to `To`.
  virtual const Type *required(const Type *From, const Type *To) = 0;
  virtual const Type *zeroOf(const Type *T) { return T; }
  virtual const Type *chosen(const Expr *Condition, const Type *T) { return T; }
  /// A type that any argument can flow to.
  virtual const Type *generalised(const Type *T) = 0;
  virtual bool generalisesRecursion() const { return false; }
  /// Whether to generalise the arguments of a further copy of `Source`.
  virtual bool isPastLimit(const Function *Source) const;
  /// How many copies there are beyond the first of each function.
  size_t extraCopies() const { return Instances.size() - Counts.size(); }
  virtual void raiseAddress(const Expr *Place, const Type *Pointer);
  virtual void converting(const Expr *Value, const Type *To) {}

  Builder B;
  TypeTable &Types;
  Instance *Current = nullptr;

private:
  void solve(Instance &I);
  void followAssignments();
  PutOff *putOff(const Expr *Record, bool Create);
  void catchUp(const Variable *Root);
  void catchUp();
  const Expr *aggregate(const Expr *E, Builder::Exprs Members);

  using Key =
      std::tuple<Function *, std::vector<const Type *>, const Type *, unsigned>;
  std::map<Key, Instance> Instances;
  std::vector<Instance *> Stack;
  llvm::DenseMap<const Function *, unsigned> Counts;
  llvm::DenseMap<std::pair<const Type *, const Type *>, const Type *> Joins;
  unsigned Epoch = 1;
  /// The expression at hand leads to a field too small to hold a large record.
  bool ForSmallField = false;
};

/// Names and describes the copies that these roots reach after their spaces.
void describeCopies(llvm::ArrayRef<Function *> Roots);

} // namespace offloadcc

#endif
