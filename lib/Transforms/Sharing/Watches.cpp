// A comparison beside an access whose address only the run itself shows. It
// stops the program if the access leaves its object for one that is stored to.

#include "../Maps/Nests.h"
#include "Independence.h"
#include "Reads.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <numeric>

using namespace llvm;

namespace offloadcc {
namespace {

/// A range of which only the first `Width` bytes of each `Period` count, as
/// with one member of an array's elements. Both are zero if all bytes count.
struct Comb {
  int64_t Period = 0, Width = 0;
};

Comb combOf(const Span *S) {
  int64_t Period = 0, Width = 0;
  for (const Touch *T : S->Touches) {
    Symbolic Ahead = T->Offset - S->Bytes.Begin;
    if (!Ahead)
      return {};
    for (const auto &[Product, Coefficient] : Ahead.Terms)
      Period = Product.empty() ? Period : std::gcd(Period, Coefficient);
  }
  for (const Touch *T : S->Touches) {
    std::optional<int64_t> Size = (T->End - T->Offset).constant();
    if (!Size || Period == 0)
      return {};
    Symbolic Ahead = T->Offset - S->Bytes.Begin;
    Width = std::max(Width, mod(Ahead.Terms[{}], Period) + *Size);
  }
  return Width < Period ? Comb{Period, Width} : Comb{};
}

/// Given the iteration's own variable and the positions of an access's first
/// and last byte: whether no other iteration reaches them, though they lie in
/// the range of a span.
using Excuse =
    std::function<const Expr *(const Expr *, const Expr *, const Expr *)>;

/// Null unless each iteration has a stretch of the span, one after the other.
Excuse excuseFor(Builder &B, Independence &Plan, const Span &S, Variable *Index,
                 bool InStep, Luggage &Carried) {
  Symbols &Sums = Plan.Accesses->Numbers.Sums;
  unsigned Axis = Plan.Accesses->Numbers.Axes[0];
  Symbolic Stride = S.first().Offset.linearIn(Axis).first, Low, High;
  for (const Touch *T : S.Touches) {
    Sums.Facts = T->Facts;
    Symbolic Moved = Stride * Symbolic::symbol(Axis),
             Begin = Sums.bound(false, T->Offset - Moved),
             End = Sums.bound(true, T->End - Moved);
    bool IsFirst = T == &S.first();
    Low = IsFirst ? Begin : Sums.extreme(false, Low, Begin);
    High = IsFirst ? End : Sums.extreme(true, High, End);
  }
  Stride = Stride + Sums.notNegative(Stride - High + Low);
  if (!Index || !Stride || Sums.innermost(Stride))
    return nullptr;
  const Type *Number = B.Types.i64();
  const Expr *Origin = B.hold("origin", B.i64(0)),
             *Width = B.hold("stride", B.i64(0));
  assignIfReadable(B, Width, Sums.emit(Stride));
  B.emitIf(B.binary(Op::Gt, Width, B.i64(0)), B.collect([&] {
    assignIfReadable(
        B, Origin,
        B.intrinsic(
            Intrinsic::Position, Number,
            B.offsetBytes(S.base()->Outside, Sums.emit(Low), B.Types.byte())));
  }));
  size_t First = Carried.size();
  append_values(Carried, std::pair("origin", Origin),
                std::pair("stride", Width),
                std::pair("index", B.cast(B.use(Index), Number)));
  Block When = {{.K = Stmt::Evaluate, .Operands = {Plan.whenReached(S)}}};
  VariableSet Given = usedVariables(When), Placed = addressedVariables(When);
  Given.remove(Index);
  for (Variable *V : Given)
    Carried.emplace_back(V->Name, Placed.contains(V) || V->Ty->isAggregate()
                                      ? B.addressOf(B.use(V))
                                      : B.use(V));
  return [=, &B](const Expr *Own, const Expr *At, const Expr *Last) {
    auto Field = [&](size_t I) { return B.field(Own, First + I); };
    auto OwnerOf = [&](const Expr *Position) {
      return B.binary(Op::Div,
                      B.binary(Op::Sub, B.cast(Position, Number), Field(0)),
                      Field(1));
    };
    Substitution With{{Index, B.cast(OwnerOf(At), Index->Ty)}};
    for (auto [I, V] : enumerate(Given))
      With[V] =
          Field(3 + I)->Ty == V->Ty ? Field(3 + I) : B.deref(Field(3 + I));
    const Expr *Skips = B.negation(copyBlock(B, When, With)[0].operand(0));
    return both(
        B,
        both(B, B.binary(Op::Gt, Field(1), B.i64(0)),
             B.binary(Op::Eq, OwnerOf(At), OwnerOf(Last))),
        either(B, InStep ? B.binary(Op::Eq, OwnerOf(At), Field(2)) : nullptr,
               Skips));
  };
}

/// The ranges that the accesses of one span must keep out of.
struct Watch {
  /// The field of the iteration's own variable where they start. Each is a
  /// position and a length, and the first is the hull of them all.
  size_t First;
  SmallVector<Comb> Combs;
  SmallVector<Excuse> Excuses;
  std::string Message;
  Function *Check = nullptr;
  std::map<const Type *, Function *> Typed;

  Function *checker(Builder &B, const Type *Own) {
    if (Check)
      return Check;
    const Type *Word = B.Types.u64();
    Variable *At = B.variable("at", Word), *Size = B.variable("size", Word),
             *Given = B.variable("own", B.Types.pointer(Own));
    Check = B.function("watch", B.Types.voidType(), {At, Size, Given});
    Check->AlwaysInline = true;
    auto Meets = [&](size_t I) {
      auto Part = [&](size_t K) {
        return B.field(B.deref(B.use(Given)), First + (2 * I) + K);
      };
      // One comparison, on the last byte's distance from the start.
      const Expr *Reach = B.binary(Op::Sub, B.use(Size), B.integer(Word, 1));
      const Expr *Last =
          B.binary(Op::Sub, B.use(At), B.binary(Op::Sub, Part(0), Reach));
      auto IsBelow = [&](const Expr *Distance, const Expr *Length) {
        return B.binary(Op::Lt, Distance, B.binary(Op::Add, Length, Reach));
      };
      auto [Period, Width] = Combs[I];
      const Expr *Hits = both(
          B, IsBelow(Last, Part(1)),
          Period ? IsBelow(B.binary(Op::Rem, Last, B.integer(Word, Period)),
                           B.integer(Word, Width))
                 : nullptr);
      return Excuses[I] ? both(B, Hits,
                               B.negation(Excuses[I](
                                   B.deref(B.use(Given)), B.use(At),
                                   B.binary(Op::Add, B.use(At), Reach))))
                        : Hits;
    };
    const Expr *Any = nullptr;
    for (size_t I = 1; I < Combs.size(); ++I)
      Any = either(B, Any, Meets(I));
    Check->Body = B.collect([&] {
      B.emitIf(both(B, Meets(0), Any),
               B.collect([&] { B.emitText(Stmt::Fail, Message); }));
    });
    return Check;
  }

  /// The same place, by way of a function that checks its address.
  const Expr *checked(Builder &B, const Expr *Own, const Expr *Place) {
    const Expr *Pointer = B.addressOf(Place), *Mine = B.addressOf(Own);
    Function *&F = Typed[Pointer->Ty];
    if (!F) {
      Variable *P = B.variable("place", Pointer->Ty),
               *Given = B.variable("own", Mine->Ty);
      F = B.function("watched", Pointer->Ty, {P, Given});
      F->AlwaysInline = true;
      const Type *Word = B.Types.u64();
      const Expr *At =
          B.intrinsic(Intrinsic::Position, B.Types.i64(), B.use(P));
      F->Body = B.collect([&] {
        B.evaluate(
            B.call(checker(B, Own->Ty),
                   {B.cast(At, Word),
                    B.integer(Word, static_cast<int64_t>(Place->Ty->Size)),
                    B.use(Given)}));
        B.emit(Stmt::Return, B.use(P));
      });
    }
    return B.deref(B.call(F, {Pointer, Mine}));
  }
};

} // namespace

void addWatches(Builder &B, Independence &Plan, Variable *Index,
                function_ref<Positions(const Span *)> RangeOf,
                Luggage &Carried) {
  // One place may stand for several spans, and then has all their ranges.
  using Site = std::pair<Activation *, const Expr *>;
  MapVector<Site, std::pair<const Touch *, SmallSetVector<const Span *, 2>>>
      Sites;
  for (const Independence::Pair &P : Plan.Watched)
    for (const Touch *T : P.Other->Touches)
      for (const Visit *V : T->Visits) {
        Sites[{V->In, V->Place}].first = T;
        Sites[{V->In, V->Place}].second.insert(P.Fixed);
      }

  std::map<std::vector<const Span *>, size_t> Fields;
  std::map<std::pair<const Span *, bool>, Excuse> Excuses;
  std::map<std::pair<size_t, std::string>, std::shared_ptr<Watch>> Watches;
  for (const auto &[Where, What] : Sites) {
    const auto &[T, Spans] = What;
    auto [Field, IsNew] =
        Fields.try_emplace({Spans.begin(), Spans.end()}, Carried.size());
    SmallVector<Positions> All = map_to_vector(Spans, RangeOf);
    if (IsNew && All.size() > 1) {
      Positions Hull = All[0];
      for (Positions Each : drop_begin(All))
        Hull = {B.hold("lowest", smaller(B, Hull.Begin, Each.Begin)),
                B.hold("highest", larger(B, Hull.End, Each.End))};
      All.insert(All.begin(), Hull);
    }
    for (Positions Each : IsNew ? ArrayRef(All) : ArrayRef<Positions>()) {
      const Expr *Begin = B.cast(Each.Begin, B.Types.u64());
      Carried.emplace_back("barred", Begin);
      Carried.emplace_back(
          "barred_length",
          B.binary(Op::Sub, B.cast(larger(B, Each.End, Each.Begin), Begin->Ty),
                   Begin));
    }
    std::string Message = formatv(
        "{0}: '{1}' has reached {2}, so the iterations of this map may depend "
        "on each other; write a plain loop, or put OFFLOADCC_INDEPENDENT in "
        "the map if they do not",
        T->first().Loc.str(), nameOf(*T),
        Spans.size() == 1 ? "'" + nameOf(Spans[0]->first()) + "'"
                          : "another array of the map");
    std::shared_ptr<Watch> &W = Watches[{Field->second, Message}];
    if (!W) {
      W = std::make_shared<Watch>(Field->second);
      W->Message = Message;
      W->Combs.resize(Spans.size() > 1);
      W->Excuses.resize(Spans.size() > 1);
      for (const Span *S : Spans) {
        bool InStep = mayBeInStep(*T, S->first());
        auto [Known, IsFirst] = Excuses.try_emplace({S, InStep});
        if (IsFirst)
          Known->second = excuseFor(B, Plan, *S, Index, InStep, Carried);
        W->Combs.push_back(combOf(S));
        W->Excuses.push_back(Known->second);
      }
    }
    Where.first->Detours[Where.second].Through = [&B, W](const Expr *Own,
                                                         const Expr *Place) {
      return W->checked(B, Own, Place);
    };
  }
}

} // namespace offloadcc
