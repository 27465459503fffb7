#include "MathSites.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

MathSites::Site MathSites::siteOf(const Expr *Math) {
  return {Math->Loc.File, Math->Loc.Line, Math->Loc.Column, Math->Math,
          Math->Ty->Bits};
}

const Expr *MathSites::call(Builder &B, const Expr *Math,
                            Builder::Exprs Operands, const Expr *Mask) {
  Sites.insert(siteOf(Math));
  const Type *Result = Operands.front()->Ty, *Void = B.Types.voidType();
  SmallVector<const Expr *> Arguments = {
      B.named(Op::NativeValue, mathNameInC(Math->Name, Math->Ty), Void),
      B.named(Op::NativeValue, Math->Ty->Bits == 32 ? "float" : "double",
              Void)};
  append_range(Arguments, Operands);
  if (Mask)
    Arguments.push_back(Mask);
  StringRef Form = Mask ? "_masked" : Result->isVector() ? "" : "_alone";
  return B.intrinsic(Intrinsic::VectorLibrary, Result, Arguments,
                     Twine(Operands.size()) + Form);
}

void MathSites::matchScalarCode(Builder &B) {
  if (Sites.empty())
    return;
  for (Function *F : reachableFunctions(B.M.Roots))
    rewrite(B, F->Body, [&](const Expr *E) {
      return E->K == Op::Math && Sites.contains(siteOf(E))
                 ? call(B, E, E->Operands)
                 : E;
    });
}

void foldSquares(Builder &B) {
  DenseMap<const Type *, Function *> Squares;
  for (Function *F : reachableFunctions(B.M.Roots))
    rewrite(B, F->Body, [&](const Expr *E) {
      if (E->K != Op::Math || E->Math != MathFunction::pow ||
          E->operand(1)->K != Op::Float ||
          !E->operand(1)->asFloat().isExactlyValue(2))
        return E;
      B.Loc = E->Loc;
      Function *&Square = Squares[E->Ty];
      if (!Square) {
        const Expr *X = B.use(B.variable("x", E->Ty));
        Square = B.function("square", E->Ty, {X->Var});
        Square->AlwaysInline = true;
        Square->Body =
            B.collect([&] { B.emit(Stmt::Return, B.binary(Op::Mul, X, X)); });
      }
      return B.call(Square, E->operand(0));
    });
}

} // namespace offloadcc
