// What depends on an object's dynamic class, other than calls. Each is a
// function that compares the object's table with those that are known.

#include "FunctionLowering.h"
#include "llvm/ADT/SmallSet.h"

using namespace llvm;
using clang::CXXRecordDecl;

namespace offloadcc {

const Expr *FunctionLowering::tableOf(const Expr *Object,
                                      const CXXRecordDecl *Class) {
  const clang::ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
  if (Layout.hasOwnVFPtr())
    return B.field(Object, 0);
  if (Layout.isPrimaryBaseVirtual())
    return subobject(Object, {}, Types.u64());
  return tableOf(directBase(Object, Class, Layout.getPrimaryBase()),
                 Layout.getPrimaryBase());
}

const Expr *FunctionLowering::byDynamicClass(
    const Expr *Object, const CXXRecordDecl *Class, const Twine &Name,
    const Type *Result,
    function_ref<const Expr *(const VirtualTable &)> Answer) {
  Variable *Table = B.variable("table", Types.u64());
  Function *F = B.function(Name, Result, {Table});
  F->Body = B.collect([&] {
    for (const VirtualTable &Known : Unit.tables().tablesOf(Class))
      B.emitIf(B.binary(Op::Eq, B.use(Table), Known.Address),
               B.collect([&] { B.emit(Stmt::Return, Answer(Known)); }));
    fail("the class of this '" + Class->getName() +
         "' is not known on the device");
    B.emit(Stmt::Return, B.zero(Result));
  });
  return B.hold(Name, B.call(F, tableOf(Object, Class)));
}

const Expr *FunctionLowering::virtualBaseOffset(const Expr *Object,
                                                const CXXRecordDecl *Class,
                                                const CXXRecordDecl *Base) {
  if (Object->Var || Object->Object || Class->isEffectivelyFinal())
    return B.i64(Stage{Class}.virtualBaseOffset(Base));
  return byDynamicClass(Object, Class, "offset_of_" + identifier(Base, "base"),
                        Types.i64(), [&](const VirtualTable &T) {
                          return B.i64(T.In.virtualBaseOffset(Base) - T.Offset);
                        });
}

/// Where in the whole object `dynamic_cast` finds a `To`. Null is `void`.
static std::optional<int64_t> castTarget(const VirtualTable &T,
                                         const CXXRecordDecl *From,
                                         const CXXRecordDecl *To) {
  if (!To)
    return T.In.Offset;
  auto LeadsToSource = [&](const CXXRecordDecl *Part, int64_t At) {
    bool Found = false;
    T.In.walk(Part, At, [&](auto *Base, int64_t Offset, bool Public) {
      Found |= Base == From && Offset == T.Offset && Public;
    });
    return Found;
  };
  SmallSet<int64_t, 2> All, Above;
  bool AnyPublic = false;
  T.In.walk(T.In.Class, T.In.Offset,
            [&](auto *Base, int64_t Offset, bool Public) {
              if (Base != To)
                return;
              All.insert(Offset);
              AnyPublic |= Public;
              if (LeadsToSource(Base, Offset))
                Above.insert(Offset);
            });
  if (Above.size() == 1)
    return *Above.begin();
  if (All.size() == 1 && AnyPublic && LeadsToSource(T.In.Class, T.In.Offset))
    return *All.begin();
  return std::nullopt;
}

const Expr *FunctionLowering::dynamicCast(const clang::CastExpr *E) {
  const clang::Expr *Sub = E->getSubExpr();
  const CXXRecordDecl *From = classOf(Sub->getType());
  const CXXRecordDecl *To = classOf(E->getType());
  const Type *Element = To ? type(To) : Types.voidType();
  const Expr *None = B.i64(INT32_MIN);
  auto Convert = [&](const Expr *Pointer) {
    Pointer = B.share("object", Pointer);
    const Expr *Offset =
        byDynamicClass(B.deref(Pointer), From, "cast_offset", Types.i64(),
                       [&](const VirtualTable &T) {
                         std::optional<int64_t> At = castTarget(T, From, To);
                         return At ? B.i64(*At - T.Offset) : None;
                       });
    const Expr *Fails = B.binary(Op::Eq, Offset, None);
    const Expr *Found = B.offsetBytes(Pointer, Offset, Element);
    if (!E->isGLValue())
      return B.select(Fails, B.zero(Found->Ty), Found);
    B.emitIf(Fails, B.collect([&] { fail("std::bad_cast is thrown"); }));
    return Found;
  };
  return E->isGLValue() ? Convert(address(Sub))
                        : unlessNull(value(Sub), Convert);
}

const Expr *FunctionLowering::typeInfo(const clang::CXXTypeidExpr *E) {
  const Type *Ty = type(E);
  if (!E->isPotentiallyEvaluated())
    return B.use(Unit.typeInfo(E->isTypeOperand()
                                   ? E->getTypeOperand(Context)
                                   : E->getExprOperand()->getType(),
                               Ty));
  const clang::Expr *Operand = E->getExprOperand();
  return B.deref(byDynamicClass(
      place(Operand), classOf(Operand->getType()), "type_of", Types.pointer(Ty),
      [&](const VirtualTable &T) {
        return B.addressOf(
            B.use(Unit.typeInfo(Context.getCanonicalTagType(T.In.Class), Ty)));
      }));
}

} // namespace offloadcc
