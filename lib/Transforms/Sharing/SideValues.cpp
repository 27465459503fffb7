#include "SideValues.h"
#include "Partials.h"
#include "Reads.h"
#include "Scales.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace offloadcc {

bool SideValues::isScaled(const Cell &C) const {
  return C.Final->Is.By == Combiner::Mul &&
         hasScale(Combiner::Mul, C.Place->Ty) && !Found.Indirect.contains(&C) &&
         Found.Repeated.contains(&C);
}

/// Whether every iteration takes just one step of `m = m > x ? m : x`, so that
/// its copy tells all.
bool SideValues::stepsOnce(const Cell &C) const {
  const Term *Step = C.Final->K == Op::Cast ? C.Final->Operands[0] : C.Final;
  return !Found.Repeated.contains(&C) && Step->K == Op::Select &&
         hasTrait(Step->Operands[0]->K, NodeInfo::Orders) &&
         !Step->Operands[0]->Is.isFree();
}

bool SideValues::isFragile(const Cell &C) const {
  const Selection *S = Found.selectionOf(C);
  return S && S->Fragile;
}

static bool marksVacancy(const Selection *S, const Cell &C) {
  return S && S->Rank.Vacant && S->Cells[S->Rank.Vacant->Member] == &C;
}

bool SideValues::watches(const Cell &C) const {
  const Selection *S = Found.selectionOf(C);
  return C.Writer && (isScaled(C) || (takesNaN(C) && !stepsOnce(C)) ||
                      marksVacancy(S, C) || (S && S->Witness == &C));
}

bool SideValues::watches(const Activation &A) const {
  return any_of(Found.Compared, [&](const auto &Each) {
    return std::get<0>(Each.first) == &A &&
           any_of(Each.second, [&](const Cell *C) {
             return C && (isFragile(*C) || takesNaN(*C));
           });
  });
}

void SideValues::addFields(const Cell &C, std::vector<Field> &Fields) {
  auto Add = [&](StringRef Suffix, const Type *Ty) {
    Fields.push_back({fieldName(C.Place, Fields) + Suffix.str(), Ty, 0});
    return Fields.size() - 1;
  };
  if (!C.Writer)
    return;
  if (isScaled(C))
    Sides[&C] = Add("_scale", B.Types.i64());
  else if (takesNaN(C) && !stepsOnce(C))
    Sides[&C] = Add("_was_nan", B.Types.boolType());
  else if (isFragile(C) && Upset == 0)
    Upset = Add("_upset", B.Types.boolType());
}

static void raiseIf(Builder &B, const Expr *Flag, const Expr *Condition) {
  B.assign(Flag, B.binary(Op::LogicalOr, Flag, Condition));
}

void SideValues::afterStore(const Cell &C, const Expr *Own, const Expr *Copy,
                            const Expr *Flag) {
  if (const Selection *S = Found.selectionOf(C); marksVacancy(S, C))
    raiseIf(B, B.field(Own, Upset),
            B.binary(Op::LogicalAnd, Flag, S->Rank.Vacant->isMetBy(B, Copy)));
  if (!Sides.contains(&C))
    return;
  const Expr *Side = B.field(Own, Sides.at(&C));
  if (takesNaN(C))
    return raiseIf(B, Side, B.binary(Op::Ne, Copy, Copy));
  B.emitIf(Flag, B.collect([&] { rescale(B, Copy, Side); }));
  B.assign(Flag, B.boolean(false));
}

/// The value, which raises a flag if it is NaN.
const Expr *SideValues::noticed(const Expr *Value, const Expr *Flag) {
  Flag = B.addressOf(Flag);
  Function *&F = Noticers[Value->Ty];
  if (!F) {
    Variable *Given = B.variable("value", Value->Ty),
             *Raised = B.variable("seen", Flag->Ty);
    F = B.function("notice_nan", Value->Ty, {Given, Raised});
    F->Body = B.collect([&] {
      raiseIf(B, B.deref(B.use(Raised)),
              B.binary(Op::Ne, B.use(Given), B.use(Given)));
      B.emit(Stmt::Return, B.use(Given));
    });
  }
  return B.call(F, {Value, Flag});
}

const Expr *SideValues::withWatches(const Activation &In, const Expr *Own,
                                    const Expr *E) {
  // `rewrite` would lose the address by which a comparison is known.
  auto Operands = mapOperands(
      E, [&](const Expr *Operand) { return withWatches(In, Own, Operand); });
  if (!E->isComparison())
    return B.remake(E, E->Ty, Operands);
  Op Test = E->K;
  bool Upsets = false;
  for (unsigned I : {0, 1}) {
    ReductionFacts::Site At = {&In, E, I};
    for (const Cell *C : Found.Compared.lookup(At)) {
      Upsets |= C && isFragile(*C);
      if (!C || !takesNaN(*C))
        continue;
      // Even an infinity must replace the identity, since it replaces a NaN.
      Test = Test == Op::Le ? Op::Lt : Test == Op::Ge ? Op::Gt : Test;
      if (any_of(Found.Intermediates,
                 [&](const auto &Each) { return Each.At == At; }))
        Operands[I] = noticed(Operands[I], B.field(Own, Sides.at(C)));
    }
  }
  if (Upsets)
    for (const Expr *&Operand : Operands)
      Operand = noticed(Operand, B.field(Own, Upset));
  return Test == E->K ? B.remake(E, E->Ty, Operands)
                      : B.make(Test, E->Ty, Operands);
}

void SideValues::start(const Cell &C, const Expr *Own, Stmt &Clause) {
  const Expr *Copy = Clause.operand(1);
  if (Clause.Reduces.selects()) {
    // To be offered a value again changes nothing, and no identity would suit
    // every ranking.
    assignIfReadable(B, Copy, C.Place);
    Members[&C] = {Clause, Found.selectionOf(C)->Witness
                               ? nullptr
                               : B.hold("before", Copy)};
    return;
  }
  B.assign(Copy, identityOf(B, Clause.Reduces, Copy->Ty));
  if (isScaled(C))
    Clause.Operands.pop_back();
  if (Sides.contains(&C))
    Clause.Operands.push_back(B.field(Own, Sides.at(&C)));
}

const Expr *SideValues::isTaken(const Selection &S) {
  if (S.Witness)
    return Members.at(S.Witness).Clause.operand(2);
  // The first of equals wins, so a winner has changed a key.
  const Expr *Taken = nullptr;
  for (size_t M : make_first_range(S.Rank.Keys)) {
    const Member &Key = Members.at(S.Cells[M]);
    Taken =
        either(B, Taken, B.binary(Op::Ne, Key.Clause.operand(1), Key.Before));
  }
  return Taken;
}

/// The clause for a key that is no member. Only a winner's is sure to exist.
Stmt SideValues::lookedUp(const Selection &S) {
  Stmt Key = Members.at(S.Cells[S.Rank.Keys.front().first]).Clause;
  const Expr *Value = rewrite(B, S.Lookup, [&](const Expr *E) {
    return sameExpr(E, Key.target()) ? Key.operand(1) : E;
  });
  Key.Operands = {S.Lookup, B.select(isTaken(S), Value, B.zero(Value->Ty))};
  return Key;
}

static std::string describe(const Selection &S) {
  if (S.Lookup && S.Lookup->Ty->isBool())
    return "the first candidate";
  std::string Text = S.Rank.LastWins ? "the last" : "the first";
  StringRef Before = " candidate with the ";
  for (auto [M, Larger] : S.Rank.Keys)
    Text += (std::exchange(Before, ", then the ") +
             (Larger ? "greatest '" : "least '") +
             nameOf(S.Lookup ? S.Lookup : S.Cells[M]->Place) + "'")
                .str();
  return Text;
}

void SideValues::finish(const Expr *Own, Block &Clauses) {
  erase_if(Clauses, [](const Stmt &S) { return S.Reduces.selects(); });
  for (const Selection &S : Found.Selections) {
    SetVector<size_t> Order(from_range, make_first_range(S.Rank.Keys));
    Order.insert_range(seq(S.Cells.size()));
    const Expr *IsUpset = B.field(Own, Upset);
    size_t First = Clauses.size();
    if (S.Lookup)
      Clauses.push_back(lookedUp(S));
    for (size_t M : Order) {
      Stmt &Clause = Clauses.emplace_back(Members.at(S.Cells[M]).Clause);
      Clause.Operands.truncate(2);
      if (S.Lookup)
        Clause.Reduces.By = Combiner::Companion;
      if (Clause.Reduces.continuesSelection())
        Clause.Text = describe(S);
    }
    for (const Stmt &Clause : drop_begin(Clauses, First))
      if (const Expr *Key = Clause.operand(1);
          Key->Ty->isFloat() && Clause.Reduces.By != Combiner::Companion)
        IsUpset = B.binary(Op::LogicalOr, IsUpset, B.binary(Op::Ne, Key, Key));
    Clauses[First].Operands.push_back(isTaken(S));
    if (S.Fragile)
      Clauses[First].Operands.push_back(IsUpset);
  }
}

} // namespace offloadcc
