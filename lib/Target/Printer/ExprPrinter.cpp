#include "ExprPrinter.h"
#include "offloadcc/IR/Math.h"
#include "offloadcc/IR/Walk.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <charconv>

using namespace llvm;

namespace offloadcc {

std::string quoted(StringRef Text) {
  std::string Result = "\"";
  for (unsigned char C : Text) {
    // A second question mark could start a trigraph.
    if (C == '"' || C == '\\' || (C == '?' && Result.back() == '?'))
      Result += {'\\', static_cast<char>(C)};
    else if (C == '\n')
      Result += "\\n";
    else if (isPrint(static_cast<char>(C)))
      Result += static_cast<char>(C);
    else
      Result += formatv("\\{0}{1}{2}", C >> 6, C >> 3 & 7, C & 7);
  }
  return Result + '"';
}

std::pair<StringRef, ExprPrinter::Precedence> ExprPrinter::operatorOf(Op K) {
  switch (K) {
#define BINARY(Kind, Name, Traits, Symbol, Precedence)                         \
  case Op::Kind:                                                               \
    return {Symbol, Precedence};
#include "offloadcc/IR/Nodes.def"
  default:
    reportFatalInternalError(
        "an expression reached the printer that C does not have");
  }
}

bool ExprPrinter::wraps(const Expr *E) const {
  return Wraps && D.SpellsWrapping && E->Ty->Signed &&
         is_contained({Op::Add, Op::Sub, Op::Mul, Op::Negate}, E->K);
}

ExprPrinter::Printed ExprPrinter::castTo(const Type *T, const Printed &Value) {
  return {"(" + Types.spell(T) + ")" + Value.within(Unary), Unary};
}

ExprPrinter::Printed ExprPrinter::integer(const Expr *E) {
  const Type *T = E->Ty;
  if (T->isBool())
    return {E->Bits.isZero() ? "false" : "true", Postfix};
  if (T->Bits == 128)
    return castTo(
        T, {formatv(D.PairsWords ? "{1}UL, {0}UL"
                                 : "(unsigned __int128){0}UL << 64 | {1}UL",
                    E->Bits.extractBitsAsZExtValue(64, 64),
                    E->Bits.extractBitsAsZExtValue(64, 0)),
            BitOr});
  std::string Suffix = std::string(T->Signed || T->Bits < 32 ? "" : "U") +
                       (T->Bits == 64 ? "L" : "");
  if (T->Signed && T->Bits >= 32 && E->Bits.isMinSignedValue())
    return {toString(E->Bits + 1, 10, true) + Suffix + " - 1", Additive};
  Printed Number{toString(E->Bits, 10, T->Signed) + Suffix, Unary};
  return T->Bits < 32 ? castTo(T, Number) : Number;
}

/// Programs keep data in the bits of a NaN.
ExprPrinter::Printed ExprPrinter::unusualNaN(const Expr *E) {
  const Type *T = E->Ty;
  if (D.Cxx)
    return {formatv("offloadcc_bitcast({0}, uint{1}_t, {2:x})", Types.spell(T),
                    T->Bits, E->Bits.getZExtValue()),
            Postfix};
  APFloat Value = E->asFloat();
  unsigned PayloadBits = APFloat::semanticsPrecision(Value.getSemantics()) - 2;
  StringRef Suffix = T->Bits == 16   ? "f16"
                     : T->Bits == 32 ? "f"
                     : T->Bits == 64 ? ""
                                     : "l";
  return {formatv("{0}__builtin_nan{1}{2}(\"{3:x}\")",
                  Value.isNegative() ? "-" : "", Value.isSignaling() ? "s" : "",
                  Suffix, E->Bits.extractBitsAsZExtValue(PayloadBits, 0)),
          Unary};
}

ExprPrinter::Printed ExprPrinter::real(const Expr *E) {
  if (E->Ty->Bits == 80 && D.HalvesAreBits) {
    Expr Bits = *E;
    Bits.Ty = Types.Types->intType(128, false);
    Bits.Bits = E->Bits.zext(128);
    return integer(&Bits);
  }
  if (E->Ty->Bits == 16 && D.HalvesAreBits)
    return castTo(E->Ty, {formatv("{0:x}", E->Bits.getZExtValue()), Postfix});
  APFloat Value = E->asFloat();
  if (Value.isNaN() && !Value.bitwiseIsEqual(APFloat::getQNaN(
                           Value.getSemantics(), Value.isNegative())))
    return unusualNaN(E);
  if (!Value.isFinite())
    return castTo(E->Ty,
                  {std::string(Value.isNegative() ? "-" : "") +
                       (Value.isNaN() ? "OFFLOADCC_NAN" : "OFFLOADCC_INFINITY"),
                   Unary});
  char Digits[64];
  if (E->Ty->Bits == 80) {
    Value.convertToHexString(Digits, 0, false, APFloat::rmNearestTiesToEven);
    return {std::string(Digits) + "L", Unary};
  }
  bool Single = E->Ty->Bits <= 32;
  std::string Text(
      Digits,
      Single
          ? std::to_chars(Digits, std::end(Digits), Value.convertToFloat()).ptr
          : std::to_chars(Digits, std::end(Digits), Value.convertToDouble())
                .ptr);
  if (Text.find_first_of(".e") == std::string::npos)
    Text += ".0";
  Printed Number{Text + (Single ? "f" : ""), Unary};
  return E->Ty->Bits == 16 ? castTo(E->Ty, Number) : Number;
}

/// Whether a cast leaves the value as it is, and C would do it unasked.
static bool isWidening(const Expr *E) {
  if (E->K != Op::Cast || !E->Ty->isInt())
    return false;
  const Type *From = E->operand(0)->Ty;
  return From->isBool() || (From->isInt() && From->Bits < E->Ty->Bits &&
                            (E->Ty->Signed || !From->Signed));
}

ExprPrinter::Printed ExprPrinter::implicit(const Expr *E) {
  std::optional<int64_t> Small = E->Ty->isInt() ? E->asInt() : std::nullopt;
  if (Small && *Small > (E->Ty->Signed ? INT32_MIN : -1) && *Small <= INT32_MAX)
    return {std::to_string(*Small), Unary};
  if (E->K == Op::Zero && E->Ty->isPointer())
    return {"0", Postfix};
  return print(isWidening(E) ? E->operand(0) : E);
}

ExprPrinter::Printed ExprPrinter::place(const Expr *E) {
  const Expr *First = E->operand(0);
  if (E->K == Op::Index)
    return {print(First).within(Postfix) + "[" + converted(E->operand(1)) + "]",
            Postfix};
  if (E->K == Op::Field) {
    const std::string &Name = Types.fieldName(First->Ty, E->Member);
    if (First->K == Op::Deref && First->operand(0)->K != Op::Offset)
      return {print(First->operand(0)).within(Postfix) + "->" + Name, Postfix};
    return {print(First).within(Postfix) + "." + Name, Postfix};
  }
  if (E->Volatile && (!E->Ty->isPointer() || E->Ty->isAddress()))
    return {"*(" + Types.declare(First->Ty, "", "volatile ") + ")" +
                print(First).within(Unary),
            Unary};
  if (First->K == Op::Offset)
    return {print(First->operand(0)).within(Postfix) + "[" +
                converted(First->operand(1)) + "]",
            Postfix};
  return {"*" + print(First).within(Unary), Unary};
}

ExprPrinter::Printed ExprPrinter::addressOf(const Expr *E) {
  const Expr *Place = E->operand(0), *Root = Place->root();
  Printed Address = Place->K == Op::Index
                        ? print(Place->operand(0))
                        : Printed{"&" + print(Place).within(Unary), Unary};
  if (Place->K == Op::Index && Place->operand(1)->asInt() != 0)
    Address = {Address.Text + " + " +
                   implicit(Place->operand(1)).within(Multiplicative),
               Additive};
  // These are declared with a qualifier that the IR's pointers do not have.
  bool Qualified = (Root->Object && Root->Object->Constant &&
                    D.ConstantVariable.contains("const ")) ||
                   (Root->Var && Root->Var->Volatile);
  return Qualified ? castTo(E->Ty, Address) : Address;
}

ExprPrinter::Printed ExprPrinter::cast(const Expr *E) {
  const Expr *Value = E->operand(0);
  const Type *From = Value->Ty, *To = E->Ty;
  if (To->isVector())
    return {"__builtin_convertvector(" + value(Value) + ", " + Types.spell(To) +
                ")",
            Postfix};
  auto IsWord = [](const Type *T) {
    return T->isAddress() || (T->isInt() && T->Bits == 64 && !T->Signed);
  };
  if (IsWord(From) && IsWord(To))
    return print(Value);
  // C++ takes a pointer only to an integer that can hold it.
  bool ViaWord = (From->isPointer() && !From->isAddress() && To->Bits < 64) ||
                 (To->isPointer() && From->Bits < 64);
  return castTo(To, ViaWord ? castTo(Types.Types->u64(), print(Value))
                            : print(Value));
}

ExprPrinter::Printed ExprPrinter::binary(const Expr *E) {
  auto [Symbol, Binds] = operatorOf(E->K);
  const Expr *Left = E->operand(0), *Right = E->operand(1);
  Printed A, B;
  if (wraps(E)) {
    const Type *Unsigned = Types.Types->intType(E->Ty->Bits, false);
    A = castTo(Unsigned, implicit(Left));
    B = implicit(Right);
  } else if (Left->Ty->isInt()) {
    // One operand of the type is enough for C to convert the other to it. And C
    // promotes what is smaller than an int in any case.
    bool IsInt = Left->Ty->Bits == 32 && Left->Ty->Signed;
    bool RightDecides =
        Binds != Shift && Right->K != Op::Int && !isWidening(Right);
    A = IsInt || RightDecides ? implicit(Left) : print(Left);
    B = implicit(Right);
  } else {
    A = print(Left);
    B = Right->Ty->isPointer() ? implicit(Right) : print(Right);
  }
  // Few readers know how the lower operators rank, so those get brackets.
  bool NeedsBrackets = is_contained({Shift, BitOr, BitXor, BitAnd}, Binds);
  Precedence Tighter = NeedsBrackets        ? Unary
                       : Binds == LogicalOr ? BitOr
                       : E->isComparison() ? Shift
                                           : static_cast<Precedence>(Binds + 1);
  bool Chains = Left->K == E->K ? !E->isComparison() : Binds >= Additive;
  Printed Result{A.within(Chains ? Binds : Tighter) + " " + Symbol.str() + " " +
                     B.within(Tighter),
                 Binds};
  return wraps(E) ? castTo(E->Ty, Result) : Result;
}

ExprPrinter::Printed ExprPrinter::libraryCall(const Expr *E, StringRef Name) {
  if (D.Prototypes && (E->K == Op::Math || (E->has(IntrinsicInfo::InSource) &&
                                            !E->has(IntrinsicInfo::OfHeap) &&
                                            E->Is != Intrinsic::Alloca))) {
    SmallVector<std::string> Parameters;
    for (const Expr *Operand : E->Operands)
      Parameters.push_back(Types.spell(Operand->Ty));
    Prototypes[Name.str()] = Types.declare(
        E->Ty, Name.str() + "(" +
                   (Parameters.empty() ? "void" : join(Parameters, ", ")) +
                   ")");
  }
  return {Name.str() + "(" + list(E->Operands) + ")", Postfix};
}

ExprPrinter::Printed ExprPrinter::atomic(const Expr *E) {
  const Combining &How = E->Combines;
  Space In = E->operand(0)->Ty->In;
  if (How.Deferred) {
    Types.Support.insert(infoOf(Intrinsic::AddDeferred).Support);
    return libraryCall(E, "offloadcc_add_later");
  }
  bool HasOrder = E->Operands.size() > 2;
  // Only code for a CPU has no spaces.
  if (How.By == Combiner::Add && In == Space::Unknown && !HasOrder)
    return libraryCall(E, "offloadcc_atomic_add");
  Types.Support.insert("device/atomics.h");
  if (HasOrder)
    Types.Support.insert("device/ordered_atomics.h");
  std::string Operator = wordOf(How.By).upper();
  replace(Operator, '-', '_');
  return {formatv("offloadcc_{0}_{1}{2}({3}{4}, OFFLOADCC_{5}{6}{7})",
                  HasOrder ? "ordered" : "atomic", shortName(E->Ty),
                  In == Space::Shared ? "_shared" : "", list(E->Operands),
                  E->Operands.size() == 3 ? ", 0" : "", Operator,
                  How.KeepsNaN ? " | OFFLOADCC_KEEPS_NAN" : "",
                  How.TakesNaN ? " | OFFLOADCC_TAKES_NAN" : ""),
          Postfix};
}

/// Braces do not hide their commas from a macro.
std::string ExprPrinter::argument(const Expr *E) {
  bool HasBraces =
      anyExpr(E, [](const Expr *Part) { return Part->K == Op::Aggregate; });
  return HasBraces ? "(" + value(E) + ")" : value(E);
}

std::string ExprPrinter::list(ArrayRef<const Expr *> Values) {
  return join(map_to_vector(Values, [&](const Expr *E) { return argument(E); }),
              ", ");
}

ExprPrinter::Printed ExprPrinter::print(const Expr *E) {
  const Expr *First = E->Operands.empty() ? nullptr : E->operand(0);
  switch (E->K) {
  case Op::Int:
    return integer(E);
  case Op::Float:
    return real(E);
  case Op::Text:
    return {quoted(E->Name), Postfix};
  case Op::Zero:
    if (E->Ty->isPointer())
      return castTo(E->Ty, {"0", Postfix});
    [[fallthrough]];
  case Op::Aggregate:
    return {(D.Cxx ? Types.spell(E->Ty) : "(" + Types.spell(E->Ty) + ")") +
                initialiser(E),
            Postfix};
  case Op::Variable:
    return {Spellings.at(E->Var), Postfix};
  case Op::Global:
    return {Spellings.at(E->Object), Postfix};
  case Op::Deref:
  case Op::Field:
  case Op::Index:
    return place(E);
  case Op::AddressOf:
    return addressOf(E);
  case Op::Offset:
    return {print(First).within(Additive) + " + " +
                implicit(E->operand(1)).within(Multiplicative),
            Additive};
  case Op::Difference:
    return {print(First).within(Additive) + " - " +
                print(E->operand(1)).within(Unary),
            Additive};
  case Op::Cast:
  case Op::Convert:
    return cast(E);
  case Op::Bitcast:
    if (E->Ty->isVector())
      return castTo(E->Ty, print(First));
    return {formatv("offloadcc_bitcast({0}, {1}, {2})", Types.spell(E->Ty),
                    Types.spell(First->Ty), argument(First)),
            Postfix};
  case Op::Negate: {
    if (wraps(E))
      return castTo(
          E->Ty,
          {"-" + castTo(Types.Types->intType(E->Ty->Bits, false), print(First))
                     .Text,
           Unary});
    std::string Operand = print(First).within(Unary);
    return {Operand[0] == '-' ? "-(" + Operand + ")" : "-" + Operand, Unary};
  }
  case Op::Complement:
  case Op::Not:
    return {(E->K == Op::Not ? "!" : "~") + print(First).within(Unary), Unary};
  case Op::Select:
    return {print(First).within(LogicalOr) + " ? " +
                print(E->operand(1)).within(LogicalOr) + " : " +
                value(E->operand(2)),
            Conditional};
  case Op::Call:
    return {Spellings.at(E->Callee) + "(" +
                join(map_to_vector(E->Operands,
                                   [&](const Expr *A) { return converted(A); }),
                     ", ") +
                ")",
            Postfix};
  case Op::Math:
    return libraryCall(
        E, D.OverloadedMath
               ? E->Name.str()
               : mathNameInC(E->Name, E->Ty->isFloat() ? E->Ty : First->Ty));
  case Op::AtomicAdd:
    return atomic(E);
  case Op::Native:
  case Op::NativeValue:
    for (StringRef Header : split(infoOf(E->Is).Support, ' '))
      if (!Header.empty())
        Types.Support.insert(Header);
    return E->K == Op::Native ? libraryCall(E, E->Name)
                              : Printed{E->Name.str(), Postfix};
  case Op::TypeName:
    return {Types.spell(E->Ty), Postfix};
  default:
    return binary(E);
  }
}

std::string ExprPrinter::initialiser(const Expr *E) {
  const Type *T = E->Ty;
  std::string Zero = D.Cxx || T->Size == 0 ? "{}" : "{0}";
  if (E->K == Op::Zero && (T->isAggregate() || T->isVector()))
    return Zero;
  if (E->K != Op::Aggregate)
    return converted(E);
  bool IsText =
      T->isArray() && T->Element->Bits == 8 && T->Element->Signed &&
      E->Operands.size() < T->Count &&
      all_of(E->Operands, [](const Expr *C) { return C->K == Op::Int; });
  std::string Text;
  if (IsText) {
    for (const Expr *C : E->Operands)
      Text += static_cast<char>(C->Bits.getZExtValue());
    return quoted(Text);
  }
  size_t LineStart = 0;
  for (auto [I, Member] : enumerate(E->Operands)) {
    if (I != 0)
      Text += ",";
    if (Text.size() - LineStart > 72 && T->isArray()) {
      LineStart = Text.size();
      Text += "\n   ";
    }
    Text += I != 0 ? " " : "";
    if (T->Union && E->Member != 0)
      Text += "." + Types.fieldName(T, E->Member) + " = ";
    else if (T->isRecord() && Types.padsBefore(T, I))
      Text += Zero + ", ";
    // Braces in C++ allow no conversion that might narrow.
    Text += D.Cxx && !Member->isLiteral() && Member->K != Op::Aggregate
                ? value(Member)
                : initialiser(Member);
  }
  return "{" + Text + "}";
}

std::string ExprPrinter::assignment(const Expr *Place, const Expr *Value) {
  std::string Left = value(Place);
  bool Updates =
      (hasTrait(Value->K, NodeInfo::Updates) || Value->K == Op::Offset) &&
      !wraps(Value) && sameExpr(Value->operand(0), Place) && !hasEffects(Value);
  if (!Updates)
    return Left + " = " + converted(Value);
  Op K = Value->K == Op::Offset ? Op::Add : Value->K;
  std::string Symbol = operatorOf(K).first.str();
  if (Place->Var && Value->operand(1)->asInt() == 1 &&
      (K == Op::Add || K == Op::Sub))
    return Left + Symbol + Symbol;
  return Left + " " + Symbol + "= " + converted(Value->operand(1));
}

} // namespace offloadcc
