#include "Trace.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {

/// Whether every way from a value back to the old one leads through `Held`, and
/// through a product or a comparison before that.
static bool advances(const Term *Value, const Term *Held, bool Stepped,
                     DenseSet<std::pair<const Term *, int>> &Seen) {
  if (Value == Held)
    return Stepped;
  if (Value->Is.isFree() || !Seen.insert({Value, Stepped}).second)
    return true;
  Terms::List Inputs = Value->Operands;
  if (Value->K == Op::Select)
    Stepped |= !Inputs.consume_front()->Is.isFree();
  else if (Value->K == Op::Mul || Value->K == Op::Div)
    Stepped = true;
  else if (Value->K != Op::Cast)
    return false;
  return all_of(Inputs, [&](const Term *Input) {
    return advances(Input, Held, Stepped, Seen);
  });
}

static bool surelyUses(const Term *Value, const Term *Earlier) {
  while (Value != Earlier && !Value->Is.isFree()) {
    if (Value->K == Op::Cast)
      Value = Value->Operands[0];
    else if (Value->K == Op::Select && !Value->Operands[0]->Is.isFree())
      Value = Value->Operands[Value->Operands[1]->Is.isFree() ? 2 : 1];
    else
      break;
  }
  return Value == Earlier;
}

static SmallVector<const Term *> freeAmong(Terms::List Guards) {
  return filter_to_vector(Guards, [](const Term *G) { return G->Is.isFree(); });
}

bool takesNaN(const Cell &C) {
  return C.Final->Is.TakesNaN && C.Place->Ty->isFloat();
}

const Selection *ReductionFacts::selectionOf(const Cell &C) const {
  auto Found = find_if(Selections, [&](const Selection &S) {
    return is_contained(S.Cells, &C);
  });
  return Found == Selections.end() ? nullptr : &*Found;
}

const Term *Trace::current(const Cell &C) {
  return settled(*Now, held(*Now, {C.Base->Id, C.Offset}, C.Place->Ty));
}

void Trace::noteStore(const Cell &C, const Term *Value) {
  DenseSet<std::pair<const Term *, int>> Seen;
  if (C.Place->Ty->isFloat() &&
      !advances(Value, current(C), /*Stepped=*/false, Seen))
    Reductions.Indirect.insert(&C);
  if (current(C) != C.Old)
    Reductions.Repeated.insert(&C);
  for (ReductionFacts::Intermediate &Each : Reductions.Intermediates)
    Each.Stored |= Each.Of == &C && !Each.Stored &&
                   surelyUses(Value, Each.Value) &&
                   Each.FreeGuards == freeAmong(Now->Guards);
}

void Trace::noteComparison(const Expr *E, unsigned I, const Term *Operand) {
  const Cell *C = Operand->Is.Of;
  if (!Operand->Ty->isFloat())
    return;
  ReductionFacts::Site At = {Current, E, I};
  if (!C || !C->Writer)
    return (void)Reductions.Compared[At].insert(nullptr);
  Operand = unwidened(Operand);
  bool IsHeld = Operand == unwidened(current(*C));
  // As in `m[k] > x`, where a condition chooses among cells.
  if (!IsHeld && Operand->Also && Operand->K == Op::Select &&
      Operand->Operands[0]->Is.isFree()) {
    for (const Term *Arm : drop_begin(Operand->Operands))
      noteComparison(E, I, Arm);
    return;
  }
  Reductions.Compared[At].insert(C);
  if (IsHeld)
    return;
  Reductions.Repeated.insert(C);
  Reductions.Intermediates.emplace_back(At, C, Operand, freeAmong(Now->Guards));
}

/// Why the selection's map must run in order, if it must.
static StringRef obstacleTo(const Selection &S, bool WritesElsewhere) {
  if (!S.Witness && (S.Rank.LastWins || S.Rank.Vacant))
    return "' is assigned even if no candidate wins, so equals cannot be told "
           "apart";
  if (S.Lookup && !S.Rank.Vacant && WritesElsewhere)
    return "' leads to memory that the map may change";
  if (S.Fragile && WritesElsewhere)
    return S.Rank.Vacant ? "' takes its first candidate unseen, and the map "
                           "cannot run twice"
                         : "' would depend on the order after a NaN, and the "
                           "map cannot run twice";
  return "";
}

void Trace::recogniseSelections() {
  auto Written = filter_to_vector(make_pointer_range(make_second_range(Cells)),
                                  [](const Cell *C) { return C->Writer; });
  std::vector<Selection> &All = Reductions.Selections;
  All = findSelections(B, T, Written);
  for (const ReductionFacts::Intermediate &Each : Reductions.Intermediates)
    if (!Each.Stored || Reductions.Compared[Each.At].size() > 1)
      Reductions.Indirect.insert(Each.Of);
  // `>=` is to become `>`, which other values would notice.
  for (const auto &[At, Of] : Reductions.Compared)
    if (is_contained({Op::Le, Op::Ge}, std::get<1>(At)->K) &&
        !all_of(Of, [](const Cell *C) { return C && takesNaN(*C); }))
      for (const Cell *C : Of)
        Reductions.Indirect.insert(C);
  // A minimum or maximum whose spellings disagree on NaN, or whose copy would
  // not show one, is a selection without companions.
  for (Cell *C : Written)
    if (const Form &Is = C->Final->Is;
        C->Place->Ty->isFloat() && !Is.Ordered && !Reductions.selectionOf(*C) &&
        (Is.KeepsNaN + Is.TakesNaN + Is.SkipsNaN > 1 ||
         (Is.TakesNaN && Reductions.Indirect.contains(C))))
      All.push_back({{C},
                     {{{0, Is.By == Combiner::Max}}},
                     /*Lookup=*/nullptr,
                     /*Fragile=*/true});

  for (const Selection &S : All) {
    SmallVector<Combiner> Roles(S.Cells.size(), Combiner::Companion);
    for (auto [M, Larger] : drop_begin(S.Rank.Keys))
      Roles[M] = Larger ? Combiner::ThenMax : Combiner::ThenMin;
    auto [First, Larger] = S.Rank.Keys.front();
    Roles[First] = S.Rank.LastWins
                       ? (Larger ? Combiner::LastMax : Combiner::LastMin)
                       : (Larger ? Combiner::FirstMax : Combiner::FirstMin);
    for (auto [C, By] : zip(S.Cells, Roles))
      C->Final = T.add({.Ty = C->Place->Ty,
                        .Is = {{By}, Form::Running, C, C->Place->Ty},
                        .Varies = true});
    B.Loc = S.Cells[First]->WrittenAt;
    if (StringRef Why = obstacleTo(S, Reductions.WritesElsewhere); !Why.empty())
      doubt(B.M.save(("'" + nameOf(S.Cells[First]->Place) + Why).str()));
  }
}

} // namespace offloadcc
