// Arrays from outside the map that each iteration fills before it reads them.
// Each part gets a copy, and afterwards each element is that of the last part
// that stored to it.

#include "Reads.h"
#include "Repairs.h"

using namespace llvm;

namespace offloadcc {

void Repairs::copy(const Span &S, Numbering &Numbers, Luggage &Carried,
                   Sharing &Result) {
  const Type *Number = B.Types.i64(), *Byte = B.Types.byte(),
             *Bytes = B.Types.pointer(Byte), *Ty = S.Names[0].Ty;
  if (Ty->isAggregate() ||
      any_of(S.Names, [&](const Naming &Name) { return Name.Ty != Ty; }))
    Ty = Byte;
  const Expr *Width = B.i64(static_cast<int64_t>(Ty->Size));
  Result.Remarks.emplace_back(Diag::OwnScratch, B.Loc, nameOf(S.first()));

  // A copy is followed by a byte for each element that says it is stored to.
  const Expr *Array = B.hold("array", B.zero(B.Types.pointer(Ty))),
             *Elements = B.hold("elements", B.i64(-1));
  Symbolic Size =
      (S.Bytes.End - S.Bytes.Begin).provided(whenFilledFirst(Numbers, S));
  B.emitIf(
      both(B, Result.Holds, B.binary(Op::Gt, Count, B.i64(0))), B.collect([&] {
        assignIfReadable(B, Elements,
                         B.binary(Op::Div, Numbers.Sums.emit(Size), Width));
        B.emitIf(B.binary(Op::Ge, Elements, B.i64(0)), B.collect([&] {
          assignIfReadable(B, Array,
                           B.offsetBytes(S.base()->Outside,
                                         Numbers.Sums.emit(S.Bytes.Begin), Ty));
        }));
      }));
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
