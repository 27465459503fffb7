// What depends on an object's dynamic class, other than calls. Each is a
// function that compares the object's table with those that are known. For the
// classes that only other files know, it makes an indirect call to their
// answer.

#include "../AST/HostEffects.h"
#include "FunctionLowering.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using clang::CXXRecordDecl;

namespace offloadcc {

/// The offset that a `dynamic_cast` gives when it fails.
constexpr int64_t NoOffset = INT32_MIN;

/// The number by which another file is asked for the offset of a virtual base,
/// or for that of a `dynamic_cast`, to this class.
static uint64_t queryId(const CXXRecordDecl *Class, bool IsCast) {
  return xxh3_64bits((IsCast ? "cast" : "base") +
                     (Class ? tableSymbol(Class) : ""));
}

/// The answer is an offset, or a pointer to a `std::type_info`.
static std::string familyOfClass(const CXXRecordDecl *Class,
                                 const Type *Answer) {
  return formatv("class {0} {1} {2}", Answer->isPointer() ? "type" : "offset",
                 tableSymbol(Class), identifier(Class, "class"));
}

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
    const Type *Result, uint64_t Question,
    function_ref<const Expr *(const VirtualTable &)> Answer) {
  if (isStreamClass(Class))
    unsupported(Here, "an I/O stream");
  Variable *Table = B.variable("table", Types.u64());
  Function *F = B.function(Name, Result, {Table});
  F->Body = B.collect([&] {
    for (const VirtualTable &Known : Unit.tables().tablesOf(Class))
      B.emitIf(B.binary(Op::Eq, B.use(Table), Known.Address),
               B.collect([&] { B.emit(Stmt::Return, Answer(Known)); }));
    B.emit(Stmt::Return,
           B.callIndirect(
               familyOfClass(Class, Result),
               {.Class = identifier(Class, "class")}, Result,
               {B.use(Table), B.integer(Types.u64(), APInt(64, Question))}));
  });
  return B.hold(Name, B.call(F, tableOf(Object, Class)));
}

const Expr *FunctionLowering::virtualBaseOffset(const Expr *Object,
                                                const CXXRecordDecl *Class,
                                                const CXXRecordDecl *Base) {
  if (Object->Var || Object->Object || Class->isEffectivelyFinal())
    return B.i64(Stage{Class}.virtualBaseOffset(Base));
  return byDynamicClass(Object, Class, "offset_of_" + identifier(Base, "base"),
                        Types.i64(), queryId(Base, /*IsCast=*/false),
                        [&](const VirtualTable &T) {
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

const Expr *FunctionLowering::castOffset(const Expr *Pointer,
                                         const CXXRecordDecl *From,
                                         const CXXRecordDecl *To) {
  return byDynamicClass(B.deref(Pointer), From, "cast_offset", Types.i64(),
                        queryId(To, /*IsCast=*/true),
                        [&](const VirtualTable &T) {
                          std::optional<int64_t> At = castTarget(T, From, To);
                          return B.i64(At ? *At - T.Offset : NoOffset);
                        });
}

const Expr *FunctionLowering::dynamicCast(const clang::CastExpr *E) {
  const clang::Expr *Sub = E->getSubExpr();
  const CXXRecordDecl *From = classOf(Sub->getType());
  const CXXRecordDecl *To = classOf(E->getType());
  const Type *Element = To ? type(To) : Types.voidType();
  const Expr *None = B.i64(NoOffset);
  auto Convert = [&](const Expr *Pointer) {
    Pointer = B.share("object", Pointer);
    const Expr *Offset = castOffset(Pointer, From, To);
    const Expr *Fails = B.binary(Op::Eq, Offset, None);
    const Expr *Found = B.offsetBytes(Pointer, Offset, Element);
    if (!E->isGLValue())
      return B.select(Fails, B.zero(Found->Ty), Found);
    B.emitIf(Fails, B.collect([&] { throwStandard("std::bad_cast"); }));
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
      0, [&](const VirtualTable &T) {
        return B.addressOf(
            B.use(Unit.typeInfo(Context.getCanonicalTagType(T.In.Class), Ty)));
      }));
}

void ModuleLowering::addAnswers(const VirtualTable &Table,
                                const CXXRecordDecl *Part) {
  const Type *Word = M.Types.u64();
  auto Add = [&](StringRef Name, const Type *Result,
                 function_ref<void(const Expr *Question)> Body) {
    B.Loc = {};
    Function *F = B.function(Name, Result, {B.variable("question", Word)});
    F->Body = B.collect([&] { Body(B.use(F->Parameters[0])); });
    M.Callees.push_back({.Code = F,
                         .Key = Table.Address,
                         .Family = familyOfClass(Part, Result)});
  };
  Add("offset_in_object", M.Types.i64(), [&](const Expr *Question) {
    auto Answer = [&](uint64_t Asked, int64_t At) {
      B.emitIf(
          B.binary(Op::Eq, Question, B.integer(Word, APInt(64, Asked))),
          B.collect([&] { B.emit(Stmt::Return, B.i64(At - Table.Offset)); }));
    };
    SetVector<const CXXRecordDecl *> Targets;
    Targets.insert(nullptr);
    Table.In.walk(Table.In.Class, Table.In.Offset,
                  [&](auto *Base, int64_t, bool) { Targets.insert(Base); });
    for (const CXXRecordDecl *To : Targets) {
      if (To && Part->isVirtuallyDerivedFrom(To))
        Answer(queryId(To, /*IsCast=*/false), Table.In.virtualBaseOffset(To));
      // A cast to a base is resolved at compile time.
      if (To && (To == Part || Part->isDerivedFrom(To)))
        continue;
      if (std::optional<int64_t> At = castTarget(Table, Part, To))
        Answer(queryId(To, /*IsCast=*/true), *At);
    }
    B.emit(Stmt::Return, B.i64(NoOffset));
  });

  // The file need not have declared std::type_info.
  if (!TypeInfoRecord)
    TypeInfoRecord = M.Types.naturalRecord(
        "type_info",
        {{"vtable", Word}, {"__name", M.Types.pointer(type(Context.CharTy))}});
  const Expr *Info = B.addressOf(B.use(
      typeInfo(Context.getCanonicalTagType(Table.In.Class), TypeInfoRecord)));
  Add("type_of_object", Info->Ty,
      [&](const Expr *) { B.emit(Stmt::Return, Info); });
}

} // namespace offloadcc
