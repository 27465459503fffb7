// Arrays from outside the map that each iteration fills before it reads them.
// If all store to the same elements, each has a variable for them, and the last
// also stores to the array. Otherwise each part gets a copy, and afterwards
// each element is that of the last part that stored to it.

#include "Reads.h"
#include "Repairs.h"

using namespace llvm;

namespace offloadcc {

/// In bytes. The odd line keeps the variables of neighbouring lanes in
/// different sets of the cache.
constexpr int64_t MaxScratchVariable = (8 << 10) + 64;
constexpr size_t MaxScratchVariables = 4;

/// The one type of all scalars that are accessed, or null.
static const Type *scalarOf(TypeTable &Types, const Span &S) {
  SmallSetVector<const Type *, 2> Scalars;
  for (const Naming &Name : S.Names)
    Types.mapScalars(Name.Ty, [&](const Type *Scalar) {
      Scalars.insert(Scalar);
      return Scalar;
    });
  return Scalars.size() == 1 && Scalars[0]->Size != 0 ? Scalars[0] : nullptr;
}

bool Repairs::scratchSuitsVariables(Summary &Accesses) const {
  return Of.HoldsScratch && !Of.Launches && Run.Updated.empty() &&
         Scans.empty() && Run.Copied.size() <= MaxScratchVariables &&
         all_of(Accesses.Spans, [&](const Span &S) {
           return !Run.Copied.contains(S.base()) ||
                  (scalarOf(B.Types, S) &&
                   (S.Bytes.End - S.Bytes.Begin).constant().value_or(0) <=
                       MaxScratchVariable &&
                   whenStoredAlike(Accesses.Numbers, S));
         });
}

std::pair<const Expr *, const Expr *>
Repairs::locate(const Span &S, const Type *Ty, Symbols &Sums,
                const Symbolic &Size, const Expr *Holds) const {
  const Expr *Array = B.hold("array", B.zero(B.Types.pointer(Ty))),
             *Elements = B.hold("elements", B.i64(-1));
  B.emitIf(both(B, Holds, hasIterations(B, Run)), B.collect([&] {
    assignIfReadable(B, Elements,
                     B.binary(Op::Div, Sums.emit(Size),
                              B.i64(static_cast<int64_t>(Ty->Size))));
    B.emitIf(B.binary(Op::Ge, Elements, B.i64(0)), B.collect([&] {
      assignIfReadable(
          B, Array,
          B.offsetBytes(S.base()->Outside, Sums.emit(S.Bytes.Begin), Ty));
    }));
  }));
  return {Array, Elements};
}

void Repairs::copyToVariable(const Span &S, Numbering &Numbers,
                             Luggage &Carried, Sharing &Result) {
  const Type *Ty = scalarOf(B.Types, S), *Number = B.Types.i64();
  Result.Remarks.emplace_back(Diag::OwnScratch, B.Loc, nameOf(S.first()));
  Symbolic Size = S.Bytes.End - S.Bytes.Begin;
  Symbolic Alike = whenStoredAlike(Numbers, S);
  Result.LimitsScratch |= !Size.constant() || !Alike.Guards.empty();
  int64_t Room =
      std::max<int64_t>(1, Size.constant().value_or(MaxScratchVariable) /
                               static_cast<int64_t>(Ty->Size));
  auto [Array, Elements] =
      locate(S, Ty, Numbers.Sums,
             Size.provided(whenFilledFirst(Numbers, S) + Alike), Result.Holds);
  B.assign(Result.Holds, both(B, Result.Holds,
                              B.binary(Op::Le, B.cast(Elements, B.Types.u64()),
                                       B.integer(B.Types.u64(), Room))));

  Variable *Copy = B.variable("scratch", B.Types.array(Ty, Room));
  append_range(Variables, B.collect([&] { B.declare(Copy); }));
  const Level &L = Of.Levels[0];
  const Expr *Last =
      B.hold("last", B.binary(Op::Sub, B.cast(L.Held, Number), B.i64(1)));
  size_t First = Carried.size();
  append_values(
      Carried, std::pair("copy", B.addressOf(B.member(B.use(Copy), 0))),
      std::pair("original", Array),
      std::pair("is_last",
                B.binary(Op::Eq, B.cast(B.use(L.Index), Number), Last)));
  auto InCopy = [=, this](const Expr *Own, const Expr *Place) {
    const Expr *Original = B.field(Own, First + 1);
    const Expr *K =
        B.make(Op::Difference, Number,
               {B.cast(B.addressOf(Place), Original->Ty), Original});
    return B.deref(
        B.cast(B.offset(B.field(Own, First), K), B.Types.pointer(Place->Ty)));
  };
  for (const Touch *T : S.Touches)
    for (const Visit *V : T->Visits) {
      Detour &D = V->In->Detours[V->Place];
      D.Read = InCopy;
      D.Store = [=, this](const Expr *Own, const Expr *Place,
                          const Expr *Value) {
        B.emitScope(B.collect([&] {
          Value = B.hold("stored", Value);
          // This comes first, as the address may depend on the copy.
          B.emitIf(B.field(Own, First + 2),
                   B.collect([&] { B.assign(Place, Value); }));
          B.assign(InCopy(Own, Place), Value);
        }));
      };
    }
}

void Repairs::copyToParts(const Span &S, Numbering &Numbers, Luggage &Carried,
                          Sharing &Result) {
  const Type *Number = B.Types.i64(), *Byte = B.Types.byte(),
             *Bytes = B.Types.pointer(Byte), *Ty = S.Names[0].Ty;
  if (Ty->isAggregate() ||
      any_of(S.Names, [&](const Naming &Name) { return Name.Ty != Ty; }))
    Ty = Byte;
  const Expr *Width = B.i64(static_cast<int64_t>(Ty->Size));
  Result.Remarks.emplace_back(Diag::OwnScratch, B.Loc, nameOf(S.first()));

  // A copy is followed by a byte for each element that says it is stored to.
  auto [Array, Elements] = locate(
      S, Ty, Numbers.Sums,
      (S.Bytes.End - S.Bytes.Begin).provided(whenFilledFirst(Numbers, S)),
      Result.Holds);
  const Expr *Fits =
      B.hold("fits", B.binary(Op::Le, B.cast(Elements, B.Types.u64()),
                              B.integer(B.Types.u64(), INT32_MAX)));
  const Expr *Flags = B.hold(
      "flags_at", B.select(Fits, B.binary(Op::Mul, Elements, Width), B.i64(0)));
  const Expr *Pitch = B.hold(
      "pitch",
      B.binary(Op::And,
               B.binary(Op::Add, B.binary(Op::Add, Flags, Elements), B.i64(64)),
               B.i64(-64)));
  const Expr *Memory = B.hold(
      "copies",
      B.intrinsic(Intrinsic::Scratch, Bytes,
                  B.select(Fits, B.binary(Op::Mul, Pitch, Parts), B.i64(-1))));
  B.assign(Result.Holds,
           both(B, Result.Holds, B.cast(Memory, Result.Holds->Ty)));
  Result.Finally.insert(Result.Finally.begin(),
                        B.collect([&] {
                           B.evaluate(B.intrinsic(Intrinsic::Release,
                                                  B.Types.voidType(), Memory));
                         }).front());

  auto CopyOf = [&](const Expr *Which) {
    return B.offset(Memory, B.binary(Op::Mul, Which, Pitch));
  };
  auto FlagOf = [&](const Expr *Which, const Expr *K) {
    return B.deref(B.offset(CopyOf(Which), B.binary(Op::Add, Flags, K)));
  };
  size_t First = Carried.size();
  append_values(
      Carried, std::pair("copy", CopyOf(B.use(Part))),
      std::pair("stored", B.offset(CopyOf(B.use(Part)), Flags)),
      std::pair("original", B.intrinsic(Intrinsic::Position, Number, Array)));
  Repeat = [=, this, Rest = Repeat,
            Cleared = B.offset(CopyOf(B.use(Part)), Flags)](Block Body) {
    Variable *K = B.variable("k", Number);
    B.emitCountedLoop(K, B.i64(0), Elements, B.i64(1), B.collect([&] {
      B.assign(B.deref(B.offset(Cleared, B.use(K))), B.zero(Byte));
    }));
    Rest(std::move(Body));
  };
  auto OffsetOf = [=, this](const Expr *Own, const Expr *Place) {
    return B.binary(
        Op::Sub, B.intrinsic(Intrinsic::Position, Number, B.addressOf(Place)),
        B.field(Own, First + 2));
  };
  for (const Touch *T : S.Touches)
    for (const Visit *V : T->Visits) {
      Detour &D = V->In->Detours[V->Place];
      D.Read = [=, this](const Expr *Own, const Expr *Place) {
        return B.deref(B.offsetBytes(B.field(Own, First), OffsetOf(Own, Place),
                                     Place->Ty));
      };
      D.Store = [=, this](const Expr *Own, const Expr *Place,
                          const Expr *Value) {
        B.emitScope(B.collect([&] {
          const Expr *Offset = B.hold("offset", OffsetOf(Own, Place));
          B.assign(
              B.deref(B.offsetBytes(B.field(Own, First), Offset, Place->Ty)),
              Value);
          const Expr *Flag = B.hold(
              "flag",
              B.offset(B.field(Own, First + 1),
                       B.binary(Op::Shr, Offset, B.i64(Log2_64(Ty->Size)))));
          B.emitCountedLoop(0, Place->Ty->Size / Ty->Size, [&](const Expr *K) {
            B.assign(B.deref(B.offset(Flag, K)), B.integer(Byte, 1));
          });
        }));
      };
    }

  append_range(Result.After, B.collect([&] {
    Variable *K = B.variable("k", Number);
    emitOwnMap(B, K, Elements, B.collect([&] {
      const Expr *Last = B.hold("last", B.binary(Op::Sub, Parts, B.i64(1)));
      const Expr *IsLeft = B.binary(Op::Ge, Last, B.i64(0));
      B.emitLoop(both(B, IsLeft,
                      B.binary(Op::Eq, FlagOf(Last, B.use(K)), B.zero(Byte))),
                 {}, B.collect([&] {
                   B.assign(Last, B.binary(Op::Sub, Last, B.i64(1)));
                 }));
      B.emitIf(IsLeft, B.collect([&] {
        B.assign(B.deref(B.offset(Array, B.use(K))),
                 B.deref(B.offset(B.cast(CopyOf(Last), Array->Ty), B.use(K))));
      }));
    }));
  }));
}

} // namespace offloadcc
