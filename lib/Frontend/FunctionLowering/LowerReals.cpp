// What Clang's options and pragmas say about floating point: which operations
// are fused, which constants are rounded now, and the function's rules.

#include "FunctionLowering.h"
#include "offloadcc/IR/Constants.h"
#include "offloadcc/IR/Math.h"

using namespace llvm;

namespace offloadcc {

static FloatRules rulesOf(clang::FPOptions Given) {
  return {.Reassociate = Given.getAllowFPReassociate(),
          .NoNaNs = Given.getNoHonorNaNs(),
          .NoInfinities = Given.getNoHonorInfs(),
          .NoSignedZeros = Given.getNoSignedZero(),
          .Reciprocal = Given.getAllowReciprocal(),
          .Approximate = Given.getAllowApproxFunc(),
          .FuseAnywhere = Given.allowFPContractAcrossStatement(),
          .ChangesRounding =
              Given.getRoundingMode() != RoundingMode::NearestTiesToEven,
          .SeesExceptions =
              Given.getExceptionMode() != clang::LangOptions::FPE_Ignore};
}

/// GCC needs no FENV_ACCESS for these, so few programs that use them have it.
static bool readsExceptionFlags(clang::ASTContext &Context) {
  return any_of(
      ArrayRef<StringRef>{"fetestexcept", "fegetexceptflag"},
      [&](StringRef Name) {
        return any_of(
            Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name)),
            [](const clang::Decl *D) { return D->isUsed(); });
      });
}

void FunctionLowering::startFloatRules() {
  Target.Floats = rulesOf(clang::FPOptions(Context.getLangOpts()));
  Target.Floats.SeesExceptions |= readsExceptionFlags(Context);
}

clang::FPOptions FunctionLowering::floatOptions(const clang::Expr *E) {
  clang::FPOptions Given = E->getFPFeaturesInEffect(Context.getLangOpts());
  Target.Floats.narrow(rulesOf(Given));
  return Given;
}

const Expr *FunctionLowering::evaluated(const Expr *Value) {
  if (Value->Operands.empty() || !Value->operand(0)->Ty->isFloat() ||
      Target.Floats.ChangesRounding || Target.Floats.SeesExceptions)
    return Value;
  return foldConstant(B, Value);
}

/// `std::pow(2.0, -3)` and `std::sqrt(2)` go through templates that convert.
const Expr *FunctionLowering::constantMath(const clang::CallExpr *E) {
  const clang::FunctionDecl *Callee = E->getDirectCallee();
  const Type *Ty = type(E);
  if (!Callee->isInStdNamespace() || !Callee->getIdentifier() ||
      !Ty->isFloat() || !isMathFunction(Callee->getName()))
    return nullptr;
  Values Arguments;
  for (const clang::Expr *Argument : E->arguments()) {
    const Expr *Constant = folded(Argument);
    if (!Constant || !Argument->getType()->isRealType())
      return nullptr;
    Arguments.push_back(B.cast(Constant, Ty));
  }
  const Expr *Value =
      evaluated(B.named(Op::Math, Callee->getName(), Ty, Arguments));
  return Value->isLiteral() ? Value : nullptr;
}

void FunctionLowering::dropFoldedReals() {
  VariableSet Used = usedVariables(Target.Body);
  expand(B, Target.Body, [&](Stmt S) {
    if (S.K != Stmt::Declare || Used.contains(S.Var) || S.Operands.empty() ||
        S.operand(0)->K != Op::Float)
      B.emit(std::move(S));
  });
}

/// Whether Value is a product of reals, or the negation of one.
static bool isProduct(const Expr *Value) {
  const Expr *Inner = Value->K == Op::Negate ? Value->operand(0) : Value;
  // No processor fuses a `long double`.
  return Inner->K == Op::Mul && Inner->Ty->isFloat() && Inner->Ty->Bits <= 64;
}

const Expr *FunctionLowering::heldOperand(const Expr *Value) {
  if (!isProduct(Value))
    return B.hold("operand", Value);
  Values Factors;
  for (const Expr *Factor : Value->Operands)
    Factors.push_back(Factor->isLiteral()      ? Factor
                      : Value->K == Op::Negate ? heldOperand(Factor)
                                               : B.hold("factor", Factor));
  return B.remake(Value, Value->Ty, Factors);
}

/// This makes the choice that Clang's code generator does: of two products, the
/// left one is fused.
const Expr *FunctionLowering::contracted(const clang::Expr *Written,
                                         const Expr *Sum) {
  clang::FPOptions Given = floatOptions(Written);
  if ((Sum->K != Op::Add && Sum->K != Op::Sub) ||
      none_of(Sum->Operands, isProduct) ||
      !(Given.allowFPContractWithinStatement() ||
        Given.allowFPContractAcrossStatement()))
    return evaluated(Sum);
  bool OnLeft = isProduct(Sum->operand(0)), Subtracts = Sum->K == Op::Sub;
  const Expr *Product = Sum->operand(!OnLeft), *Addend = Sum->operand(OnLeft);
  bool Negative = (Product->K == Op::Negate) != (Subtracts && !OnLeft);
  if (Product->K == Op::Negate)
    Product = Product->operand(0);
  return B.make(Op::MulAdd, Sum->Ty,
                {Negative ? negated(Product->operand(0)) : Product->operand(0),
                 Product->operand(1),
                 Subtracts && OnLeft ? negated(Addend) : Addend});
}

const Expr *FunctionLowering::conversion(const clang::CastExpr *E) {
  const clang::Expr *Sub = E->getSubExpr();
  const Type *From = type(Sub), *To = type(E);
  // A constant may be computed in a type that the target lacks.
  if (From->Bits > (From->isFloat() ? 32 : 64) && From != To)
    if (const Expr *Constant = folded(E))
      return Constant;
  const Expr *Value = value(Sub), *Result = convert(Value, To);
  // An inexact conversion has to wait for the rounding mode.
  if (Target.Floats.ChangesRounding && Result->K == Op::Float && !folded(E))
    return B.make(Op::Cast, To, Value);
  return evaluated(Result);
}

} // namespace offloadcc
