// Arrays whose elements are reduced, as in `count[bin[i]]++`. A read of one
// gives the operator's identity, and a store combines its value with the
// element: atomically on a device, and on a CPU in the part's own window.

#include "Folds.h"
#include "Reads.h"
#include "Repairs.h"

using namespace llvm;

namespace offloadcc {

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

static const Expr *bitsOf(Builder &B, const Expr *Value) {
  const Type *Bits = B.Types.intType(8 * Value->Ty->Size, false);
  return Value->Ty->isFloat() ? B.make(Op::Bitcast, Bits, Value)
                              : B.cast(Value, Bits);
}

void Repairs::mergeWindows(const Expr *Windows, const Visit &Store,
                           const Expr *Base) {
  const Type *Number = B.Types.i64(), *Ty = Store.Ty,
             *Bytes = B.Types.pointer(B.Types.byte());
  auto Merge = [&](const Expr *Place, const Expr *From) {
    const Expr *Value = B.hold("value", From);
    // Nothing says that the array has the elements that were never updated.
    B.emitIf(B.binary(Op::Ne, bitsOf(B, Value),
                      bitsOf(B, identityOf(B, Store.By, Ty))),
             B.collect([&] {
               B.assign(Place, combined(B, Store.By, Place, Value));
             }));
  };
  Variable *Which = B.variable("part", Number), *K = B.variable("k", Number),
           *Entry = B.variable("entry", Number);
  B.emitCountedLoop(Which, B.i64(1), Parts, B.i64(1), B.collect([&] {
    const Expr *W =
        B.hold("window", call("at", Windows->Ty, {Windows, B.use(Which)}));
    const Expr *Low = B.hold("low", call("low", Number, W));
    const Expr *From = B.hold(
        "from", B.offsetBytes(B.hold("data", call("data", Bytes, W)), Low, Ty));
    const Expr *To = B.hold("to", B.offsetBytes(Base, Low, Ty));
    emitOwnMap(B, K,
               B.binary(Op::Div, B.hold("length", call("length", Number, W)),
                        B.i64(static_cast<int64_t>(Ty->Size))),
               B.collect([&] {
                 Merge(B.deref(B.offset(To, B.use(K))),
                       B.deref(B.offset(From, B.use(K))));
               }));
    const Expr *Log = B.hold("log", call("log", B.Types.pointer(Number), W));
    B.emitCountedLoop(
        Entry, B.i64(0), B.hold("logged", call("logged", Number, W)), B.i64(2),
        B.collect([&] {
          const Expr *At = B.offset(Log, B.use(Entry));
          Merge(B.deref(B.offsetBytes(Base, B.deref(At), Ty)),
                B.deref(B.cast(B.offset(At, B.i64(1)), B.Types.pointer(Ty))));
        }));
  }));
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
        B.evaluate(B.atomic(By, B.addressOf(Place), Value));
      };
  if (!Of.Launches) {
    const Expr *Base = B.hold("array", B.zero(Bytes));
    const Expr *Windows = B.hold("windows", B.zero(B.Types.pointer(Void)));
    // If each iteration may update all of it, each part gets all of it at once.
    auto IsAligned = [&](const Symbolic &Offset) {
      return Offset.isMultipleOf(static_cast<int64_t>(Ty->Size));
    };
    bool IsWhole =
        IsAligned(S.Bytes.Begin) && IsAligned(S.Bytes.End) &&
        all_of(S.Touches,
               [&](const Touch *T) { return IsAligned(T->Offset); }) &&
        all_of(S.Touches, [&](const Touch *T) {
          std::optional<int64_t> Size =
              (T->Bytes.End - T->Bytes.Begin).constant();
          return Size ? *Size <= 1 << 16 && T->Bytes.End.Guards.empty()
                      : !T->FromData && all_of(T->Visits, [](auto *V) {
                          return !V->Pointer->Varies;
                        });
        });
    B.emitIf(Result.Holds, B.collect([&] {
      assignIfReadable(B, Base, B.cast(S.base()->Outside, Bytes));
      const Expr *Low = B.hold("low", B.i64(0)), *End = B.hold("end", B.i64(0));
      if (IsWhole) {
        B.assign(End, B.intrinsicValue(Intrinsic::Unbounded, Number));
        assignIfReadable(B, Low, Sums.emit(S.Bytes.Begin));
        assignIfReadable(B, End,
                         Sums.emit(S.Bytes.End.provided(S.Bytes.Begin)));
      }
      B.assign(Windows,
               B.hold("opened", call("open", Windows->Ty,
                                     {Parts, Length, Base, Low, End,
                                      B.i64(static_cast<int64_t>(Ty->Size)),
                                      B.cast(bitsOf(B, identityOf(B, By, Ty)),
                                             B.Types.u64())})));
      B.assign(Result.Holds, B.cast(Windows, Result.Holds->Ty));
    }));
    append_range(Result.After,
                 B.collect([&] { mergeWindows(Windows, Store, Base); }));
    Result.Finally.insert(
        Result.Finally.begin(),
        B.collect([&] { B.evaluate(call("close", Void, Windows)); }).front());

    size_t First = Carried.size();
    const Expr *Mine = call("at", Windows->Ty, {Windows, B.use(Part)});
    append_values(Carried, std::pair("window", Mine), std::pair("array", Base),
                  std::pair("data", call("data", Bytes, Mine)),
                  std::pair("low", call("low", Number, Mine)),
                  std::pair("length", call("length", Number, Mine)));
    Update = [=, this](const Expr *Own, const Expr *Place, const Expr *Value) {
      auto Field = [&](size_t I) { return B.field(Own, First + I); };
      const Expr *Offset = B.hold(
          "offset", B.make(Op::Difference, Number,
                           {B.cast(B.addressOf(Place), Bytes), Field(1)}));
      auto Add = [&](const Expr *Slot) {
        B.assign(Slot, combined(B, By, Slot, Value));
      };
      Block Inside =
          B.collect([&] { Add(B.deref(B.offsetBytes(Field(2), Offset, Ty))); });
      if (IsWhole)
        return B.emit(std::move(Inside));
      auto Unsigned = [&](const Expr *E) { return B.cast(E, B.Types.u64()); };
      const Expr *Misses = B.binary(
          Op::Ge, B.binary(Op::Sub, Unsigned(Offset), Unsigned(Field(3))),
          Unsigned(Field(4)));
      B.emitIf(
          B.intrinsic(Intrinsic::Unlikely, Misses->Ty, Misses), B.collect([&] {
            Add(B.deref(
                B.cast(B.hold("found", call("miss", Bytes, {Field(0), Offset})),
                       B.Types.pointer(Ty))));
            B.assign(Field(2), B.hold("data", call("data", Bytes, Field(0))));
            B.assign(Field(3), B.hold("low", call("low", Number, Field(0))));
            B.assign(Field(4),
                     B.hold("length", call("length", Number, Field(0))));
          }),
          std::move(Inside));
    };
  }

  for (const Visit *V : Some.Visits) {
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
