// A comparison beside an access whose address only the run itself shows. It
// stops the program if the access leaves its object for one that is stored to.

#include "../Maps/Nests.h"
#include "Independence.h"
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

/// The ranges that the accesses of one span must keep out of.
struct Watch {
  /// The field of the iteration's own variable where they start. Each is a
  /// position and a length, and the first is the hull of them all.
  size_t First;
  SmallVector<Comb> Combs;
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
      return both(
          B, IsBelow(Last, Part(1)),
          Period ? IsBelow(B.binary(Op::Rem, Last, B.integer(Word, Period)),
                           B.integer(Word, Width))
                 : nullptr);
    };
    const Expr *Any = nullptr;
    for (size_t I = 1; I < Combs.size(); ++I)
      Any = Any ? B.binary(Op::LogicalOr, Any, Meets(I)) : Meets(I);
    Check->Body = B.collect([&] {
      B.emitIf(Any ? B.binary(Op::LogicalAnd, Meets(0), Any) : Meets(0),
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

void addWatches(Builder &B, const Independence &Plan,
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
      W = std::make_shared<Watch>(Field->second, map_to_vector(Spans, combOf),
                                  Message);
      if (Spans.size() > 1)
        W->Combs.insert(W->Combs.begin(), Comb());
    }
    Where.first->Detours[Where.second].Through = [&B, W](const Expr *Own,
                                                         const Expr *Place) {
      return W->checked(B, Own, Place);
    };
  }
}

} // namespace offloadcc
