#include "Abstractions.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr uint64_t MaxSplitScalars = 64;

/// The one member of a union that is not an empty class, as in `std::optional`.
std::optional<uint64_t> onlyMember(const Type *Union) {
  auto Holds = [](const Field &F) {
    return !F.Ty->isRecord() || !F.Ty->Fields.empty();
  };
  if (count_if(Union->Fields, Holds) != 1)
    return std::nullopt;
  return find_if(Union->Fields, Holds) - Union->Fields.begin();
}

/// More than MaxSplitScalars if T cannot be taken apart.
uint64_t separableScalars(const Type *T) {
  if ((T->Union && !onlyMember(T)) ||
      (T->isArray() && (T->Count == 0 || T->Count > MaxSplitScalars)))
    return MaxSplitScalars + 1;
  if (T->isArray())
    return std::min(MaxSplitScalars + 1,
                    T->Count * separableScalars(T->Element));
  uint64_t Count = !T->isRecord(), End = 0;
  for (const Field &F : T->Fields) {
    Count += separableScalars(F.Ty);
    End = std::max(End, F.Offset + F.Ty->Size);
  }
  // Virtual bases lie in what looks like padding.
  return T->isRecord() &&
                 alignTo(std::max<uint64_t>(End, 1), T->Align) < T->Size
             ? MaxSplitScalars + 1
             : Count;
}

/// Whether each scalar of a value can be had by itself.
bool comesApart(const Expr *Value) {
  if (Value->K == Op::Aggregate)
    return all_of(Value->Operands, [](const Expr *Member) {
      return !Member->Ty->isAggregate() || comesApart(Member);
    });
  return Value->K == Op::Zero || (Value->isPlace() && !hasEffects(Value));
}

class AggregateSplitter {
public:
  AggregateSplitter(Builder &B, const Function &F) : B(B) {
    forEachStmt(F.Body, [&](const Stmt &S) {
      if (S.K == Stmt::Declare && S.Var->Ty->isAggregate() && !S.Var->Shared &&
          separableScalars(S.Var->Ty) <= MaxSplitScalars &&
          (S.Operands.empty() || comesApart(S.operand(0))))
        Split.insert(S.Var);
    });
    Split.set_subtract(addressedVariables(F.Body));
    forEachExpr(F.Body, [&](const Expr *E) {
      if (Variable *V = E->K == Op::Index ? holderOf(E) : nullptr)
        if (E->operand(1)->K != Op::Int ||
            E->operand(1)->Bits.uge(E->operand(0)->Ty->Count))
          Split.remove(V);
    });
  }

  void statement(Stmt S) {
    Variable *V = writtenVariable(S);
    if (!Split.contains(V)) {
      for (const Expr *&Operand : S.Operands)
        Operand = expr(Operand);
      B.emit(std::move(S));
    } else if (S.K == Stmt::Declare) {
      declare(B.use(V), S.Operands.empty() ? nullptr : S.operand(0), V->Name);
    } else {
      assign(S.operand(0), S.operand(1));
    }
  }

  VariableSet Split;

private:
  static std::pair<Variable *, int64_t> key(const Expr *Place) {
    Position At = positionOf(Place);
    return At.isExact() ? std::pair(At.Base, *At.Offset)
                        : std::pair<Variable *, int64_t>();
  }

  const Expr *memberOf(const Expr *Value, uint64_t I) {
    if (Value->K != Op::Aggregate || !Value->Ty->Union)
      return B.member(Value, I);
    return I == Value->Member ? Value->operand(0)
                              : B.zero(Value->Ty->member(I));
  }

  void declare(const Expr *Place, const Expr *Value, const std::string &Name) {
    const Type *Ty = Place->Ty;
    if (!Ty->isAggregate()) {
      B.declare(Scalars[key(Place)] = B.variable(Name, Ty),
                Value ? expr(Value) : nullptr);
      return;
    }
    for (uint64_t I = 0; I < Ty->members(); ++I)
      declare(B.member(Place, I), Value ? memberOf(Value, I) : nullptr,
              Ty->isArray()        ? Name + std::to_string(I)
              : Ty->members() == 1 ? Name
                                   : Name + "_" + Ty->Fields[I].Name);
  }

  void assign(const Expr *Place, const Expr *Value) {
    if (!Place->Ty->isAggregate())
      return B.assign(expr(Place), expr(Value));
    // One part may be made from another, so all are read first.
    if (!comesApart(Value))
      Value = B.hold("whole", expr(Value));
    SmallVector<std::pair<const Expr *, const Expr *>> Parts;
    auto Read = [&](auto &Self, const Expr *To, const Expr *From) -> void {
      if (!To->Ty->isAggregate())
        Parts.emplace_back(expr(To), B.hold("part", expr(From)));
      for (uint64_t I = 0; I < To->Ty->members(); ++I)
        Self(Self, B.member(To, I), memberOf(From, I));
    };
    Read(Read, Place, Value);
    for (auto [To, From] : Parts)
      B.assign(To, From);
  }

  const Expr *expr(const Expr *E) {
    SmallVector<const Expr *> Operands;
    if (!E->isPlace() || !Split.contains(holderOf(E))) {
      for (const Expr *Operand : E->Operands)
        Operands.push_back(expr(Operand));
      return B.remake(E, E->Ty, Operands);
    }
    if (!E->Ty->isAggregate())
      return B.use(Scalars.at(key(E)));
    for (uint64_t I = 0; I < E->Ty->members(); ++I)
      Operands.push_back(expr(B.member(E, I)));
    uint64_t Only = E->Ty->Union ? onlyMember(E->Ty).value_or(0) : 0;
    return E->Ty->Union ? B.aggregate(E->Ty, Operands[Only], Only)
                        : B.aggregate(E->Ty, Operands);
  }

  Builder &B;
  DenseMap<std::pair<Variable *, int64_t>, Variable *> Scalars;
};

} // namespace

bool splitAggregates(Builder &B, Function &F) {
  AggregateSplitter S(B, F);
  if (S.Split.empty())
    return false;
  expand(B, F.Body, [&](Stmt Each) { S.statement(std::move(Each)); });
  return true;
}

} // namespace offloadcc
