#include "FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// The name of a function of the C library or of the compiler, or else nothing.
static StringRef libraryName(const clang::FunctionDecl *F) {
  const clang::FunctionDecl *Definition = nullptr;
  const clang::SourceManager &Sources = F->getASTContext().getSourceManager();
  // glibc gives some of its functions an inline body.
  if (!F->getIdentifier() || (!F->isExternC() && !F->getBuiltinID()) ||
      (F->hasBody(Definition) &&
       !Sources.isInSystemHeader(Definition->getLocation())))
    return "";
  // A function that the user declares is the user's, whatever it is called.
  if (!F->getBuiltinID() &&
      !Sources.isInSystemHeader(F->getCanonicalDecl()->getLocation()))
    return "";
  StringRef Name = F->getName();
  Name.consume_front("__builtin_");
  return Name;
}

/// Variadic arguments lie in a record, each in a multiple of this many bytes.
constexpr uint64_t SlotSize = 16;

const Expr *FunctionLowering::variadicArguments(Builder::Exprs Arguments) {
  const Type *Untyped = Types.pointer(Types.voidType());
  if (Arguments.empty())
    return B.zero(Untyped);
  std::vector<Field> Fields;
  uint64_t Size = 0;
  for (const Expr *Argument : Arguments) {
    Fields.push_back({"argument", Argument->Ty, Size});
    Size += alignTo(Argument->Ty->Size, SlotSize);
  }
  Type *Record = Types.declareRecord("arguments");
  TypeTable::defineRecord(Record, std::move(Fields), Size, SlotSize);
  return B.cast(
      B.addressOf(B.hold("arguments", B.aggregate(Record, Arguments))),
      Untyped);
}

/// The first pointer in a `va_list` says where the next argument lies.
const Expr *FunctionLowering::variadicCursor(const clang::Expr *List) {
  const Expr *Place = stable({B.deref(operand(List))}).Place;
  if (!Place->Ty->isRecord())
    return Place;
  auto Found =
      find_if(Place->Ty->Fields, [](auto &F) { return F.Ty->isPointer(); });
  return B.field(Place, Found - Place->Ty->Fields.begin());
}

const Expr *FunctionLowering::nextVariadic(const clang::VAArgExpr *E) {
  const Expr *Cursor = variadicCursor(E->getSubExpr());
  const Expr *Next =
      B.hold("next", B.deref(B.cast(Cursor, Types.pointer(type(E)))));
  auto Size = static_cast<int64_t>(alignTo(Next->Ty->Size, SlotSize));
  B.assign(Cursor, B.offsetBytes(Cursor, B.i64(Size), Cursor->Ty->Element));
  return Next;
}

const Expr *FunctionLowering::callFunction(const clang::FunctionDecl *Callee,
                                           Values Arguments, const Type *Result,
                                           clang::SourceLocation Loc) {
  SaveAndRestore At(B.Loc, Unit.location(Loc));
  auto Refuse = [&](std::string Text) {
    refuse(Loc, std::move(Text));
    return B.zero(Result);
  };
  StringRef Name = libraryName(Callee);
  if (isAnnotated(Callee, "offloadcc.atomic_add"))
    return B.make(Op::AtomicAdd, Result, Arguments);
  if (isAnnotated(Callee, "offloadcc.native") ||
      (Name.starts_with("omp_") && Context.getLangOpts().OpenMP))
    return B.named(Op::Native, Callee->getName(), Result, Arguments);
  if (const Expr *Known = libraryCall(Name, Arguments, Result, Loc))
    return Known;
  if (isKernel(Callee))
    return Refuse(
        message(Diag::NestedLaunch, "'" + Callee->getNameAsString() + "'"));
  const clang::FunctionDecl *Definition = nullptr;
  if (!Callee->hasBody(Definition) || !Definition->getBody() ||
      Definition->isInlineBuiltinDeclaration() || Definition->isWeak())
    return Refuse(message(Diag::NoBody, Callee->getQualifiedNameAsString()));

  SmallVector<clang::QualType> ByValue = {Callee->getReturnType()};
  for (const clang::ParmVarDecl *P : Callee->parameters())
    ByValue.push_back(P->getType());
  for (clang::QualType T : ByValue)
    if (const auto *Class = T->getAsCXXRecordDecl();
        Class && !Class->canPassInRegisters())
      return Refuse(message(Diag::Unsupported,
                            "passing '" + T.getAsString() + "' by value"));

  Function *F = Unit.function(Definition);
  size_t Fixed = F->Parameters.size() - Definition->isVariadic();
  if (Arguments.size() < Fixed ||
      (Arguments.size() > Fixed && !Definition->isVariadic()))
    return Refuse(message(Diag::Unsupported,
                          "a call with the wrong number of arguments"));
  if (Definition->isVariadic()) {
    const Expr *Rest = variadicArguments(ArrayRef(Arguments).drop_front(Fixed));
    Arguments.truncate(Fixed);
    Arguments.push_back(Rest);
  }
  // A definition in the old style may take other types than it is passed.
  for (auto [Argument, P] : zip(Arguments, F->Parameters))
    Argument = B.cast(Argument, P->Ty);
  return B.cast(B.call(F, Arguments), Result);
}

FunctionLowering::Values
FunctionLowering::arguments(const clang::CallExpr *E,
                            ArrayRef<const clang::Expr *> List) {
  // An overloaded operator keeps the order of the built-in one.
  const auto *Operator = dyn_cast<clang::CXXOperatorCallExpr>(E);
  if (!Operator || !Operator->isAssignmentOp())
    return inOrder(List, Operator || isa<clang::CXXMemberCallExpr>(E));
  Values Sides = inOrder({List[1], List[0]}, /*Strictly=*/true);
  return {Sides[1], Sides[0]};
}

const Expr *FunctionLowering::memberCall(const clang::CallExpr *E,
                                         const clang::CXXMethodDecl *Method) {
  const Type *Result = type(E->getCallReturnType(Context));
  SmallVector<const clang::Expr *> Operands(E->arguments());
  const auto *Member =
      dyn_cast<clang::MemberExpr>(E->getCallee()->IgnoreParens());
  if (Member)
    Operands.insert(Operands.begin(), Member->getBase());
  if (Method->isVirtual() && !(Member && Member->hasQualifier())) {
    unsupported(E, "a virtual call");
    return B.zero(Result);
  }
  if (isa<clang::CXXDestructorDecl>(Method) && Method->isTrivial()) {
    discard(Operands[0]);
    return B.zero(Result);
  }
  bool Assigns =
      Method->isCopyAssignmentOperator() || Method->isMoveAssignmentOperator();
  if (!Assigns || !Method->isTrivial())
    return callFunction(Method, arguments(E, Operands), Result,
                        E->getExprLoc());

  const Expr *Value = value(Operands[1]);
  if (Operands[0]->HasSideEffects(Context))
    Value = B.hold("operand", Value);
  const Expr *Place = nullptr;
  Block Effects =
      B.collect([&] { Place = stable({B.deref(operand(Operands[0]))}).Place; });

  B.emit(std::move(Effects));
  assignObject(Place, Value, Method->getParent());
  return B.addressOf(Place);
}

const Expr *FunctionLowering::call(const clang::CallExpr *E) {
  const clang::FunctionDecl *Callee = E->getDirectCallee();
  const auto *Method = dyn_cast_if_present<clang::CXXMethodDecl>(Callee);
  if (Method && Method->isImplicitObjectMemberFunction())
    return memberCall(E, Method);
  ArrayRef<const clang::Expr *> Arguments(E->getArgs(), E->getNumArgs());
  const Type *Result = E->isGLValue() ? Types.pointer(type(E)) : type(E);
  const clang::Expr *Named = E->getCallee()->IgnoreParenImpCasts();
  if (const auto *Trivial = dyn_cast<clang::CXXPseudoDestructorExpr>(Named)) {
    discard(Trivial->getBase());
    return B.zero(Result);
  }
  if (const auto *Static = dyn_cast<clang::MemberExpr>(Named); Static && Callee)
    discard(Static->getBase());
  if (!Callee) {
    if (!E->getCallee()->getType()->isFunctionPointerType()) {
      unsupported(E, "this kind of call");
      return B.zero(Result);
    }
    Unit.noteIndirectCall();
    SmallVector<const clang::Expr *> Operands = {E->getCallee()};
    append_range(Operands, Arguments);
    Values Lowered = inOrder(Operands);
    const auto *Prototype = E->getCallee()
                                ->getType()
                                ->getPointeeType()
                                ->getAs<clang::FunctionProtoType>();
    if (Prototype && Prototype->isVariadic()) {
      size_t Fixed = 1 + Prototype->getNumParams();
      const Expr *Rest = variadicArguments(ArrayRef(Lowered).drop_front(Fixed));
      Lowered.truncate(Fixed);
      Lowered.push_back(Rest);
    }
    return B.make(Op::CallIndirect, Result, Lowered);
  }
  if ((Callee->getBuiltinID() || Callee->isConstexpr()) && !E->isGLValue())
    if (const Expr *Constant = folded(E))
      return Constant;
  if (std::optional<const Expr *> Known = builtin(E, libraryName(Callee)))
    return *Known ? *Known : B.zero(Result);
  if (Method && isa<clang::CXXOperatorCallExpr>(E))
    discard(Arguments.consume_front());
  return callFunction(Callee, arguments(E, Arguments), Result, E->getExprLoc());
}

} // namespace offloadcc
