// `new`, `delete`, and the allocation functions of C and C++. Arrays have the
// cookies of the Itanium ABI, so the host may delete what device code has made.

#include "FunctionLowering.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// The bytes of that many elements after a cookie. A size that overflows
/// becomes one that no allocator grants.
static const Expr *arrayBytes(Builder &B, const Expr *Count, const Expr *Each,
                              uint64_t Cookie = 0) {
  const Type *Word = B.Types.u64();
  const Expr *Most = B.integer(Word, APInt(64, INT64_MAX)),
             *Bytes = B.binary(Op::Mul, Count, Each);
  if (Cookie)
    Bytes = B.binary(Op::Add, Bytes, B.integer(Word, APInt(64, Cookie)));
  const Expr *Fits = B.binary(Op::Le, Count, B.binary(Op::Div, Most, Each));
  if (Each->asInt().value_or(0) == 0)
    Fits = B.binary(Op::LogicalOr, B.binary(Op::Eq, Each, B.zero(Word)), Fits);
  return B.hold("bytes", B.select(Fits, Bytes, B.integer(Word, -1)));
}

const Expr *FunctionLowering::allocationCall(StringRef Name, Values Arguments,
                                             const Type *Result,
                                             clang::SourceLocation Loc) {
  const Type *Word = Types.u64(), *Untyped = Types.pointer(Types.voidType());
  const Expr *Usual = B.zero(Word);
  auto Number = [&](size_t I) {
    return B.share("size", B.cast(Arguments[I], Word));
  };
  auto Allocate = [&](const Expr *Size, const Expr *Alignment) {
    return B.intrinsic(Intrinsic::Allocation, Untyped, {Size, Alignment},
                       "block");
  };
  auto Is = [&](StringRef Function, size_t Count) {
    return Name == Function && Arguments.size() == Count;
  };
  if (Is("malloc", 1))
    return Allocate(Number(0), Usual);
  if (Is("aligned_alloc", 2) || Is("memalign", 2))
    return Allocate(Number(1), Number(0));
  if (Is("realloc", 2))
    return B.intrinsic(Intrinsic::Reallocation, Untyped,
                       {Arguments[0], B.cast(Arguments[1], Word)});
  if (Is("free", 1))
    return B.intrinsic(Intrinsic::Deallocation, Result, {Arguments[0], Usual},
                       "block");
  if (Is("calloc", 2)) {
    const Expr *Count = Number(0), *Size = arrayBytes(B, Count, Number(1)),
               *Room = B.hold("block", Allocate(Size, Usual));
    B.emitIf(B.cast(Room, Types.boolType()), B.collect([&] {
      B.evaluate(libraryCall("memset", {Room, B.zero(Types.i32()), Size},
                             Untyped, Loc));
    }));
    return Room;
  }
  if (!Is("posix_memalign", 3))
    return nullptr;
  const Expr *Into = B.share("into", Arguments[0]), *Alignment = Number(1),
             *Size = Number(2),
             *Status = B.hold("status", B.integer(Result, EINVAL));
  const Expr *Lower = B.binary(Op::Sub, Alignment, B.integer(Word, 1));
  B.emitIf(
      B.binary(Op::LogicalAnd, B.binary(Op::Ge, Alignment, B.integer(Word, 8)),
               B.binary(Op::Eq, B.binary(Op::And, Alignment, Lower), Usual)),
      B.collect([&] {
        const Expr *Room = B.hold("block", Allocate(Size, Alignment)),
                   *Granted = B.cast(Room, Types.boolType());
        B.emitIf(Granted, B.collect([&] { B.assign(B.deref(Into), Room); }));
        B.assign(Status,
                 B.select(Granted, B.zero(Result), B.integer(Result, ENOMEM)));
      }));
  return Status;
}

/// The author's replacement that the library's form of an operator comes down
/// to, as `operator new[]` does to `operator new`. Null if there is none.
static const clang::FunctionDecl *replacementFor(const clang::FunctionDecl *F,
                                                 bool IsAligned) {
  clang::ASTContext &Context = F->getASTContext();
  clang::OverloadedOperatorKind Own = F->getOverloadedOperator();
  for (clang::OverloadedOperatorKind Kind :
       {Own,
        F->getDeclName().isAnyOperatorNew() ? clang::OO_New : clang::OO_Delete})
    for (const clang::NamedDecl *D : Context.getTranslationUnitDecl()->lookup(
             Context.DeclarationNames.getCXXOperatorName(Kind)))
      if (const auto *Other = dyn_cast<clang::FunctionDecl>(D);
          Other && Other->hasBody() &&
          Other->getNumParams() == (IsAligned ? 2 : 1) &&
          (!IsAligned || Other->getParamDecl(1)->getType()->isAlignValT()))
        return Other;
  return nullptr;
}

const Expr *FunctionLowering::operatorCall(const clang::FunctionDecl *F,
                                           Values Arguments, const Type *Result,
                                           clang::SourceLocation Loc) {
  bool IsNothrow = false, IsAligned = false;
  if (!F->isReplaceableGlobalAllocationFunction(nullptr, &IsNothrow) ||
      F->hasBody())
    return nullptr;
  Values Operands = {Arguments[0], B.zero(Types.u64())};
  const Expr *Size = nullptr;
  for (auto [Argument, P] : drop_begin(zip(Arguments, F->parameters())))
    if (P->getType()->isAlignValT())
      std::tie(Operands[1], IsAligned) = std::pair(Argument, true);
    else if (Argument->Ty->isInt() && !hasEffects(Argument))
      Size = Argument;
    else
      B.evaluate(Argument);
  if (const clang::FunctionDecl *Own = replacementFor(F, IsAligned)) {
    Operands.truncate(Own->getNumParams());
    return callFunction(Own, Operands, Result, Loc);
  }
  clang::OverloadedOperatorKind Kind = F->getOverloadedOperator();
  StringRef Form =
      Kind == clang::OO_New || Kind == clang::OO_Delete ? "object" : "array";
  if (Size && !IsAligned && Kind == clang::OO_Delete)
    return B.intrinsic(Intrinsic::Deallocation, Result,
                       {Operands[0], Size, Operands[1]}, "sized");
  if (!F->getDeclName().isAnyOperatorNew())
    return B.intrinsic(Intrinsic::Deallocation, Result, Operands, Form);
  const Expr *Room = B.hold(
      "block", B.intrinsic(Intrinsic::Allocation, Result, Operands, Form));
  if (!IsNothrow)
    B.emitIf(B.negation(B.cast(Room, Types.boolType())),
             B.collect([&] { throwStandard("std::bad_alloc"); }));
  return Room;
}

/// `__builtin_operator_new` and `__builtin_operator_delete` stand for the
/// global operator that takes their arguments.
const clang::FunctionDecl *
FunctionLowering::operatorOfBuiltin(const clang::CallExpr *E) {
  unsigned Id = E->getBuiltinCallee();
  if (Id != clang::Builtin::BI__builtin_operator_new &&
      Id != clang::Builtin::BI__builtin_operator_delete)
    return nullptr;
  for (const clang::NamedDecl *D : Context.getTranslationUnitDecl()->lookup(
           Context.DeclarationNames.getCXXOperatorName(
               E->getType()->isVoidType() ? clang::OO_Delete : clang::OO_New)))
    if (const auto *F = dyn_cast<clang::FunctionDecl>(D);
        F && Context.hasSameType(F->getType(), E->getCallee()->getType()))
      return F;
  return nullptr;
}

/// The bytes before an array, of which the last eight hold its length.
static uint64_t cookieSize(const clang::ASTContext &Context,
                           clang::QualType Element, bool DeleteWantsSize) {
  return DeleteWantsSize || Element.isDestructedType()
             ? std::max<uint64_t>(
                   8, Context.getTypeAlignInChars(Element).getQuantity())
             : 0;
}

const Expr *FunctionLowering::alignmentOf(clang::QualType T) {
  return B.integer(Types.u64(), Context.getTypeAlignInChars(T).getQuantity());
}

void FunctionLowering::initialiseElements(const Expr *First, const Expr *Count,
                                          clang::QualType Element,
                                          const clang::Expr *Init) {
  auto At = [&](const Expr *I) { return B.deref(B.offset(First, I)); };
  auto ForEachFrom = [&](uint64_t From, function_ref<void(const Expr *)> F) {
    Variable *I = B.variable("element", Count->Ty);
    B.emitCountedLoop(I, B.integer(Count->Ty, APInt(64, From)), Count,
                      B.integer(Count->Ty, 1), B.collect([&] {
                        B.fullExpression([&] { F(At(B.use(I))); });
                      }));
  };
  auto Zero = [&](const Expr *Place) { B.assign(Place, Unit.zero(Element)); };
  Init = unwrap(Init);
  if (const auto *Each = dyn_cast<clang::CXXConstructExpr>(Init)) {
    if (!Each->getConstructor()->isTrivial() ||
        Each->requiresZeroInitialization())
      ForEachFrom(0, [&](const Expr *Place) { construct(Place, Each); });
    return;
  }
  if (isa<clang::ImplicitValueInitExpr>(Init))
    return ForEachFrom(0, Zero);
  ArrayRef<const clang::Expr *> Parts;
  const clang::Expr *Filler = nullptr;
  const auto *List = dyn_cast<clang::InitListExpr>(Init);
  const auto *Text = dyn_cast<clang::StringLiteral>(
      List && List->isStringLiteralInit() ? unwrap(List->getInit(0)) : Init);
  if (Text) {
    for (unsigned I = 0; I < Text->getLength(); ++I)
      B.assign(At(B.i64(I)),
               B.cast(B.i64(Text->getCodeUnit(I)), type(Element)));
    return ForEachFrom(Text->getLength(), Zero);
  }
  if (List)
    std::tie(Parts, Filler) = std::pair(List->inits(), List->getArrayFiller());
  else if (const auto *Listed = dyn_cast<clang::CXXParenListInitExpr>(Init))
    std::tie(Parts, Filler) =
        std::pair(Listed->getInitExprs(), Listed->getArrayFiller());
  else
    unsupported(Init, "this initialiser");
  for (auto [I, Part] : enumerate(Parts))
    initialise({At(B.i64(static_cast<int64_t>(I)))}, Part);
  if (Filler)
    ForEachFrom(Parts.size(),
                [&](const Expr *Place) { initialise({Place}, Filler); });
}

const Expr *FunctionLowering::newExpression(const clang::CXXNewExpr *E) {
  SaveAndRestore At(B.Loc, Unit.location(E->getExprLoc()));
  const Type *Word = Types.u64();
  const clang::FunctionDecl *Allocator = E->getOperatorNew();
  clang::QualType T = E->getAllocatedType();
  bool Reserved = Allocator->isReservedGlobalPlacementOperator();
  const Expr *Size = B.integer(Word, APInt(64, type(T)->Size)),
             *Count = nullptr;
  uint64_t Cookie = 0;
  if (E->isArray()) {
    Count = B.hold("count", B.cast(value(*E->getArraySize()), Word));
    if (!Reserved) {
      Cookie = cookieSize(Context, T, E->doesUsualArrayDeleteWantSize());
      Size = arrayBytes(B, Count, Size, Cookie);
    }
  }
  Values Arguments =
      inOrder(SmallVector<const clang::Expr *>(E->placement_arguments()));
  const Expr *Room = Reserved ? Arguments[0] : nullptr;
  if (!Reserved) {
    if (E->passAlignment())
      Arguments.insert(Arguments.begin(), alignmentOf(T));
    Room = callFunction(Allocator, withFirst(Size, Arguments),
                        Types.pointer(Types.voidType()), E->getExprLoc());
  }
  const Expr *Object = B.hold("object", B.cast(Room, type(E)));
  Block Construction = B.collect([&] {
    if (Cookie) {
      B.assign(Object,
               B.offsetBytes(Object, B.i64(static_cast<int64_t>(Cookie)),
                             Object->Ty->Element));
      uint64_t Row = type(T)->Size / type(Context.getBaseElementType(T))->Size;
      B.assign(B.deref(B.offsetBytes(Object, B.i64(-8), Word)),
               B.binary(Op::Mul, Count, B.integer(Word, APInt(64, Row))));
    }
    const clang::Expr *Init = E->getInitializer();
    if (Init && Count)
      initialiseElements(Object, Count, T, Init);
    else if (Init)
      initialise({B.deref(B.cast(Object, Types.pointer(type(Init))))}, Init);
  });
  if (E->shouldNullCheckAllocation() && !Construction.empty())
    B.branch(B.cast(Object, Types.boolType()), std::move(Construction));
  else
    B.emit(std::move(Construction));
  return Object;
}

void FunctionLowering::deallocate(const clang::FunctionDecl *Operator,
                                  const Expr *Room, const Expr *Size,
                                  clang::QualType T) {
  Values Arguments = {B.cast(Room, Types.pointer(Types.voidType()))};
  for (const clang::ParmVarDecl *P : drop_begin(Operator->parameters()))
    Arguments.push_back(P->getType()->isAlignValT() ? alignmentOf(T) : Size);
  if (Operator->isDestroyingOperatorDelete())
    unsupported(Here, "a destroying 'operator delete'");
  else
    B.evaluate(callFunction(Operator, Arguments, Types.voidType(), Here));
}

void FunctionLowering::deleteArray(const clang::CXXDeleteExpr *E,
                                   const Expr *First) {
  const Type *Word = Types.u64();
  clang::QualType T = Context.getBaseElementType(E->getDestroyedType());
  auto Cookie = static_cast<int64_t>(
      cookieSize(Context, T, E->doesUsualArrayDeleteWantSize()));
  const Expr *Size = B.integer(Word, APInt(64, type(T)->Size));
  if (Cookie == 0)
    return deallocate(E->getOperatorDelete(), First, Size, T);
  First = B.cast(First, Types.pointer(type(T)));
  const Expr *Count =
      B.hold("count", B.deref(B.offsetBytes(First, B.i64(-8), Word)));
  Variable *I = B.variable("element", Word);
  const Expr *One = B.integer(Word, 1), *Last = B.binary(Op::Sub, Count, One);
  B.emitCountedLoop(I, B.zero(Word), Count, One, B.collect([&] {
    destroy(B.deref(B.offset(First, B.binary(Op::Sub, Last, B.use(I)))), T);
  }));
  deallocate(E->getOperatorDelete(),
             B.offsetBytes(First, B.i64(-Cookie), Types.byte()),
             B.binary(Op::Add, B.binary(Op::Mul, Count, Size),
                      B.integer(Word, Cookie)),
             T);
}

/// The dynamic class says where the object starts, and which operator frees it.
void FunctionLowering::deleteVirtually(const clang::CXXDeleteExpr *E,
                                       const Expr *Object) {
  const clang::CXXRecordDecl *Class = classOf(E->getDestroyedType());
  const Expr *Table = B.hold("table", tableOf(B.deref(Object), Class)),
             *Start = B.hold("start",
                             B.offsetBytes(Object,
                                           castOffset(Object, Class, nullptr),
                                           Types.byte()));
  B.evaluate(callIndirectly(
      Table, {Object}, Types.voidType(), Here, [&](StringRef Spaces) {
        return Unit.virtualFamily(Class->getDestructor(), Spaces);
      }));
  auto Free = [&](const clang::FunctionDecl *Operator,
                  const clang::CXXRecordDecl *Whole) {
    return B.collect([&] {
      deallocate(Operator, Start,
                 B.integer(Types.u64(), APInt(64, type(Whole)->Size)),
                 Context.getCanonicalTagType(Whole));
    });
  };
  Block Frees = Free(E->getOperatorDelete(), Class);
  for (const VirtualTable &Known : Unit.tables().tablesOf(Class)) {
    const clang::FunctionDecl *Own =
        Known.In.Class->getDestructor()->getOperatorDelete();
    if (Own && !E->isGlobalDelete() && Known.In.Class == Known.In.Whole &&
        (Own->hasBody() || Own->isCXXClassMember() ||
         Own->getType() != E->getOperatorDelete()->getType()))
      Frees = B.collect([&] {
        B.emitIf(B.binary(Op::Eq, Table, Known.Address),
                 Free(Own, Known.In.Class), std::move(Frees));
      });
  }
  B.emit(std::move(Frees));
}

void FunctionLowering::deleteExpression(const clang::CXXDeleteExpr *E) {
  SaveAndRestore At(Here, E->getExprLoc());
  clang::QualType T = E->getDestroyedType();
  const Expr *Object = B.hold("deleted", value(E->getArgument()));
  const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  const clang::CXXDestructorDecl *Destructor =
      Class && Class->hasDefinition() ? Class->getDestructor() : nullptr;
  B.emitIf(B.cast(Object, Types.boolType()), B.collect([&] {
    if (E->isArrayForm())
      return deleteArray(E, Object);
    if (Destructor && Destructor->isVirtual() && !Class->isEffectivelyFinal())
      return deleteVirtually(E, Object);
    if (Destructor)
      destroy(B.deref(Object), T);
    deallocate(E->getOperatorDelete(), Object,
               B.integer(Types.u64(), APInt(64, type(T)->Size)), T);
  }));
}

} // namespace offloadcc
