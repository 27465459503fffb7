// Printing with C's functions, and `exit`.

#include "FunctionLowering.h"
#include "offloadcc/IR/PrintFormat.h"

using namespace llvm;

namespace offloadcc {

std::optional<std::string>
FunctionLowering::constantText(const clang::Expr *E) {
  const auto *Ref = dyn_cast<clang::DeclRefExpr>(E->IgnoreParenImpCasts());
  if (Ref && Lowered.Format && Ref->getDecl() == Source->parameters().back())
    return Lowered.Format;
  std::optional<std::string> Text =
      E->getType()->isPointerType() || E->getType()->isArrayType()
          ? E->tryEvaluateString(Context)
          : std::nullopt;
  if (Text)
    Text->resize(strlen(Text->c_str()));
  return Text;
}

void FunctionLowering::print(const clang::CallExpr *E, StringRef Start,
                             unsigned FormatIndex, bool FromList) {
  std::optional<std::string> Format = constantText(E->getArg(FormatIndex));
  if (!Format || hasDirective(*Format)) {
    unsupported(E, Format ? "'%{' in a format"
                          : "a format that is not a constant");
    return;
  }
  std::vector<Conversion> Conversions = conversionsOf(*Format);
  Values Arguments;
  if (!FromList)
    Arguments = inOrder(
        ArrayRef(E->getArgs(), E->getNumArgs()).drop_front(FormatIndex + 1));
  for (auto [I, C] : enumerate(Conversions)) {
    bool IsInt = StringRef("diouxXc*").contains(C.Letter),
         IsReal = StringRef("fFeEgGaA").contains(C.Letter),
         IsLong = !C.Length.empty() && C.Length[0] != 'h';
    if (FromList)
      Arguments.push_back(
          nextVariadic(E->getArg(FormatIndex + 1),
                       type(IsInt ? (IsLong ? Context.LongTy : Context.IntTy)
                            : !IsReal ? Context.getPointerType(Context.CharTy)
                            : C.Length == "L" ? Context.LongDoubleTy
                                              : Context.DoubleTy)));
    const Type *Ty = I < Arguments.size() ? Arguments[I]->Ty : Types.voidType();
    bool Fits = IsInt    ? Ty->isInt()
                : IsReal ? Ty->isFloat()
                : C.Letter == 'p'
                    ? Ty->isPointer() || Ty == Types.u64()
                    : C.Letter == 's' && C.Length.empty() && Ty->isPointer();
    if (!Fits) {
      unsupported(E, "'%" + Twine(C.Letter) + "' with this argument");
      return;
    }
  }
  while (Arguments.size() > Conversions.size())
    B.evaluate(Arguments.pop_back_val());
  B.emitText(Stmt::Print, Start + *Format, Arguments);
}

bool FunctionLowering::output(const clang::CallExpr *E, StringRef Name) {
  if (is_contained({"exit", "_Exit", "_exit"}, Name)) {
    B.emitText(Stmt::Print,
               Name == "exit" ? "%{stdout}%{*exit}" : "%{stdout}%{*_Exit}",
               value(E->getArg(0)));
    fail(Name + "() is called");
    return true;
  }
  struct Printer {
    /// Of the arguments, or -1.
    int Stream, Format;
    /// What prints the first argument, if it has no format.
    StringRef Fixed = "";
  };
  static const StringMap<Printer> Printers = {
      {"printf", {-1, 0}},         {"__printf_chk", {-1, 1}},
      {"fprintf", {0, 1}},         {"__fprintf_chk", {0, 2}},
      {"vprintf", {-1, 0}},        {"vfprintf", {0, 1}},
      {"puts", {-1, -1, "%s\n"}},  {"fputs", {1, -1, "%s"}},
      {"putchar", {-1, -1, "%c"}}, {"fputc", {1, -1, "%c"}},
      {"putc", {1, -1, "%c"}},     {"fflush", {0, -1}}};
  auto Found = Printers.find(Name);
  if (Found == Printers.end())
    return false;
  auto [Stream, Format, Fixed] = Found->second;
  const clang::VarDecl *To =
      Stream < 0 ? nullptr : standardStream(E->getArg(Stream));
  if (Stream >= 0 && !To)
    return false;
  std::string Start;
  if (To && (To->getName() != "stdout" || Name == "fflush"))
    Start = directiveOf(To);
  if (Discarded != E)
    unsupported(E, "using the result of '" + Name + "'");
  else if (Format >= 0)
    print(E, Start, Format, /*FromList=*/Name[0] == 'v');
  else if (Fixed.empty())
    B.emitText(Stmt::Print, Start + "%{flush}");
  else
    B.emitText(Stmt::Print, Start + Fixed, value(E->getArg(0)));
  return true;
}

} // namespace offloadcc
