#include "../AST/HostEffects.h"
#include "../AST/WrittenSpaces.h"
#include "FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

bool isPassedInMemory(clang::QualType T) {
  const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         (!Class->canPassInRegisters() || Class->hasNonTrivialDestructor());
}

/// Whether it is the library's destructor of an exception that holds no data.
static bool destroysNothing(const clang::FunctionDecl *F) {
  return isa<clang::CXXDestructorDecl>(F) &&
         isStdClass(llvm::cast<clang::CXXMethodDecl>(F)->getParent(),
                    {"exception", "bad_alloc", "bad_array_new_length",
                     "bad_cast", "bad_exception", "bad_function_call",
                     "bad_typeid", "bad_weak_ptr"});
}

void FunctionLowering::completeArguments(Values &Arguments, size_t First,
                                         const clang::FunctionType *Signature,
                                         const Expr *Into) {
  const auto *Prototype = dyn_cast<clang::FunctionProtoType>(Signature);
  if (Prototype && Prototype->isVariadic()) {
    size_t Fixed = First + Prototype->getNumParams();
    const Expr *Rest = variadicArguments(ArrayRef(Arguments).drop_front(Fixed));
    Arguments.truncate(Fixed);
    Arguments.push_back(Rest);
  }
  if (Into)
    Arguments.insert(Arguments.begin() + First, B.addressOf(Into));
}

const Expr *FunctionLowering::callFunction(const clang::FunctionDecl *Callee,
                                           Values Arguments, const Type *Result,
                                           clang::SourceLocation Loc,
                                           CallDetails Details) {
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
  if (destroysNothing(Callee)) {
    B.evaluate(Arguments[0]);
    return B.zero(Result);
  }
  if (const clang::FunctionDecl *StandIn = Unit.libraryInstance(Callee))
    Callee = StandIn;
  if (isKernel(Callee))
    return Refuse(
        message(Diag::NestedLaunch, "'" + Callee->getNameAsString() + "'"));
  if (const Expr *Known = operatorCall(Callee, Arguments, Result, Loc))
    return Known;
  if (Unit.isLibrary() && isChosenBySpaces(Callee))
    return Refuse(message(Diag::ChosenInOtherFile, Callee->getNameAsString()));
  bool IsOnStream = !Details.Bound && worksOnStream(Callee);
  if (!IsOnStream)
    Unit.instantiate(Callee);
  const clang::FunctionDecl *Definition = Unit.definitionOf(Callee);
  bool IsExternal = !Definition || IsOnStream;
  if (IsExternal && (IsOnStream || !mayBeInOtherFile(Callee)) &&
      !(Unit.callsHost() && hasThunk({.Source = Callee, .In = Details.In}))) {
    refuseOnDevice(Loc, whyNotLowered(Callee));
    return B.zero(Result);
  }
  if (IsExternal)
    Definition = Callee;

  size_t First = hasThis(Definition);
  size_t Fixed = First + Definition->getNumParams();
  if (Arguments.size() < Fixed ||
      (Arguments.size() > Fixed && !Definition->isVariadic() &&
       (!IsExternal || Definition->hasPrototype())))
    return Refuse(message(Diag::Unsupported,
                          "a call with the wrong number of arguments"));
  if (hasOuterThis(Definition, Unit.How.OuterMethods))
    Arguments[0] = requireOuter(Arguments[0]);
  for (auto [Argument, P] :
       zip(drop_begin(Arguments, First), Definition->parameters()))
    Argument = asWritten(Argument, P->getType());
  size_t Variadic = Arguments.size() - Fixed;
  completeArguments(Arguments, First,
                    Definition->getType()->castAs<clang::FunctionType>(),
                    Details.Into);

  Site Where = site(Loc, Definition);
  Duplicate Wanted = Details.Bound
                         ? *Details.Bound
                         : Duplicate{.Source = Definition, .In = Details.In};
  Wanted.Spaces = spacesAt(Where);
  Function *F =
      IsExternal ? Unit.external(Wanted, Arguments) : Unit.function(Wanted);
  F = callable(F, Wanted, !IsExternal, Details.Written, Variadic);
  if (!F)
    return B.zero(Result);
  if (!IsExternal && Details.Written &&
      !hasExpectedType(Details.Written, Wanted)) {
    // The call stays, so that spaces reach the callee. Its result has another
    // type than was expected, and is dropped.
    if (Details.Into)
      Arguments.erase(Arguments.begin() + First);
    if (F->Parameters.size() > Arguments.size())
      Arguments.insert(Arguments.begin() + First,
                       B.zero(F->Parameters[First]->Ty));
    numbered(B.call(F, Arguments), Where);
    return B.zero(Result);
  }
  // A definition in the old style may take other types than it is passed.
  for (auto [Argument, P] : zip(Arguments, F->Parameters))
    Argument = B.cast(Argument, P->Ty);
  return B.cast(numbered(B.call(F, Arguments), Where), Result);
}

const Expr *FunctionLowering::callIndirectly(
    const Expr *Key, Values Arguments, const Type *Result,
    clang::SourceLocation Loc,
    function_ref<std::string(StringRef Spaces)> Family) {
  SaveAndRestore At(B.Loc, Unit.location(Loc));
  Site Where = site(Loc, nullptr);
  Arguments.insert(Arguments.begin(), Key);
  std::string Spaces = spacesAt(Where);
  return numbered(
      B.callIndirect(Family(Spaces), {.Suffix = Spaces}, Result, Arguments),
      Where);
}

const Expr *FunctionLowering::objectPointer(const clang::Expr *E) {
  return E->getType()->isPointerType() ? value(E) : address(E);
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

const Type *FunctionLowering::resultOf(const clang::CallExpr *E) {
  return E->isGLValue()                   ? Types.pointer(type(E))
         : isPassedInMemory(E->getType()) ? Types.voidType()
                                          : type(E);
}

const Expr *FunctionLowering::virtualCall(const clang::CallExpr *E,
                                          const clang::CXXMethodDecl *Method,
                                          Values Arguments, const Expr *Into) {
  if (isStreamClass(Method->getParent()))
    unsupported(E, "an I/O stream");
  if (hasEffects(Arguments[0]) || Arguments[0]->K != Op::AddressOf)
    Arguments[0] = B.share("object", Arguments[0]);
  completeArguments(Arguments, 1,
                    Method->getType()->castAs<clang::FunctionType>(), Into);
  const Expr *Table = tableOf(B.deref(Arguments[0]), Method->getParent());
  return callIndirectly(
      Table, std::move(Arguments), resultOf(E), E->getExprLoc(),
      [&](StringRef Spaces) { return Unit.virtualFamily(Method, Spaces); });
}

const Expr *FunctionLowering::memberCall(const clang::CallExpr *E,
                                         const clang::CXXMethodDecl *Method,
                                         const clang::Expr *Object,
                                         const Expr *Into) {
  const Type *Result = resultOf(E);
  SmallVector<const clang::Expr *> Operands(E->arguments());
  if (Object)
    Operands.insert(Operands.begin(), Object);
  const auto *Member =
      dyn_cast<clang::MemberExpr>(E->getCallee()->IgnoreParens());
  if (Method->isVirtual() && !(Member && Member->hasQualifier()) &&
      !clang::declaresSameEntity(
          Method->getDevirtualizedMethod(Operands[0], false), Method))
    return virtualCall(E, Method, arguments(E, Operands), Into);
  if (isa<clang::CXXDestructorDecl>(Method) && Method->isTrivial()) {
    discard(Operands[0]);
    return B.zero(Result);
  }
  bool Assigns =
      Method->isCopyAssignmentOperator() || Method->isMoveAssignmentOperator();
  if (!Assigns || !Method->isTrivial())
    return callFunction(Method, arguments(E, Operands), Result, E->getExprLoc(),
                        {.Into = Into, .Written = E});

  // Both operands are only bound, and the copy comes after the effects of each.
  auto Destination = [&](bool Held) {
    return stable({B.deref(objectPointer(Operands[0]))}, Held).Place;
  };
  bool RightFirst = isa<clang::CXXOperatorCallExpr>(E);
  const Expr *Place =
      RightFirst ? nullptr : Destination(Operands[1]->HasSideEffects(Context));
  const Expr *Value = nullptr;
  if (RightFirst && Operands[0]->HasSideEffects(Context))
    Value = stable(lvalue(Operands[1]), /*Always=*/true).Place;
  else if (Value = value(Operands[1]); hasEffects(Value))
    Value = B.hold("operand", Value);
  if (RightFirst)
    Place = Destination(/*Held=*/false);
  assignObject(Place, Value, Method->getParent());
  return B.addressOf(Place);
}

const Expr *FunctionLowering::pointerCall(const clang::CallExpr *E,
                                          const Expr *Into) {
  const auto *Access =
      dyn_cast<clang::BinaryOperator>(E->getCallee()->IgnoreParens());
  if (Access && !Access->isPtrMemOp())
    Access = nullptr;
  if (const auto *Known = dyn_cast_if_present<clang::CXXMethodDecl>(
          Access ? knownMember(Access) : nullptr))
    return memberCall(E, Known, Access->getLHS(), Into);

  const clang::Expr *Pointer = Access ? Access->getRHS() : E->getCallee();
  if (!Access && !Pointer->getType()->isFunctionPointerType()) {
    unsupported(E, "this kind of call");
    return B.zero(resultOf(E));
  }
  size_t First = Access ? 2 : 1;
  Values Operands =
      inOrder(First + E->getNumArgs(), /*Strictly=*/true, [&](size_t I) {
        return I >= First       ? operand(E->getArg(I - First))
               : I + 1 == First ? value(Pointer)
                                : objectPointer(Access->getLHS());
      });
  const Expr *Key = Operands[First - 1];
  Operands.erase(Operands.begin() + First - 1);
  if (Access)
    Key = methodKey(Operands[0], Key);
  clang::QualType Signature = Pointer->getType()->getPointeeType();
  if (const clang::FunctionDecl *F = Unit.hostOnlyCallee(Signature))
    refuseOnDevice(E->getExprLoc(), whyNotLowered(F));
  completeArguments(Operands, First - 1,
                    Signature->castAs<clang::FunctionType>(), Into);
  return callIndirectly(Key, std::move(Operands), resultOf(E), E->getExprLoc(),
                        [&](StringRef Spaces) {
                          return Unit.pointerFamily(Signature, Access, Spaces);
                        });
}

const Expr *FunctionLowering::call(const clang::CallExpr *E, const Expr *Into) {
  return B.valueBefore(Lifetime::Call, [&] { return anyCall(E, Into); });
}

const Expr *FunctionLowering::anyCall(const clang::CallExpr *E,
                                      const Expr *Into) {
  if (isProbing())
    Called.insert(E);
  const Type *Result = resultOf(E);
  const clang::Expr *Named = E->getCallee()->IgnoreParenImpCasts();
  if (const auto *Trivial = dyn_cast<clang::CXXPseudoDestructorExpr>(Named)) {
    discard(Trivial->getBase());
    return B.zero(Result);
  }
  const clang::FunctionDecl *Callee = E->getDirectCallee();
  if (!Callee || isa<clang::BinaryOperator>(Named))
    return pointerCall(E, Into);
  if (const clang::FunctionDecl *Operator = operatorOfBuiltin(E))
    Callee = Operator;
  if (const Expr *Printed = streamCall(E, Into))
    return Printed;
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(Callee);
  const auto *Member = dyn_cast<clang::MemberExpr>(Named);
  if (hasThis(Callee))
    return memberCall(E, Method, Member ? Member->getBase() : nullptr, Into);
  if (Member)
    discard(Member->getBase());
  if ((Callee->getBuiltinID() || Callee->isConstexpr()) && !E->isGLValue() &&
      !Into)
    if (const Expr *Constant = folded(E))
      return Constant;
  if (std::optional<const Expr *> Known = builtin(E, libraryName(Callee)))
    return *Known ? *Known : B.zero(Result);
  ArrayRef<const clang::Expr *> Arguments(E->getArgs(), E->getNumArgs());
  if (Method && Method->isStatic() && isa<clang::CXXOperatorCallExpr>(E))
    discard(Arguments.consume_front());
  return callFunction(Callee, arguments(E, Arguments), Result, E->getExprLoc(),
                      {.Into = Into, .Written = E});
}

} // namespace offloadcc
