// Pointers to members, as the Itanium ABI has them. One to data is an offset,
// or -1. One to a function is an adjustment of `this` and the function's
// address, or one more than its offset in the virtual table.

#include "FunctionLowering.h"

using namespace llvm;

namespace offloadcc {

const Expr *FunctionLowering::isNonNullMember(const Expr *Pointer) {
  return Pointer->Ty->isRecord()
             ? B.cast(B.member(Pointer, 0), Types.boolType())
             : B.binary(Op::Ne, Pointer, B.i64(-1));
}

const Expr *FunctionLowering::memberPointerCast(const clang::CastExpr *E) {
  if (const Expr *Constant = folded(E))
    return Constant;
  const clang::Expr *Sub = E->getSubExpr();
  const Expr *Pointer = B.share("member", value(Sub));
  if (E->getCastKind() == clang::CK_MemberPointerToBoolean)
    return isNonNullMember(Pointer);
  bool ToDerived = E->getCastKind() == clang::CK_BaseToDerivedMemberPointer;
  int64_t Offset = baseOffset((ToDerived ? E : Sub)
                                  ->getType()
                                  ->castAs<clang::MemberPointerType>()
                                  ->getMostRecentCXXRecordDecl(),
                              E);
  const Expr *Shift = B.i64(ToDerived ? Offset : -Offset);
  if (Pointer->Ty->isRecord())
    return B.aggregate(
        Pointer->Ty,
        {B.member(Pointer, 0), B.binary(Op::Add, B.member(Pointer, 1), Shift)});
  return B.select(isNonNullMember(Pointer), B.binary(Op::Add, Pointer, Shift),
                  Pointer);
}

const Expr *FunctionLowering::sameMethod(const Expr *Left, const Expr *Right) {
  Left = B.share("left", Left);
  Right = B.share("right", Right);
  auto Same = [&](uint64_t I) {
    return B.binary(Op::Eq, B.member(Left, I), B.member(Right, I));
  };
  return B.binary(
      Op::LogicalAnd, Same(0),
      B.binary(Op::LogicalOr, B.negation(isNonNullMember(Left)), Same(1)));
}

const clang::ValueDecl *
FunctionLowering::knownMember(const clang::BinaryOperator *Access) {
  clang::Expr::EvalResult Result;
  if (!Access->getRHS()->EvaluateAsRValue(Result, Context) ||
      Result.HasSideEffects || !Result.Val.isMemberPointer() ||
      !Result.Val.getMemberPointerPath().empty())
    return nullptr;
  return Result.Val.getMemberPointerDecl();
}

const Expr *FunctionLowering::dataMember(const clang::BinaryOperator *Access) {
  if (const auto *F =
          dyn_cast_if_present<clang::FieldDecl>(knownMember(Access)))
    return member(B.deref(objectPointer(Access->getLHS())), F).Place;
  Values Sides = inOrder(2, /*Strictly=*/true, [&](size_t I) {
    return I == 0 ? objectPointer(Access->getLHS()) : value(Access->getRHS());
  });
  return B.deref(B.offsetBytes(Sides[0], Sides[1], type(Access)));
}

const Expr *FunctionLowering::methodKey(const Expr *&Object,
                                        const Expr *Pointer) {
  Pointer = B.share("method", Pointer);
  Object = B.hold(
      "object", B.offsetBytes(Object, B.member(Pointer, 1), Types.voidType()));
  const Type *Word = Types.u64();
  const Expr *Code = B.member(Pointer, 0), *One = B.integer(Word, 1);
  // A virtual function is known by the address of its slot.
  const Expr *Table = B.deref(B.cast(Object, Types.pointer(Word)));
  return B.select(B.cast(B.binary(Op::And, Code, One), Types.boolType()),
                  B.binary(Op::Add, Table, B.binary(Op::Sub, Code, One)), Code);
}

} // namespace offloadcc
