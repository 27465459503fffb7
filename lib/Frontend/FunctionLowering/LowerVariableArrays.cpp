// An array whose length is known only at run time is lowered to its first
// element, and arithmetic on pointers to it is scaled by hand.

#include "FunctionLowering.h"
#include "offloadcc/IR/Constants.h"

using namespace llvm;

namespace offloadcc {

void FunctionLowering::evaluateSizes(clang::QualType T) {
  for (; !T.isNull() && T->isVariablyModifiedType(); T = innerType(T))
    if (const auto *Array = Context.getAsVariableArrayType(T))
      if (const clang::Expr *Length = Array->getSizeExpr();
          Length && !ArrayLengths.contains(Length) && !folded(Length) &&
          (!Around || Around->isInside(Length))) {
        const Expr *Held = B.hold("length", B.cast(value(Length), Types.i64()));
        ArrayLengths[Length] = Held;
      }
}

/// Whether the length of a host's array can be computed again, since nothing
/// that it reads has changed.
static bool isUnchanged(const clang::Expr *Length, const HostVariables &Around,
                        const clang::ASTContext &Context) {
  auto MayChange = [&](const clang::Stmt *S) {
    if (const auto *Unary = dyn_cast<clang::UnaryOperator>(S))
      return Unary->getOpcode() == clang::UO_Deref;
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
    if (const auto *D =
            Ref ? dyn_cast<clang::VarDecl>(Ref->getDecl()) : nullptr)
      return !D->getType().isConstQualified() && !Around.neverChanges(D);
    return isa<clang::MemberExpr, clang::ArraySubscriptExpr, clang::CallExpr>(
        S);
  };
  return !Length->HasSideEffects(Context) && !anyNode(Length, MayChange);
}

/// The size of an array that the host has declared, as the host knows it. Null
/// if it cannot be asked.
const Expr *FunctionLowering::sizeFromHost(const clang::Expr *Length) {
  const Expr *Size = nullptr;
  if (Around && !Asynchronous)
    forEachHostArray(
        Source, Parsed.Body,
        [&](const std::string &Key, const clang::VariableArrayType *Array) {
          if (!Size && Array->getSizeExpr() == Length)
            Size = B.use(argument("size", Types.i64(), Key));
        });
  return Size;
}

const Expr *FunctionLowering::extent(clang::QualType T) {
  const clang::ArrayType *Array = Context.getAsArrayType(T);
  if (!Array || T->isIncompleteType() || T->isConstantSizeType())
    return B.i64(1);
  auto Times = [&](const Expr *Length) {
    return foldConstant(B, B.binary(Op::Mul, B.cast(Length, Types.i64()),
                                    extent(Array->getElementType())));
  };
  if (const auto *Fixed = dyn_cast<clang::ConstantArrayType>(Array))
    return Times(B.i64(Fixed->getSExtSize()));
  const clang::Expr *E =
      llvm::cast<clang::VariableArrayType>(Array)->getSizeExpr();
  if (const Expr *Length = ArrayLengths.lookup(E))
    return Times(Length);
  if (const Expr *Length = folded(E))
    return Times(Length);
  if (Around && isUnchanged(E, *Around, Context))
    return Times(value(E));
  if (const Expr *Size = sizeFromHost(E))
    return B.binary(Op::Div, Size, B.i64(std::max<int64_t>(type(T)->Size, 1)));
  return Times(unsupported(
      E, "an array of the host whose length may since have changed"));
}

const Expr *FunctionLowering::sizeOf(const clang::UnaryExprOrTypeTraitExpr *E) {
  clang::QualType T = E->getTypeOfArgument();
  if (E->isArgumentType())
    evaluateSizes(T);
  return B.cast(
      B.binary(Op::Mul, extent(T), B.i64(static_cast<int64_t>(type(T)->Size))),
      type(E));
}

} // namespace offloadcc
