// An array whose length is known only at run time is lowered to its first
// element, and arithmetic on pointers to it is scaled by hand.

#include "FunctionLowering.h"

using namespace llvm;

namespace offloadcc {

void FunctionLowering::evaluateSizes(clang::QualType T) {
  while (T->isVariablyModifiedType()) {
    if (const auto *Array = Context.getAsVariableArrayType(T))
      if (const clang::Expr *Length = Array->getSizeExpr();
          Length && !ArrayLengths.contains(Length)) {
        const Expr *Held = B.hold("length", B.cast(value(Length), Types.i64()));
        ArrayLengths[Length] = Held;
      }
    if (T->isArrayType())
      T = Context.getAsArrayType(T)->getElementType();
    else if (T->isPointerOrReferenceType())
      T = T->getPointeeType();
    else
      return;
  }
}

const Expr *FunctionLowering::extent(clang::QualType T) {
  const clang::ArrayType *Array = Context.getAsArrayType(T);
  if (!Array || T->isIncompleteType() || T->isConstantSizeType())
    return B.i64(1);
  const Expr *Length = nullptr;
  if (const auto *Fixed = dyn_cast<clang::ConstantArrayType>(Array)) {
    Length = B.i64(Fixed->getSExtSize());
  } else {
    const clang::Expr *E =
        llvm::cast<clang::VariableArrayType>(Array)->getSizeExpr();
    Length = ArrayLengths.lookup(E);
    if (!Length) {
      // The host declared it. Its length can be computed again only from
      // variables that still hold what they held then.
      bool Stable = Around && !E->HasSideEffects(Context);
      forEachNode(E, [&](const clang::Stmt *Node) {
        const auto *Ref = dyn_cast<clang::DeclRefExpr>(Node);
        const auto *D =
            Ref ? dyn_cast<clang::VarDecl>(Ref->getDecl()) : nullptr;
        const auto *Unary = dyn_cast<clang::UnaryOperator>(Node);
        Stable &=
            !isa<clang::MemberExpr, clang::ArraySubscriptExpr, clang::CallExpr>(
                Node) &&
            !(Unary && Unary->getOpcode() == clang::UO_Deref) &&
            (!D || D->getType().isConstQualified() ||
             (Around && Around->neverChanges(D)));
      });
      Length = B.cast(Stable ? value(E)
                             : unsupported(E, "an array of the host whose "
                                              "length may since have changed"),
                      Types.i64());
    }
  }
  return B.binary(Op::Mul, Length, extent(Array->getElementType()));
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
