// Running results that the map reads, as in `out[kept++] = x`. A first pass
// finds what each part adds, and then each part starts from all before it.

#include "Folds.h"
#include "Reads.h"
#include "Repairs.h"

using namespace llvm;

namespace offloadcc {

/// How many elements a pointer lies beyond its old value, or null.
static const Term *advanceOf(Terms &T, const Type *Number,
                             const Term *Pointer) {
  if (Pointer->Is.isOld() && Pointer == Pointer->Is.Of->Old)
    return T.number(Number, 0);
  Terms::List Parts = Pointer->Operands;
  if (Pointer->K == Op::Offset && Parts[1]->Is.isFree())
    if (const Term *Before = advanceOf(T, Number, Parts[0]))
      return T.apply(Op::Add, Number,
                     {Before, T.apply(Op::Cast, Number, Parts[1])});
  if (Pointer->K != Op::Select || !Parts[0]->Is.isFree())
    return nullptr;
  const Term *Then = advanceOf(T, Number, Parts[1]),
             *Else = advanceOf(T, Number, Parts[2]);
  return Then && Else ? T.choice(Parts[0], Then, Else) : nullptr;
}

/// Whether a value is the old one of a cell, less a constant on each path.
static bool onlyFalls(const Term *Value, const Cell &C) {
  Terms::List Parts = Value->Operands;
  if (Value->K == Op::Select)
    return onlyFalls(Parts[1], C) && onlyFalls(Parts[2], C);
  if (!is_contained({Op::Add, Op::Sub, Op::Offset}, Value->K))
    return Value == C.Old;
  return Parts[1]->Number && onlyFalls(Parts[0], C) &&
         (SignExtend64(*Parts[1]->Number, Parts[1]->Ty->Bits) < 0) !=
             (Value->K == Op::Sub);
}

/// Whether a loop adds to a cell, and each store to it adds a positive
/// constant.
static bool risesInLoop(const Trace &Run, const Cell &C) {
  auto IsStore = [&](const Visit &V) {
    return V.To == &C && V.Does != Visit::Read;
  };
  return Run.anyInLoop(IsStore) &&
         all_of(make_filter_range(Run.Visits, IsStore), incrementOf);
}

bool Repairs::findScans() {
  size_t Known = Scans.size();
  for (Cell *C : make_first_range(Run.Misused)) {
    const Type *Ty = C->Place->Ty, *Number = B.Types.i64();
    if (!C->Writer || C->Final->Is.Of != C || C->Final->Also)
      continue;
    Form Is = C->Final->Is;
    const Term *Own = C->Final;
    // Few paths keep this search short.
    bool Falls = !Ty->isFloat() && Ty->Size >= 4 && Own->Choices < 8 &&
                 onlyFalls(Own, *C);
    Recomputer Recompute(B, Run);
    if (Ty->isPointer()) {
      Is = {{Combiner::Add}};
      Own = advanceOf(Run.T, Number, Own);
    } else if (Is.K == Form::Running && !Is.Ordered && isSimple(Is, Ty) &&
               !(Is.By == Combiner::Mul && Ty->isFloat())) {
      Recompute.define(C->Old, identityOf(B, Is, Ty));
    } else {
      continue;
    }
    const Expr *Step = Own ? Recompute(Own) : nullptr;
    if (Step)
      Recompute.addLateReads(Own, Repeated);
    else if (Ty->isInt() && Run.Copied.empty())
      Step = rehearsedStep(*C);
    if (!Step)
      continue;
    // As in `for (k = 0; k < size[i]; k++) out[at + k] = x; at += size[i]`.
    if (!Ty->isFloat() && Is.By == Combiner::Add &&
        Run.anyInLoop([&](const Visit &V) {
          return V.Does == Visit::Write && V.Pointer->Is.Of == C;
        }))
      for (const Visit *Load : Recompute.readsOf(Own))
        if (const Term *Root = Load->Pointer->Roots.front();
            Root->Outside && none_of(Run.Visits, [&](const Visit &V) {
              return V.Does != Visit::Read &&
                     is_contained(V.Pointer->Roots, Root);
            }))
          Run.Unstored.insert(Root);
    if (Falls)
      Step = B.cast(B.make(Op::Negate, Step->Ty, Step), Number);
    const Type *Table = B.Types.array(
        Step->Ty, (Of.Launches ? MaxDeviceParts : MaxPieces * MaxCpuParts) + 2);
    Scans.push_back(
        {C, Is, Step, B.variable("starts", Table),
         Ty->isPointer() || Falls ? B.variable(nameOf(C->Place), Ty) : nullptr,
         Falls});
  }
  for (const Scan &S : drop_begin(Scans, Known)) {
    Cell &C = *S.Of;
    const Type *Ty = S.Step->Ty;
    C.Prefix = C.Counter = Run.T.unknown(Ty, {}, /*Varies=*/true);
    if (S.Origin) {
      C.Origin = Run.T.add({.Ty = S.Origin->Ty, .Outside = B.use(S.Origin)});
      C.Falls = S.Falls;
      const Term *Moved =
          S.Falls ? Run.T.apply(Op::Negate, Ty, C.Counter) : C.Counter;
      C.Prefix =
          S.Origin->Ty->isPointer()
              ? Run.T.apply(Op::Offset, S.Origin->Ty, {C.Origin, Moved})
              : Run.T.apply(
                    Op::Cast, S.Origin->Ty,
                    Run.T.apply(Op::Add, Ty,
                                {Run.T.apply(Op::Cast, Ty, C.Origin), Moved}));
    }
    if (S.By.By == Combiner::Add && Ty->isInt() && Ty->Bits >= 32) {
      C.Limits = {B.member(B.use(S.Starts), 0),
                  B.member(B.use(S.Starts), S.Starts->Ty->Count - 1)};
      C.Dispenses = !Rehearsal.empty() && risesInLoop(Run, C);
    }
  }
  return Scans.size() > Known;
}

/// The address of a store, if nothing but a counter decides it.
static const Expr *addressAt(Builder &B, const Trace &Run, const Visit &Store,
                             const Cell &C, const Expr *Count) {
  Recomputer Recompute(B, Run);
  Recompute.define(Run.Axes[0].Index, nullptr);
  Recompute.define(C.Counter, Count);
  const Expr *Address = Recompute(Store.Pointer);
  return Store.Pointer->Varies && Recompute.readsOf(Store.Pointer).empty()
             ? Address
             : nullptr;
}

void Repairs::findTentativeStores() {
  for (Visit &V : Run.Visits)
    for (const Scan &S : Scans)
      if (V.Does == Visit::Write && V.Guards.empty() && !V.Updates && V.Place &&
          S.Of->Limits[1] && !S.Step->isLiteral() &&
          count_if(Run.Visits,
                   [&](const Visit &Other) {
                     return Other.In == V.In && Other.Place == V.Place;
                   }) == 1 &&
          addressAt(B, Run, V, *S.Of, S.Step))
        V.TentativeAt = S.Of;
}

/// What a part stores where the next one starts, that one stores over.
void Repairs::skipTentativeStores(Luggage &Carried) {
  const Expr *Next = B.binary(Op::Add, B.use(Part), B.i64(1));
  for (const Visit &V : Run.Visits)
    for (const Scan &S : Scans) {
      if (V.TentativeAt != S.Of)
        continue;
      size_t Field = Carried.size();
      Carried.emplace_back(
          "left", B.select(B.binary(Op::Lt, Next, Parts),
                           addressAt(B, Run, V, *S.Of, startOf(S, Next)),
                           B.zero(V.Pointer->Ty)));
      V.In->Detours[V.Place].Store =
          [=, this](const Expr *Own, const Expr *Place, const Expr *Value) {
            const Expr *To = B.hold("element", B.addressOf(Place));
            B.emitIf(B.binary(Op::Ne, To, B.field(Own, Field)),
                     B.collect([&] { B.assign(B.deref(To), Value); }));
          };
    }
}

bool Repairs::stepsAreExact() const {
  return all_of(Scans, [](const Scan &S) {
    return S.Step->Ty->isFloat() ||
           !(contains(S.Step, Op::Math) || contains(S.Step, Op::Call));
  });
}

/// The most that a step adds, if its form shows that.
static std::optional<int64_t> largestStep(const Expr *E) {
  if (std::optional<int64_t> Value = E->asInt(); Value && isInt<16>(*Value))
    return std::abs(*Value);
  if (E->Ty->isBool())
    return 1;
  if (!is_contained({Op::Select, Op::Cast, Op::Negate, Op::Add, Op::Sub}, E->K))
    return std::nullopt;
  int64_t Sum = 0;
  for (const Expr *Operand : drop_begin(E->Operands, E->K == Op::Select)) {
    std::optional<int64_t> Part = largestStep(Operand);
    if (!Part)
      return std::nullopt;
    Sum += *Part;
  }
  return Sum;
}

bool Repairs::firstPassMayFault() const {
  Recomputer Recompute(B, Run);
  return !Rehearsal.empty() || any_of(Scans, [](const Scan &S) {
    return anyExpr(S.Step, [](const Expr *E) {
      return (E->K == Op::Div || E->K == Op::Rem) && E->Ty->isInt() &&
             !E->operand(1)->isLiteral();
    });
  }) || any_of(Run.Visits, [&](const Visit &V) {
    return V.Does == Visit::Read && Repeated.contains(V.Place) &&
           any_of(Recompute.readsOf(V.Pointer),
                  [](const Visit *Load) { return !Load->Pointer->Steady; });
  });
}

/// How far a counter may have gone when the map ends.
const Expr *Repairs::farthest(const Scan &S) const {
  auto [First, Last] = S.Of->Limits;
  const Type *Number = B.Types.i64();
  constexpr unsigned FarBits = 40;
  const Expr *Far = B.i64(maxIntN(std::min<unsigned>(Last->Ty->Bits, FarBits)));
  std::optional<int64_t> Step = largestStep(S.Step);
  if (Step)
    Far = smaller(B, Far,
                  B.binary(Op::Add, B.cast(First, Number),
                           B.binary(Op::Mul, Count, B.i64(*Step))));
  return B.cast(Far, Last->Ty);
}

void Repairs::startScans(Independence &Plan, function_ref<void()> Test,
                         Sharing &Result) {
  const Summary &Accesses = *Plan.Accesses;
  // Only a counter that never falls gives each iteration its own elements.
  auto MustGrow = [&](const Scan &S) {
    return any_of(Accesses.Numbers.Tickets, [&](const auto &Each) {
      return Each.second.Counter == S.Of->Counter &&
             any_of(Accesses.Touches, [&](const Touch &T) {
               return T.Offset.holds(Each.first) ||
                      any_of(T.Facts, [&](const Symbolic &Fact) {
                        return Fact.holds(Each.first);
                      });
             });
    });
  };
  const Expr *Goes = both(B, Result.Holds, B.binary(Op::Gt, Parts, B.i64(0)));
  for (Scan &S : Scans) {
    B.declare(S.Starts);
    if (S.Origin)
      B.declare(S.Origin, B.zero(S.Origin->Ty));
    B.emitIf(B.hold("goes", Goes), B.collect([&] {
      B.assign(B.member(B.use(S.Starts), 0), S.Origin ? B.i64(0) : S.Of->Place);
      if (S.Origin)
        B.assign(B.use(S.Origin), S.Of->Place);
      if (const Expr *Last = S.Of->Limits[1])
        B.assign(Last, farthest(S));
    }));
    if (MustGrow(S))
      S.Signs =
          B.hold("signs", B.zero(B.Types.intType(S.Step->Ty->Bits, true)));
  }
  // The pass must not follow indices that earlier iterations have yet to store.
  // How far a counter goes is known only after it, so a bound has to do.
  bool NeedLimits = any_of(Scans, [](const Scan &S) { return S.Signs; });
  if (!NeedLimits)
    Test();
  else if (firstPassMayFault())
    B.emitScope(B.collect([&] { emitEarlyTests(B, Run, Plan, Result.Holds); }));
  Block Pass = B.collect([&] { firstPass(Result); });
  for (Variable *Table : Tables)
    B.declare(Table);
  B.emitIf(Goes, std::move(Pass));
  if (NeedLimits)
    Test();
}

const Expr *Repairs::startOf(const Scan &S, const Expr *Which) const {
  if (!S.Sums)
    return B.index(B.use(S.Starts), piecesIn(Which));
  return combined(B, S.By, B.member(B.use(S.Starts), 0),
                  B.index(B.use(S.Sums), Which));
}

void Repairs::sumUpInThreads() {
  const Type *Number = B.Types.i64();
  Variable *Own = B.variable("part", Number);
  // Only a counter's limits need what the last part adds.
  const Expr *Summed = Parts;
  if (none_of(Scans, [](const Scan &S) { return S.Of->Limits[1]; }))
    Summed = B.binary(Op::Sub, Summed, B.i64(1));
  Summed = B.hold("summed", IsAlone ? B.select(IsAlone, B.i64(0), Summed)
                                    : piecesIn(Summed));
  auto Before = [&](const Scan &S, const Expr *Piece) {
    return B.index(B.use(S.Starts), Piece);
  };
  emitOwnMap(B, Own, Summed, B.collect([&] {
    for (auto [S, Total] : zip(Scans, sumUp(B.use(Own))))
      B.assign(Before(S, B.binary(Op::Add, B.use(Own), B.i64(1))), Total);
  }));

  for (const Scan &S : Scans) {
    Variable *K = B.variable("k", Number);
    const Expr *After = Before(S, B.binary(Op::Add, B.use(K), B.i64(1)));
    B.emitCountedLoop(K, B.i64(0), Summed, B.i64(1), B.collect([&] {
      B.assign(After, combined(B, S.By, Before(S, B.use(K)), After));
    }));
  }
}

void Repairs::firstPass(Sharing &Result) {
  PerMember ? sumUpInGroups() : sumUpInThreads();
  for (const Scan &S : Scans) {
    if (S.Of->Limits[1])
      B.assign(S.Of->Limits[1], startOf(S, Parts));
    if (S.Signs)
      B.assign(Result.Holds,
               both(B, Result.Holds,
                    B.binary(Op::Ge, S.Signs, B.zero(S.Signs->Ty))));
    Result.Remarks.emplace_back(Diag::Running, B.Loc, nameOf(S.Of->Place),
                                spellingOf(S.By.By));
  }
}

} // namespace offloadcc
