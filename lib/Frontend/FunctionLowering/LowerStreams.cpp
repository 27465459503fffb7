// The standard streams. What is inserted into one becomes a print, and a
// function that is given one is lowered again for it.

#include "FunctionLowering.h"
#include "offloadcc/IR/PrintFormat.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {

bool isString(clang::QualType T) {
  const auto *Class =
      dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(
          T->getAsCXXRecordDecl());
  return isStdClass(Class, {"basic_string", "basic_string_view"}) &&
         Class->getTemplateArgs()[0].getAsType()->isCharType();
}

StringRef stdName(const clang::FunctionDecl *F) {
  if (!F || !F->getEnclosingNamespaceContext()->isStdNamespace())
    return "";
  return F->isOverloadedOperator()
             ? clang::getOperatorSpelling(F->getOverloadedOperator())
         : F->getIdentifier() ? F->getName()
                              : "";
}

SmallVector<const clang::Expr *> operandsOf(const clang::CallExpr *E) {
  SmallVector<const clang::Expr *> Operands(E->arguments());
  if (const auto *Member = dyn_cast<clang::CXXMemberCallExpr>(E))
    Operands.insert(Operands.begin(), Member->getImplicitObjectArgument());
  return Operands;
}

bool isStandardStream(const clang::ValueDecl *D) {
  const auto *V = dyn_cast<clang::VarDecl>(D);
  return V && V->getIdentifier() && V->hasExternalStorage() &&
         (V->isInStdNamespace()
              ? is_contained({"cout", "cerr", "clog"}, V->getName())
              : V->isExternC() &&
                    is_contained({"stdout", "stderr"}, V->getName()));
}

std::string directiveOf(const clang::VarDecl *Stream) {
  return ("%{" + Stream->getName() + "}").str();
}

/// The conversion that inserts a value of this type, or nothing.
static StringRef conversionOf(clang::QualType T, const clang::ASTContext &C) {
  if (T->isPointerType() || T->isArrayType())
    return T->getPointeeOrArrayElementType()->isCharType() ? "%s"
           : T->isVoidPointerType()                        ? "%p"
                                                           : "";
  if (T->isRecordType())
    return isString(T) ? "%.*s" : "";
  if (T->isRealFloatingType())
    return C.hasSameUnqualifiedType(T, C.LongDoubleTy) ? "%Lg" : "%g";
  if (!T->isIntegerType() || C.getTypeSize(T) > 64)
    return "";
  if (T->isBooleanType() || T->isCharType())
    return T->isCharType() ? "%c" : "%{*bool}";
  if (T->isUnsignedIntegerType())
    return C.getTypeSize(T) == 64 ? "%lu" : "%u";
  return C.getTypeSize(T) == 64 ? "%ld" : C.getTypeSize(T) == 16 ? "%hd" : "%d";
}

Insertion insertionOf(const clang::Expr *Value, const clang::ASTContext &C) {
  const clang::Expr *Bare = Value->IgnoreUnlessSpelledInSource();
  if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(Bare)) {
    const auto *F = dyn_cast<clang::FunctionDecl>(Ref->getDecl());
    StringRef Name = stdName(F);
    if (Name == "endl")
      return {"%{}\n%{flush}"};
    if (Name == "flush" ||
        (!Name.empty() &&
         isStdClass(F->getReturnType()->getPointeeCXXRecordDecl(),
                    {"ios_base"})))
      return {("%{" + Name + "}").str()};
  }
  if (const auto *Call = dyn_cast<clang::CallExpr>(Bare))
    if (StringRef Name = stdName(Call->getDirectCallee());
        is_contained({"setw", "setprecision", "setfill"}, Name))
      return {("%{*" + Name + "}").str(), Call->getArg(0)};
  return {conversionOf(Value->getType(), C).str(), Value};
}

Insertion insertionBy(const clang::CallExpr *E, const clang::ASTContext &C) {
  StringRef Name = stdName(E->getDirectCallee());
  SmallVector<const clang::Expr *> Operands = operandsOf(E);
  if (Name == "flush" && Operands.size() == 1)
    return {"%{flush}"};
  if (Operands.size() != 2)
    return {};
  if (Name == "<<")
    return insertionOf(Operands[1], C);
  return {StringSwitch<const char *>(Name)
              .Case("precision", "%{*setprecision}")
              .Case("width", "%{*setw}")
              .Case("fill", "%{*setfill}")
              .Default(""),
          Operands[1]};
}

void FunctionLowering::insert(const Insertion &What, Message &Into) {
  const clang::Expr *E = What.Value;
  if (std::optional<std::string> Text =
          What.Format == "%s" ? constantText(E) : std::nullopt;
      Text && !Text->empty()) {
    Into.Format += formatOf(*Text);
    return;
  }
  Into.Format += What.Format;
  if (!E)
    return;
  auto Add = [&](const Expr *Value) {
    // As C passes it.
    const Type *Ty = Value->Ty;
    if (Ty->isFloat() && Ty->Bits < 64)
      Ty = Types.floatType(64);
    else if (Ty->isBool() || (Ty->isInt() && Ty->Bits < 32) ||
             (Ty->isInt() && StringRef(What.Format).contains('*')))
      Ty = Types.i32();
    Into.Operands.push_back(B.hold("printed", B.cast(Value, Ty)));
  };
  if (!isString(E->getType()))
    return Add(value(E));
  const Expr *Object =
      B.share("string",
              B.addressOf(E->isGLValue() ? place(E) : temporary(E, "string")));
  for (StringRef Name : {"size", "data"})
    for (const clang::CXXMethodDecl *Method : classOf(E->getType())->methods())
      if (stdName(Method) == Name && Method->isConst())
        Add(callFunction(Method, {Object}, type(Method->getReturnType()),
                         E->getExprLoc()));
}

bool isOnlyRead(const clang::ValueDecl *P, const clang::Stmt *Body) {
  auto Names = [&](const clang::Stmt *S) {
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
    return Ref && Ref->getDecl() == P;
  };
  int Others = 0;
  anyNode(Body, [&](const clang::Stmt *S) {
    const auto *Cast = dyn_cast<clang::ImplicitCastExpr>(S);
    Others += Names(S);
    Others -= Cast && Cast->getCastKind() == clang::CK_LValueToRValue &&
              Names(Cast->getSubExpr()->IgnoreParens());
    const auto *Call = dyn_cast<clang::CallExpr>(S);
    Others -= Call && Call->getDirectCallee() && Call->getNumArgs() == 2 &&
              libraryName(Call->getDirectCallee()).ends_with("va_start") &&
              Names(Call->getArg(1)->IgnoreParens());
    return false;
  });
  return Others == 0;
}

Duplicate FunctionLowering::boundBy(const clang::CallExpr *E,
                                    const Duplicate &Caller) {
  const clang::FunctionDecl *Callee = E->getDirectCallee();
  const auto *Method = dyn_cast_if_present<clang::CXXMethodDecl>(Callee);
  Duplicate Bound;
  if (!Callee || isKernel(Callee) || !stdName(Callee).empty() ||
      (Method && Method->isVirtual()) || Callee->isWeak())
    return Bound;
  SmallVector<const clang::Expr *> Operands = operandsOf(E);
  size_t First = hasThis(Callee);
  if (Method && Method->isStatic() && isa<clang::CXXOperatorCallExpr>(E))
    return Bound;
  auto Given =
      ArrayRef(Operands).drop_front(First).take_front(Callee->getNumParams());
  auto Streams = map_to_vector(
      Given, [&](auto *Each) { return standardStream(Each, &Caller); });
  if (!Callee->isVariadic() && count(Streams, nullptr) == std::ssize(Streams))
    return Bound;
  Unit.instantiate(Callee);
  const clang::FunctionDecl *F = ModuleLowering::definitionOf(Callee);
  if (!F || !F->getBody() || Given.size() != F->getNumParams())
    return Bound;
  Bound.Source = F;
  for (auto [P, Stream] : zip(F->parameters(), Streams))
    if (Stream &&
        Context.hasSameUnqualifiedType(P->getType().getNonReferenceType(),
                                       Stream->getType()) &&
        (Stream->getType()->isRecordType() || isOnlyRead(P, F->getBody())))
      Bound.Streams[P->getFunctionScopeIndex()] = Stream;
  auto TakesList = [](const clang::Stmt *S) {
    const auto *Call = dyn_cast<clang::CallExpr>(S);
    const clang::FunctionDecl *Inner = Call ? Call->getDirectCallee() : nullptr;
    return Inner && is_contained({"vprintf", "vfprintf"}, libraryName(Inner));
  };
  if (F->isVariadic() && !Given.empty() && anyNode(F->getBody(), TakesList) &&
      isOnlyRead(F->parameters().back(), F->getBody()))
    Bound.Format = constantText(Given.back());
  return Bound;
}

const clang::VarDecl *FunctionLowering::returnedStream(const Duplicate &Bound) {
  if (Bound.Streams.empty() ||
      !Bound.Source->getReturnType()->isLValueReferenceType() ||
      !Examined.insert(Bound.Source).second)
    return nullptr;
  SmallSetVector<const clang::VarDecl *, 2> Results;
  anyNode(Bound.Source->getBody(), [&](const clang::Stmt *S) {
    if (const auto *Return = dyn_cast<clang::ReturnStmt>(S))
      Results.insert(Return->getRetValue()
                         ? standardStream(Return->getRetValue(), &Bound)
                         : nullptr);
    return false;
  });
  Examined.erase(Bound.Source);
  return Results.size() == 1 ? Results[0] : nullptr;
}

const clang::VarDecl *FunctionLowering::standardStream(const clang::Expr *E,
                                                       const Duplicate *In) {
  In = In ? In : &Lowered;
  E = E->IgnoreImplicit()->IgnoreParenImpCasts();
  if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(E))
    return isStandardStream(Ref->getDecl())
               ? llvm::cast<clang::VarDecl>(Ref->getDecl())->getCanonicalDecl()
               : In->streamOf(Ref->getDecl());
  const auto *Call = dyn_cast<clang::CallExpr>(E);
  if (!Call || !Call->isLValue() ||
      !isStdClass(Call->getType()->getAsCXXRecordDecl(), {"basic_ostream"}))
    return nullptr;
  return insertionBy(Call, Context).Format.empty()
             ? returnedStream(boundBy(Call, *In))
             : standardStream(operandsOf(Call)[0], In);
}

const Expr *FunctionLowering::streamCall(const clang::CallExpr *E,
                                         const Expr *Into) {
  SmallVector<const clang::Expr *> Operands = operandsOf(E);
  const clang::VarDecl *Stream = nullptr;
  const Expr *Result = nullptr;
  if (Insertion What = insertionBy(E, Context); !What.Format.empty()) {
    Stream = standardStream(Operands[0]);
    if (!Stream || (!E->isLValue() && Discarded != E))
      return nullptr;
    discard(Operands[0]);
    Message Piece{directiveOf(Stream)};
    if (What.Value && mentionsDraft(What.Value))
      appendText(What.Value, Piece);
    else
      insert(What, Piece);
    B.emitText(Stmt::Print, Piece.Format, Piece.Operands);
    Result = B.zero(resultOf(E));
  } else {
    Duplicate Bound = boundBy(E, Lowered);
    if (!Bound.isBound())
      return nullptr;
    size_t First = hasThis(Bound.Source);
    Values Arguments =
        inOrder(Operands.size(), /*Strictly=*/true, [&](size_t I) {
          if (I < First || !Bound.Streams.contains(I - First))
            return operand(Operands[I]);
          discard(Operands[I]);
          return B.zero(type(Bound.Source->getParamDecl(I - First)->getType()));
        });
    Result = callFunction(Bound.Source, Arguments, resultOf(E), E->getExprLoc(),
                          {.Into = Into, .Written = E, .Bound = &Bound});
    if (!(Stream = returnedStream(Bound)))
      return Result;
  }
  if (Discarded == E)
    return Result;
  B.evaluate(Result);
  return B.addressOf(placeOf(Stream, E->getExprLoc()));
}

} // namespace offloadcc
