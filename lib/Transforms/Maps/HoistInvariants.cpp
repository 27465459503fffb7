// A vector store may change anything, as far as the C compiler knows. So each
// group of lanes would load `this->size` and `v.data()` again.

#include "../Sharing/Reads.h"
#include "Iterations.h"
#include "offloadcc/Analysis/Address.h"
#include "offloadcc/Analysis/Stores.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Each becomes an argument.
constexpr size_t MaxInvariants = 48;
/// In expression nodes. A larger iteration has no registers to keep reals in.
constexpr size_t MaxSizeForReals = 1000;

/// The last name on the way to a place that is the author's.
std::string shortNameOf(const Expr *Place) {
  if (Place->Var || Place->Object)
    return Place->Var ? Place->Var->Name : Place->Object->Name;
  if (Place->K == Op::Field) {
    const Field &F = Place->operand(0)->Ty->Fields[Place->Member];
    if (!F.Name.empty() && !F.Implicit)
      return F.Name;
  }
  return Place->Operands.empty() ? "loaded" : shortNameOf(Place->operand(0));
}

bool mayStoreAnywhere(const Expr *Whole) {
  return anyExpr(Whole, [](const Expr *E) {
    return ownEffects(E).any(Effects::Acts) && !E->has(IntrinsicInfo::OfHeap);
  });
}

class InvariantHoister : Invariants {
public:
  InvariantHoister(Builder &B, const Function &In, const Stmt &Map,
                   const Expr *Runs, bool ByTypes)
      : Invariants(In, Map), B(B), Runs(Runs), Changed(changedVariables(Map)),
        KeepsReals(sizeOf(Map) <= MaxSizeForReals), Stored(Addressed, ByTypes) {
    auto Note = [&](Statements Body) {
      forEachStmt(Body, [&](const Stmt &S) {
        // The object of a clause changes when the map has ended.
        if (S.target() && !Inner.contains(holderOf(S.target())))
          Stored.add(S.target());
        if (any_of(S.Operands, mayStoreAnywhere) || S.K == Stmt::Directive)
          Stored.addUnknown();
      });
    };
    Note(Map);
    for (const Function *F : reachableFrom(Map))
      Note(F->Body);
  }

  void block(Block &Body) {
    for (Stmt &S : Body)
      statement(S);
  }

private:
  /// The bytes from the root of a place to its end, if they are a constant.
  static std::optional<uint64_t> reachOf(const Expr *Place) {
    uint64_t End = Place->Ty->Size;
    for (; std::optional<Step> S = stepTo(Place); Place = S->From) {
      if (S->Count &&
          (S->Count->K != Op::Int || S->Count->Bits.uge(S->From->Ty->Count)))
        return std::nullopt;
      End += S->times().value_or(0) * S->Bytes;
    }
    return End;
  }

  /// Whether a place is part of an object that is known to exist.
  bool exists(const Expr *Place) const {
    const Expr *Root = Place->root();
    std::optional<uint64_t> Reach = reachOf(Place);
    if (!Reach || Root->K != Op::Deref)
      return Reach && (!Root->Object || !Root->Object->Weak);
    Variable *Pointer = Root->operand(0)->Var;
    return Pointer && *Reach <= std::max<uint64_t>(Pointer->Extent,
                                                   Followed.lookup(Pointer));
  }

  const Expr *hoisted(const Expr *Place, bool IsSure) {
    const Expr *Root = Place->root();
    if (Place->Ty->isAggregate() || (Place->Ty->isFloat() && !KeepsReals) ||
        isInvariant(Place) || hasEffects(Place) ||
        (Root->Object && Root->Object->Constant) || !hasInvariantAddress(Place))
      return Place;
    // What every iteration reads first, none writes.
    if ((!IsSure || HasStored) && Stored.mayChange(Place))
      return Place;
    for (auto [Known, Value] : Loaded)
      if (sameExpr(Known, Place))
        return Value;
    if (!(IsSure || exists(Place)) || Loaded.size() == MaxInvariants)
      return Place;
    if (IsSure && Root->K == Op::Deref && Root->operand(0)->Var) {
      uint64_t &Reach = Followed[Root->operand(0)->Var];
      Reach = std::max(Reach, reachOf(Place).value_or(0));
    }
    const Expr *Value =
        B.hold(shortNameOf(Place), B.select(Runs, Place, B.zero(Place->Ty)));
    return Loaded.emplace_back(Place, Value).second;
  }

  const Expr *expr(const Expr *E, bool IsRead, bool IsSure) {
    return (IsRead ? rewriteReads
                   : rewriteReadsBelow)(B, E, [&](const Expr *Place) {
      return hoisted(expr(Place, /*IsRead=*/false, IsSure), IsSure);
    });
  }

  void statement(Stmt &S) {
    B.Loc = S.Loc;
    Effects Does = S.K == Stmt::Scope ? Effects() : effectsWithCallees(S);
    bool Stores =
        Does.any(Effects::Writes | Effects::Acts) ||
        (S.K != Stmt::Scope && any_of(assignedVariables(S), [&](Variable *V) {
           return Addressed.contains(V) && !Inner.contains(V);
         }));
    bool StoresLast = S.K == Stmt::Assign && none_of(S.Operands, hasEffects);
    HasStored |= Stores && !StoresLast;
    AllGetHere &= !any_of(S.Operands, hasEffects) || !Does.any(Effects::Stops);
    if (!S.has(NodeInfo::Clause) && S.K != Stmt::Directive)
      for (auto [I, Operand] : enumerate(S.Operands)) {
        Operand = rewrite(B, Operand, [&](const Expr *E) {
          return Aliases.lookup_or(E->Var, E);
        });
        Operand = expr(Operand, I != 0 || !S.target(),
                       AllGetHere && !anyExpr(Operand, [](const Expr *E) {
                         return E->isShortCircuit();
                       }));
      }
    HasStored |= Stores;
    bool GoesOn = AllGetHere && !anyExit(S) && !Does.any(Effects::Stops);
    for (auto [I, Body] : enumerate(S.Bodies)) {
      AllGetHere &=
          S.K == Stmt::Scope || (S.K == Stmt::Loop && I == 0 &&
                                 S.operand(0)->asInt().value_or(0) != 0);
      block(Body);
    }
    AllGetHere = S.K == Stmt::Scope ? AllGetHere : GoesOn;
    if (S.K == Stmt::Declare && !S.Operands.empty() && S.Var->Ty->isPointer() &&
        !S.Var->Restrict && !Changed.contains(S.Var) &&
        isInvariant(S.operand(0)))
      Aliases[S.Var] = S.operand(0);
  }

  Builder &B;
  const Expr *Runs;
  VariableSet Changed;
  bool KeepsReals;
  VisibleStores Stored;
  /// How far every iteration reaches into the objects of some pointers.
  DenseMap<const Variable *, uint64_t> Followed;
  /// The pointers of the iteration that have one value in all.
  Substitution Aliases;
  SmallVector<std::pair<const Expr *, const Expr *>> Loaded;
  bool AllGetHere = true, HasStored = false;
};

} // namespace

bool Invariants::isInvariant(const Expr *E) const {
  if (E->K == Op::AddressOf)
    return hasInvariantAddress(E->operand(0));
  if (E->isPlace())
    return E->Var && !E->Ty->isAggregate() && !E->Var->Volatile &&
           !Inner.contains(E->Var) && !Assigned.contains(E->Var) &&
           !Addressed.contains(E->Var);
  return ownEffects(E).Bits == 0 &&
         all_of(E->Operands, [&](const Expr *X) { return isInvariant(X); });
}

bool Invariants::hasInvariantAddress(const Expr *Place) const {
  if (std::optional<Step> S = stepTo(Place))
    return hasInvariantAddress(S->From) && (!S->Count || isInvariant(S->Count));
  return Place->K == Op::Deref
             ? isInvariant(Place->operand(0))
             : !Inner.contains(Place->Var) && !Assigned.contains(Place->Var);
}

void hoistInvariantLoads(Builder &B, const Function &In, const Stmt &Map,
                         Block &Body, const Expr *Runs, bool ByTypes) {
  if (!contains(Body, Stmt::Label))
    InvariantHoister(B, In, Map, Runs, ByTypes).block(Body);
}

} // namespace offloadcc
