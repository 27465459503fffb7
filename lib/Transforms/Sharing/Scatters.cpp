// Arrays whose elements are reduced, as in `count[bin[i]]++`. A read of one
// gives the operator's identity, and a store combines its value with the
// element: atomically on a device, and on a CPU in the part's own window.

#include "../Maps/Iterations.h"
#include "../Maps/Nests.h"
#include "Folds.h"
#include "Reads.h"
#include "Repairs.h"
#include "offloadcc/Analysis/CallGraph.h"

using namespace llvm;

namespace offloadcc {

/// In expression nodes.
constexpr size_t MaxInlinedUpdater = 200;
constexpr int64_t GuessedUpdatesOfLoop = 8;

std::vector<Repairs::Updates> Repairs::updatesOf(const Term *Root) const {
  auto Own = make_filter_range(Run.Visits, [&](const Visit &V) {
    return V.Updates && is_contained(V.Pointer->Roots, Root);
  });
  std::vector<Updates> All;
  std::map<MemberPath, size_t> Groups;
  // Members of different structs may be the same bytes.
  bool AreMembers = all_equal(
      map_range(Own, [](const Visit &V) { return memberAt(V.Pointer).first; }));
  auto KeyOf = [&](const Visit &V) {
    return AreMembers ? memberAt(V.Pointer) : MemberPath();
  };
  for (const Visit &V : Own) {
    if (V.Does == Visit::Read)
      continue;
    size_t Group =
        find_if(All,
                [&](const Updates &Each) {
                  return Each.Store->Ty == V.Ty && Each.Store->By == V.By;
                }) -
        All.begin();
    if (Group == All.size())
      All.push_back({&V});
    if (V.Does == Visit::Atomic || !isSimple(V.By, V.Ty) ||
        Groups.try_emplace(KeyOf(V), Group).first->second != Group)
      return {};
  }
  // A struct that is read or stored whole has one detour for all members.
  std::map<std::pair<const Activation *, const Expr *>, size_t> Places;
  for (const Visit &V : Own) {
    auto Group = Groups.find(KeyOf(V));
    if (Group == Groups.end() || V.Place->root()->Volatile ||
        memberAt(V.Pointer).first->Align < V.Ty->Size ||
        V.Ty != All[Group->second].Store->Ty ||
        Places.try_emplace({V.In, V.Place}, Group->second).first->second !=
            Group->second)
      return {};
    All[Group->second].Visits.push_back(&V);
  }
  for (const Visit &V : Run.Visits)
    if (Places.contains({V.In, V.Place}) && !V.Updates)
      return {};
  return All;
}

static const Expr *filledWith(Builder &B, const Type *Ty, const Expr *Scalar) {
  if (!Ty->isAggregate())
    return Scalar;
  SmallVector<const Expr *> Members;
  for (uint64_t I = 0; I < Ty->members(); ++I)
    Members.push_back(filledWith(B, Ty->member(I), Scalar));
  return B.aggregate(Ty, Members);
}

static void forEachScalar(Builder &B, const Expr *Place, const Expr *Value,
                          function_ref<void(const Expr *, const Expr *)> F) {
  if (!Place->Ty->isAggregate())
    return F(Place, Value);
  for (uint64_t I = 0; I < Place->Ty->members(); ++I)
    forEachScalar(B, B.member(Place, I), B.member(Value, I), F);
}

void Repairs::mergeWindows(const Expr *Windows, const Visit &Store,
                           const Expr *Base) {
  const Type *Number = B.Types.i64(), *Ty = Store.Ty,
             *Bytes = B.Types.pointer(B.Types.byte());
  auto Merge = [&](const Expr *Place, const Expr *From) {
    const Expr *Value = B.hold("value", From);
    // Nothing says that the array has the elements that were never updated.
    B.emitIf(differsFromIdentity(B, Store.By, Value), B.collect([&] {
      B.assign(Place, combined(B, Store.By, Place, Value));
    }));
  };
  Variable *Which = B.variable("part", Number), *K = B.variable("k", Number),
           *Entry = B.variable("entry", Number);
  B.emitCountedLoop(Which, B.i64(0), Parts, B.i64(1), B.collect([&] {
    const Expr *W =
        B.hold("window", call("at", Windows->Ty, {Windows, B.use(Which)}));
    const Expr *Low = B.hold("low", call("low", Number, W));
    const Expr *From = B.hold(
        "from",
        B.offset(B.cast(B.hold("data", call("data", Bytes, W)), Base->Ty),
                 Low));
    const Expr *To = B.hold("to", B.offset(Base, Low));
    emitOwnMap(B, K, B.hold("length", call("copied", Number, W)),
               B.collect([&] {
                 Merge(B.deref(B.offset(To, B.use(K))),
                       B.deref(B.offset(From, B.use(K))));
               }));
    const Expr *Log = B.hold("log", call("log", B.Types.pointer(Number), W));
    B.emitCountedLoop(
        Entry, B.i64(0), B.hold("logged", call("logged", Number, W)), B.i64(2),
        B.collect([&] {
          const Expr *At = B.offset(Log, B.use(Entry));
          Merge(B.deref(B.offset(Base, B.deref(At))),
                B.deref(B.cast(B.offset(At, B.i64(1)), B.Types.pointer(Ty))));
        }));
  }));
}

/// The address of an update in the first pass of the loops around it, and when
/// that takes place. Null if code before the map cannot compute them.
static std::pair<const Expr *, const Expr *>
firstUpdate(Builder &B, const Trace &Run, const Visit &Store, bool ByTypes) {
  Recomputer Recompute(B, Run);
  size_t Position = &Store - Run.Visits.data();
  for (const Passes &Loop : Run.Loops)
    for (const Term *Value : Loop.Carried)
      if (Position >= Loop.FirstVisit && Position < Loop.Visits &&
          Value->Start && Value->Start->Ty == Value->Ty)
        Recompute.define(Value, Recompute(Value->Start));
  bool IsKnown = true;
  const Expr *When = Recompute.leading(Store.Guards, IsKnown),
             *Address = Recompute(Store.Pointer);
  for (Terms::List Values : {Terms::List(Store.Pointer), {Store.Guards}})
    for (const Visit *Load : Recompute.readsOf(Values))
      IsKnown &= Load->Early || none_of(Run.Visits, [&](const Visit &V) {
                   return V.Does != Visit::Read && !V.Updates &&
                          !(V.To && V.To->Writer) &&
                          (!ByTypes || typesMayAlias(V.Ty, Load->Ty));
                 });
  return {IsKnown ? Address : nullptr, When};
}

void Repairs::limitParts(Sharing &Result) {
  const Type *Number = B.Types.i64();
  const Visit *Store = nullptr;
  int64_t Work = 0;
  for (const Visit &V : Run.Visits)
    if (V.Updates && V.Does != Visit::Read) {
      Store = Store ? Store : &V;
      Work += Run.depthOf(V) == 0 ? 1 : GuessedUpdatesOfLoop;
    }
  if (!Store || !HasOrder || !Scans.empty())
    return;
  auto [Address, When] = firstUpdate(B, Run, *Store, Of.ByTypes);
  if (!Address)
    return;
  if (Runs != Gait::Plain || !isBrief(Run, /*LoopsCount=*/false))
    Work *= GuessedUpdatesOfLoop;
  Variable *Index = Of.Levels[0].Index, *K = B.variable("sample", Number);
  Block Sample = B.collect([&] {
    const Expr *Low = B.hold("low", B.i64(INT64_MAX)),
               *High = B.hold("high", B.i64(INT64_MIN)),
               *Falls = B.hold("falls", B.boolean(false));
    constexpr int64_t Samples = 16;
    B.emitCountedLoop(K, B.i64(0), B.i64(Samples), B.i64(1), B.collect([&] {
      B.declare(Index, B.cast(B.binary(Op::Mul,
                                       B.binary(Op::Div, Count, B.i64(Samples)),
                                       B.use(K)),
                              Index->Ty));
      B.emitIf(When ? When : B.boolean(true), B.collect([&] {
        const Expr *At =
            B.hold("at", B.intrinsic(Intrinsic::Position, Number, Address));
        B.assign(Falls, either(B, Falls, B.binary(Op::Lt, At, High)));
        B.assign(Low, smaller(B, Low, At));
        B.assign(High, larger(B, High, At));
      }));
    }));
    // Where addresses rise, each part copies only its own share.
    B.emitIf(Falls, B.collect([&] {
      // Filling and merging the copies may take a tenth of the time.
      const Expr *Spread =
          B.binary(Op::Div, B.binary(Op::Sub, High, Low),
                   B.i64(static_cast<int64_t>(Store->Ty->Size)));
      const Expr *Most =
          B.hold("most",
                 B.binary(Op::Div, B.binary(Op::Mul, Count, B.i64(Work)),
                          B.binary(Op::Add, B.binary(Op::Mul, Spread, B.i64(3)),
                                   B.i64(1))));
      B.emitIf(B.binary(Op::Lt, Most, Parts), B.collect([&] {
        cutInto(B.hold("some", larger(B, Most, B.i64(1))));
      }));
    }));
  });
  B.emitIf(both(B, Result.Holds, B.binary(Op::Gt, Parts, B.i64(1))),
           B.collect([&] {
             B.emit(copyBlock(B, Sample, Substitution()));
             if (Runs != Gait::Plain)
               return;
             B.assign(Result.IsWanted, B.binary(Op::Gt, Parts, B.i64(1)));
             B.assign(Result.Holds, Result.IsWanted);
           }));
}

void Repairs::claimStretches(const Expr *Holds) {
  constexpr size_t MaxArrays = 6;
  const Type *Number = B.Types.i64(), *Void = B.Types.voidType();
  Variable *Index = Of.Levels[0].Index;
  bool IsKnown = !Opened.empty() && Opened.size() <= MaxArrays;
  Block Claim = B.collect([&] {
    for (auto [Windows, Base, Store] : Opened) {
      auto [Address, When] = Store ? firstUpdate(B, Run, *Store, Of.ByTypes)
                                   : std::pair<const Expr *, const Expr *>();
      if (!(IsKnown &= Address != nullptr))
        return;
      Block Note = B.collect([&] {
        const Expr *Next =
            B.hold("sample", call("sample", Number, {Windows, Count}));
        B.breakUnless(B.binary(Op::Ge, Next, B.i64(0)));
        B.declare(Index, B.cast(Next, Index->Ty));
        B.evaluate(call(
            "note", Void,
            {Windows,
             B.select(When, B.make(Op::Difference, Number, {Address, Base}),
                      B.i64(INT64_MIN))}));
      });
      B.emitLoop(B.boolean(true), copyBlock(B, Note, Substitution()), {});
    }
    const Expr *All = nullptr;
    for (auto [I, One] : enumerate(Opened))
      for (const OpenArray &Other : drop_begin(Opened, I))
        All = both(B, All,
                   B.hold("may_claim", call("may_claim", Holds->Ty,
                                            {One.Windows, Other.Windows})));
    B.emitIf(All ? All : Holds, B.collect([&] {
      for (const OpenArray &Each : Opened)
        B.evaluate(call("claim", Void, Each.Windows));
      if (AreWhole)
        B.assign(AreWhole, B.boolean(false));
    }));
  });
  if (IsKnown)
    B.emitIf(Holds, std::move(Claim));
}

void Repairs::scatter(const Span &S, const Updates &Some, Symbols &Sums,
                      Luggage &Carried, Sharing &Result) {
  const Visit &Store = *Some.Store;
  Combining By = Store.By;
  const Type *Ty = Store.Ty, *Number = B.Types.i64(),
             *Void = B.Types.voidType(),
             *Bytes = B.Types.pointer(B.Types.byte());
  Result.Remarks.emplace_back(Diag::Scattered, B.Loc, nameOf(S.first()),
                              spellingOf(By.By));

  std::function<void(const Expr *, const Expr *, const Expr *)> Update =
      [this, By](const Expr *, const Expr *Place, const Expr *Value) {
        Combining Later = By;
        Later.Deferred = true;
        B.evaluate(B.atomic(Later, B.addressOf(Place), Value));
      };
  if (!Of.Launches) {
    const Expr *Base = B.hold("array", B.zero(B.Types.pointer(Ty)));
    const Expr *Start = S.base()->Outside;
    auto Size = static_cast<int64_t>(Ty->Size);
    // The elements are aligned, but a pointer to bytes need not be.
    const Expr *Odd =
        B.binary(Op::And, B.intrinsic(Intrinsic::Position, Number, Start),
                 B.i64(Size - 1));
    Start = Start->Ty->Element->Align < Ty->Size
                ? B.offsetBytes(Start, B.make(Op::Negate, Number, Odd), Ty)
                : B.cast(Start, Base->Ty);
    const Expr *Windows = B.hold("windows", B.zero(B.Types.pointer(Void)));
    // If each iteration may update all of it, each part gets all of it at once.
    auto IsAligned = [&](const Symbolic &Offset) {
      return Offset.isMultipleOf(Size);
    };
    bool IsWhole =
        IsAligned(S.Bytes.Begin) && IsAligned(S.Bytes.End) &&
        all_of(S.Touches,
               [&](const Touch *T) { return IsAligned(T->Offset); }) &&
        all_of(S.Touches, [&](const Touch *T) {
          std::optional<int64_t> Width =
              (T->Bytes.End - T->Bytes.Begin).constant();
          return Width ? *Width <= 1 << 16 && T->Bytes.End.Guards.empty()
                       : !T->FromData && all_of(T->Visits, [](auto *V) {
                           return !V->Pointer->Varies;
                         });
        });
    B.emitIf(Result.Holds, B.collect([&] {
      assignIfReadable(B, Base, Start);
      const Expr *Low = B.hold("low", B.i64(0)), *End = B.hold("end", B.i64(0));
      if (IsWhole) {
        B.assign(End, B.intrinsicValue(Intrinsic::Unbounded, Number));
        assignIfReadable(B, Low, Sums.emit(S.Bytes.Begin));
        assignIfReadable(B, End,
                         Sums.emit(S.Bytes.End.provided(S.Bytes.Begin)));
      } else if (AreWhole) {
        MayMiss = true;
        const Expr *At = B.intrinsic(Intrinsic::Position, Number, Base);
        // A loop makes many updates, each of which would test its window.
        const Expr *Most = B.binary(Op::Mul, Length, B.i64(Size));
        if (Run.depthOf(Store) != 0)
          Most = B.binary(Op::Add, B.binary(Op::Mul, Most, B.i64(4)),
                          B.i64(65536));
        B.assign(End, B.hold("bytes", call("whole", Number, {At, Most})));
        B.assign(AreWhole, both(B, AreWhole, B.cast(End, AreWhole->Ty)));
      }
      B.assign(Windows,
               B.hold("opened", call("open", Windows->Ty,
                                     {Parts, Length, B.cast(Base, Bytes), Low,
                                      End, B.i64(Size),
                                      B.cast(bitsOf(B, identityOf(B, By, Ty)),
                                             B.Types.u64())})));
      B.assign(Result.Holds, B.cast(Windows, Result.Holds->Ty));
    }));
    Opened.push_back({Windows, Base, IsWhole ? nullptr : &Store});
    append_range(Result.After,
                 B.collect([&] { mergeWindows(Windows, Store, Base); }));
    Result.Finally.insert(
        Result.Finally.begin(),
        B.collect([&] { B.evaluate(call("close", Void, Windows)); }).front());

    size_t First = Carried.size();
    const Expr *Mine = call("at", Windows->Ty, {Windows, B.use(Part)});
    // The C compiler then sees that an element's index is the author's.
    bool IsRead = !whenReadable(B, Start) || Store.Guards.empty();
    append_values(Carried, std::pair("window", Mine),
                  std::pair("array", IsRead ? Start : Base),
                  std::pair("data", call("data", Bytes, Mine)),
                  std::pair("low", call("low", Number, Mine)),
                  std::pair("length", call("length", Number, Mine)));
    if (AreWhole)
      Carried.emplace_back("is_whole", AreWhole);
    Update = [=, this](const Expr *Own, const Expr *Place, const Expr *Value) {
      auto Field = [&](size_t I) { return B.field(Own, First + I); };
      const Expr *At = B.hold(
          "at", B.make(Op::Difference, Number, {B.addressOf(Place), Field(1)}));
      auto Add = [&](const Expr *Data, const Expr *I) {
        const Expr *Slot = B.deref(B.offset(B.cast(Data, Base->Ty), I));
        B.assign(Slot, combined(B, By, Slot, Value));
      };
      auto Unsigned = [&](const Expr *E) { return B.cast(E, B.Types.u64()); };
      const Expr *Misses =
          B.binary(Op::Ge, B.binary(Op::Sub, Unsigned(At), Unsigned(Field(3))),
                   Unsigned(Field(4)));
      if (AreWhole)
        Misses = both(B, B.negation(Field(5)), Misses);
      Block Grow = B.collect([&] {
        Add(B.hold("found", call("miss", Bytes, {Field(0), At})), B.i64(0));
        B.assign(Field(2), B.hold("data", call("data", Bytes, Field(0))));
        B.assign(Field(3), B.hold("low", call("low", Number, Field(0))));
        B.assign(Field(4), B.hold("length", call("length", Number, Field(0))));
      });
      Block All = B.collect([&] { Add(Field(2), At); });
      if (!IsWhole)
        All = B.collect([&] {
          B.emitIf(B.intrinsic(Intrinsic::Unlikely, Misses->Ty, Misses),
                   std::move(Grow), std::move(All));
        });
      if (Runs == Gait::InLanes)
        emitLanewise(B, "update", std::move(All), {});
      else
        B.emit(std::move(All));
    };
  }

  for (const Visit *V : Some.Visits) {
    // The windows would make a small function seem too large to inline.
    for (Activation *A = V->In; !Of.Launches && A->Caller; A = A->Caller)
      A->Code->AlwaysInline |= sizeOf(A->Code->Body) <= MaxInlinedUpdater &&
                               recursiveFunctions(A->Code).empty();
    Detour &D = V->In->Detours[V->Place];
    D.Read = [=, this](const Expr *, const Expr *Place) {
      return filledWith(B, Place->Ty, identityOf(B, By, Ty));
    };
    D.Store = [=, this](const Expr *Own, const Expr *Place, const Expr *Value) {
      B.emitScope(B.collect([&] {
        const Expr *More = B.hold("more", Value);
        forEachScalar(
            B, B.deref(B.hold("element", B.addressOf(Place))), More,
            [&](const Expr *To, const Expr *From) { Update(Own, To, From); });
      }));
    };
  }
}

} // namespace offloadcc
