// The functions of the C library and of the compiler that device code may call.

#include "FunctionLowering.h"
#include "offloadcc/IR/Math.h"
#include "clang/Basic/Builtins.h"

using namespace llvm;

namespace offloadcc {

void FunctionLowering::fail(const Twine &Text) {
  B.emitText(Stmt::Fail, B.Loc.str() + ": " + Text);
}

static const clang::StringLiteral *literalIn(const clang::Expr *E) {
  const auto *Text = dyn_cast<clang::StringLiteral>(E->IgnoreParenImpCasts());
  return Text && Text->getCharByteWidth() == 1 ? Text : nullptr;
}

/// A pointer as it was before it became one to void.
static const clang::Expr *typedPointer(const clang::Expr *E) {
  while (const auto *Cast = dyn_cast<clang::CastExpr>(E->IgnoreParens())) {
    if (Cast->getCastKind() != clang::CK_BitCast &&
        Cast->getCastKind() != clang::CK_NoOp)
      break;
    E = Cast->getSubExpr();
  }
  return E->IgnoreParens();
}

static bool hasPadding(const Type *T) {
  if (T->isArray())
    return hasPadding(T->Element);
  uint64_t Covered = 0;
  for (const Field &F : T->Fields) {
    if (hasPadding(F.Ty))
      return true;
    Covered += F.Ty->Size;
  }
  return T->isRecord() && !T->Union && Covered != T->Size;
}

/// `memcpy` and `memset` of one whole object need not go byte by byte, and then
/// the pointers in it keep their spaces.
bool FunctionLowering::copyWhole(const clang::CallExpr *E, StringRef Name) {
  const Expr *Size = Discarded == E ? folded(E->getArg(2)) : nullptr;
  auto WholeType = [&](const clang::Expr *Pointer) -> const Type * {
    const Type *Ty = type(Pointer)->Element;
    if (!Size || !Ty || Size->Bits != Ty->Size || Ty->isArray())
      return nullptr;
    // Numbers are often copied because their address is not aligned.
    const auto *Address = dyn_cast<clang::UnaryOperator>(Pointer);
    bool Named = Address && Address->getOpcode() == clang::UO_AddrOf &&
                 isa<clang::DeclRefExpr>(Address->getSubExpr()->IgnoreParens());
    return Named || Ty->HasPointers ? Ty : nullptr;
  };
  const clang::Expr *To = typedPointer(E->getArg(0)),
                    *From = typedPointer(E->getArg(1));
  const Type *Ty = WholeType(To);
  // Assigning skips the padding, which may be compared or hashed later.
  if (!Ty || hasPadding(Ty))
    return false;
  if (Name == "memset") {
    const Expr *Byte = folded(E->getArg(1));
    if (!Byte || Byte->asInt() != 0 || Ty->Union)
      return false;
    B.assign(B.deref(value(To)), B.zero(Ty));
    return true;
  }
  auto IsNumber = [](const Type *T) {
    return T && (T->isInt() || T->isFloat()) && T->Bits <= 64;
  };
  if (WholeType(From) != Ty && !(IsNumber(Ty) && IsNumber(WholeType(From))))
    return false;
  Values Pointers = inOrder({To, From});
  const Expr *Value = B.deref(Pointers[1]);
  B.assign(B.deref(Pointers[0]),
           Value->Ty == Ty ? Value : B.make(Op::Bitcast, Ty, Value));
  return true;
}

const Expr *FunctionLowering::classify(const clang::CallExpr *E,
                                       StringRef Name) {
  static const StringMap<Op> Comparisons = {{"isgreater", Op::Gt},
                                            {"isgreaterequal", Op::Ge},
                                            {"isless", Op::Lt},
                                            {"islessequal", Op::Le}};
  if (!Comparisons.contains(Name) &&
      !is_contained({"isnan", "isinf", "isinf_sign", "isfinite", "isnormal",
                     "signbit", "signbitf", "signbitl", "fpclassify",
                     "isunordered", "islessgreater"},
                    Name))
    return nullptr;
  Values Arguments = inOrder(ArrayRef(E->getArgs(), E->getNumArgs()));
  for (const Expr *&Argument : Arguments)
    Argument = B.share("x", Argument);
  const Expr *X = Arguments.back(), *First = Arguments.front();
  const Type *Ty = X->Ty;
  auto IsNaN = [&](const Expr *V) { return B.binary(Op::Ne, V, V); };
  auto Size = [&](Op K, APFloat Bound) {
    return B.binary(K, B.named(Op::Math, "fabs", Ty, X),
                    B.real(Ty, std::move(Bound)));
  };
  auto Number = [&](int Value) { return B.integer(type(E), Value); };
  APFloat Infinity = APFloat::getInf(semanticsOf(Ty));
  const Expr *Large =
      Size(Op::Ge, APFloat::getSmallestNormalized(semanticsOf(Ty)));
  const Expr *Negative = B.binary(
      Op::Lt, B.named(Op::Math, "copysign", Ty, {B.real(Ty, APFloat(1.0)), X}),
      B.zero(Ty));
  if (Name == "isinf_sign")
    return B.select(Size(Op::Eq, Infinity),
                    B.select(Negative, Number(-1), Number(1)), Number(0));
  if (Name == "fpclassify")
    return B.select(IsNaN(X), First,
                    B.select(Size(Op::Eq, Infinity), Arguments[1],
                             B.select(Large, Arguments[2],
                                      B.select(B.cast(X, Types.boolType()),
                                               Arguments[3], Arguments[4]))));
  // An ordered comparison raises an exception on a NaN, which these must not.
  const Expr *Unordered = B.binary(Op::LogicalOr, IsNaN(First), IsNaN(X));
  auto UnlessNaN = [&](const Expr *Test) {
    return B.binary(Op::LogicalAnd,
                    B.negation(First == X ? IsNaN(X) : Unordered), Test);
  };
  const Expr *Finite = UnlessNaN(Size(Op::Ne, Infinity));
  const Expr *Holds =
      Name == "isnan"           ? IsNaN(X)
      : Name == "isinf"         ? Size(Op::Eq, Infinity)
      : Name == "isfinite"      ? Finite
      : Name == "isnormal"      ? B.binary(Op::LogicalAnd, Finite, Large)
      : Name == "isunordered"   ? Unordered
      : Name == "islessgreater" ? UnlessNaN(B.binary(Op::Ne, First, X))
      : Comparisons.contains(Name)
          ? UnlessNaN(B.binary(Comparisons.at(Name), First, X))
          : Negative;
  return B.cast(Holds, type(E));
}

/// `__builtin_add_overflow` and its kin, for three operands of one type.
const Expr *FunctionLowering::checkedArithmetic(const clang::CallExpr *E,
                                                Op K) {
  Values Arguments = inOrder(ArrayRef(E->getArgs(), E->getNumArgs()));
  const Type *Ty = Arguments[2]->Ty->Element, *Wide = Types.i64();
  auto Fits = [&](const Expr *X) {
    return X->Ty == Ty || (Ty->Bits < 64 && X->Ty->Bits < 32) ||
           (X->K == Op::Int && !X->Bits.isNegative() &&
            X->Bits.getActiveBits() < Ty->Bits);
  };
  if (!Fits(Arguments[0]) || !Fits(Arguments[1]) || Ty->Bits > 64)
    return unsupported(E, "a check for overflow on mixed types");
  if (Ty->Bits == 64)
    Wide = Ty;
  const Expr *X = B.hold("x", B.cast(Arguments[0], Wide));
  const Expr *Y = B.hold("y", B.cast(Arguments[1], Wide));
  const Expr *Sum =
      B.hold("wrapped",
             B.cast(B.binary(K, B.cast(X, Types.u64()), B.cast(Y, Types.u64())),
                    Wide));
  B.assign(B.deref(Arguments[2]), B.cast(Sum, Ty));
  if (Ty->Bits < 64)
    return B.binary(Op::Ne, B.cast(B.cast(Sum, Ty), Wide), Sum);
  const Expr *Zero = B.zero(Ty);
  if (K == Op::Mul) {
    const Expr *Differs =
        B.binary(Op::LogicalAnd, B.binary(Op::Ne, X, Zero),
                 B.binary(Op::Ne, B.binary(Op::Div, Sum, X), Y));
    return Ty->Signed ? B.select(B.binary(Op::Eq, X, B.integer(Ty, -1)),
                                 B.binary(Op::Eq, Y, B.integer(Ty, INT64_MIN)),
                                 Differs)
                      : Differs;
  }
  const Expr *Wrapped = B.binary(K == Op::Add ? Op::Lt : Op::Gt, Sum, X);
  if (!Ty->Signed)
    return Wrapped;
  return B.binary(Op::Ne, B.cast(Wrapped, Types.i32()),
                  B.cast(B.binary(Op::Lt, Y, Zero), Types.i32()));
}

const Expr *FunctionLowering::libraryCall(StringRef Name, Values Arguments,
                                          const Type *Result,
                                          clang::SourceLocation Loc) {
  if (Name.empty())
    return nullptr;
  for (StringRef Stem : {Name, Name.drop_back()})
    if (isMathFunction(Stem) &&
        (Stem == Name || Name.back() == 'f' || Name.back() == 'l'))
      return evaluated(B.named(Op::Math, Stem, Result, Arguments));
  if (Name == "alloca")
    return B.intrinsic(Intrinsic::Alloca, Result, Arguments);
  if (const Expr *Known = allocationCall(Name, Arguments, Result, Loc))
    return Known;
  if (const clang::FunctionDecl *StandIn = Unit.libraryFunction(Name))
    return callFunction(StandIn, std::move(Arguments), Result, Loc);
  StringRef What =
      StringSwitch<StringRef>(Name)
          .Cases({"_setjmp", "setjmp", "longjmp", "__sigsetjmp"}, "'setjmp'")
          .Case("__errno_location", "'errno'")
          .Default("");
  if (What.empty())
    return nullptr;
  unsupported(Loc, What);
  return B.zero(Result);
}

std::optional<const Expr *> FunctionLowering::builtin(const clang::CallExpr *E,
                                                      StringRef Name) {
  const clang::FunctionDecl *Callee = E->getDirectCallee();
  switch (Callee->getBuiltinID()) {
  case clang::Builtin::BImove:
  case clang::Builtin::BImove_if_noexcept:
  case clang::Builtin::BIforward:
  case clang::Builtin::BIas_const:
  case clang::Builtin::BIaddressof:
  case clang::Builtin::BI__addressof:
  case clang::Builtin::BI__builtin_addressof:
    return address(E->getArg(0));
  default:
    break;
  }
  if (throwsInLibrary(E) || output(E, Name))
    return nullptr;
  if (const Expr *Constant = constantMath(E))
    return Constant;
  if (const Expr *Atomic = atomicCall(E, Name))
    return Atomic;

  if (Name == "__assert_fail" && literalIn(E->getArg(0))) {
    fail("assertion failed: " + literalIn(E->getArg(0))->getString());
    return nullptr;
  }
  if (Name != "abort" && !Callee->getBuiltinID() && Name != "memcpy" &&
      Name != "memset")
    return std::nullopt;
  if (Name == "abort" || Name == "trap" || Name == "unreachable") {
    fail(Name == "unreachable" ? "unreachable code is reached"
                               : Name + "() is called");
    return nullptr;
  }
  if (Name == "va_start" || Name == "c23_va_start" || Name == "va_copy") {
    const Expr *Cursor = variadicCursor(E->getArg(0));
    B.assign(Cursor, B.cast(Name == "va_copy" ? variadicCursor(E->getArg(1))
                                              : B.use(Target.Parameters.back()),
                            Cursor->Ty));
    return nullptr;
  }
  if (Name == "va_end" || Name == "assume" || Name == "constant_p")
    return nullptr;
  if (is_contained({"prefetch", "expect", "expect_with_probability",
                    "assume_aligned", "launder"},
                   Name)) {
    for (const clang::Expr *Hint :
         drop_begin(E->arguments(), Name != "prefetch"))
      discard(Hint);
    return Name == "prefetch" ? nullptr : value(E->getArg(0));
  }
  if (is_contained({"nan", "nanf", "nanl"}, Name))
    return B.real(type(E), APFloat::getNaN(APFloat::IEEEdouble()));
  if (Name == "complex")
    return B.aggregate(type(E), inOrder({E->getArg(0), E->getArg(1)}));
  if (Name.ends_with("_overflow") && E->getNumArgs() == 3)
    return checkedArithmetic(E, Name.contains("add")   ? Op::Add
                                : Name.contains("sub") ? Op::Sub
                                                       : Op::Mul);
  if ((Name == "memcpy" || Name == "memset") && copyWhole(E, Name))
    return nullptr;
  if (const Expr *Class = classify(E, Name))
    return Class;
  if (const Expr *Vector = vectorBuiltin(E, Name))
    return Vector;
  return std::nullopt;
}

} // namespace offloadcc
