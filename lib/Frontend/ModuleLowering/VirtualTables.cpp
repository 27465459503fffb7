#include "VirtualTables.h"
#include "../AST/Visitors.h"
#include "ModuleLowering.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using clang::CharUnits;
using clang::CXXRecordDecl;

namespace offloadcc {

constexpr int64_t ComponentBytes = 8;

Stage Stage::ofBase(const CXXRecordDecl *Base, int64_t At) const {
  return Base->getNumVBases() == 0 ? Stage{Base} : Stage{Base, Whole, At};
}

int64_t Stage::virtualBaseOffset(const CXXRecordDecl *Base) const {
  return Whole->getASTContext()
      .getASTRecordLayout(Whole)
      .getVBaseClassOffset(Base)
      .getQuantity();
}

void Stage::walk(const CXXRecordDecl *Part, int64_t At, Visitor Visit,
                 bool Public) const {
  Visit(Part, At, Public);
  const clang::ASTRecordLayout &Layout =
      Part->getASTContext().getASTRecordLayout(Part);
  for (const clang::CXXBaseSpecifier &Specifier : Part->bases()) {
    const CXXRecordDecl *Base = Specifier.getType()->getAsCXXRecordDecl();
    walk(Base,
         Specifier.isVirtual()
             ? virtualBaseOffset(Base)
             : At + Layout.getBaseClassOffset(Base).getQuantity(),
         Visit, Public && Specifier.getAccessSpecifier() == clang::AS_public);
  }
}

static bool anyConstructor(const CXXRecordDecl *Class,
                           function_ref<bool(const clang::FunctionDecl *)> F) {
  return any_of(Class->decls(), [&](const clang::Decl *D) {
    if (const auto *Template = dyn_cast<clang::FunctionTemplateDecl>(D))
      return isa<clang::CXXConstructorDecl>(Template->getTemplatedDecl()) &&
             any_of(Template->specializations(), F);
    return isa<clang::CXXConstructorDecl>(D) && F(D->getAsFunction());
  });
}

bool isConstructedHere(const CXXRecordDecl *Class) {
  return anyConstructor(Class, [](const clang::FunctionDecl *F) {
    return F->isUsed() && F->hasBody();
  });
}

std::string tableSymbol(const CXXRecordDecl *Class) {
  std::string Name;
  raw_string_ostream Out(Name);
  std::unique_ptr<clang::MangleContext>(
      Class->getASTContext().createMangleContext())
      ->mangleCXXVTable(Class, Out);
  return Name;
}

void forEachDynamicClass(clang::ASTContext &Context, const clang::Stmt *OnlyIn,
                         function_ref<void(CXXRecordDecl *)> Visit) {
  struct Visitor : UsedCodeVisitor {
    bool VisitCXXRecordDecl(CXXRecordDecl *D) override {
      if (D->isThisDeclarationADefinition() && !D->isDependentContext() &&
          !D->isInvalidDecl() && D->isDynamicClass())
        Found.insert(D);
      return true;
    }
    SetVector<CXXRecordDecl *> Found;
  } V;
  if (OnlyIn)
    V.TraverseStmt(const_cast<clang::Stmt *>(OnlyIn));
  else
    V.TraverseAST(Context);
  // Another file may construct any of the user's classes that it can name.
  for (CXXRecordDecl *Class : V.Found)
    if (Context.getCurrentKeyFunction(Class) ||
        (Class->isExternallyVisible() && !Class->isAbstract() &&
         !Class->getTemplateInstantiationPattern() &&
         !Context.getSourceManager().isInSystemHeader(Class->getLocation())) ||
        anyConstructor(Class, [](auto *F) { return F->isUsed(); }))
      Visit(Class);
}

VirtualTables::VirtualTables(ModuleLowering &Unit)
    : Unit(Unit), B(Unit.M), Tables(*cast<clang::ItaniumVTableContext>(
                                 Unit.Context.getVTableContext())) {}

void VirtualTables::addClassesIn(const clang::Stmt *Body) {
  if (Searched.insert(Body).second)
    forEachDynamicClass(Unit.Context, Body,
                        [&](CXXRecordDecl *Class) { Classes.insert(Class); });
}

const clang::VTableLayout &VirtualTables::layout(Stage In) {
  if (In.Class == In.Whole)
    return Tables.getVTableLayout(In.Class);
  Construction &Own = Constructions[In];
  if (!Own.Layout) {
    bool IsVirtual = In.Whole->isVirtuallyDerivedFrom(In.Class) &&
                     In.virtualBaseOffset(In.Class) == In.Offset;
    Own.Layout = Tables.createConstructionVTableLayout(
        In.Class, CharUnits::fromQuantity(In.Offset), IsVirtual, In.Whole);
    // The host has tables of its own for this, whose symbols may be private.
    // Any numbers that are no addresses will do for what the device constructs,
    // as long as all files agree on them.
    std::string Name = formatv(
        "{0} {1} {2} {3}", tableSymbol(In.Whole), tableSymbol(In.Class),
        In.Offset, In.Whole->isExternallyVisible() ? "" : Unit.Host.UnitId);
    Own.Address =
        static_cast<int64_t>(1ULL << 60 | xxh3_64bits(Name) >> 20 << 16);
  }
  return *Own.Layout;
}

VirtualTable VirtualTables::table(Stage In, const CXXRecordDecl *Part,
                                  int64_t Offset) {
  const clang::VTableLayout &Layout = layout(In);
  auto Found =
      Layout.getAddressPoints().find({Part, CharUnits::fromQuantity(Offset)});
  // What does not depend on the whole object comes from the class's own table.
  if (Found == Layout.getAddressPoints().end())
    return table({In.Class}, Part, Offset - In.Offset);
  size_t Point = Layout.getVTableOffset(Found->second.VTableIndex) +
                 Found->second.AddressPointIndex;
  const Type *Word = B.Types.u64();
  int64_t Bytes = ComponentBytes * static_cast<int64_t>(Point);
  const Expr *Address = nullptr;
  if (In.Class == In.Whole) {
    Global *Whole = Unit.virtualTable(
        In.Class, ComponentBytes * Layout.vtable_components().size());
    Address = B.binary(Op::Add, B.cast(B.addressOf(B.use(Whole)), Word),
                       B.integer(Word, Bytes));
  } else {
    Address = B.integer(Word, Constructions[In].Address + Bytes);
  }
  return {In, Offset, Address, &Layout, Point};
}

ArrayRef<const CXXRecordDecl *> VirtualTables::classes() {
  addClassesIn(nullptr);
  return Classes.getArrayRef();
}

std::vector<VirtualTable> VirtualTables::tablesIn(const CXXRecordDecl *Class,
                                                  const CXXRecordDecl *Part) {
  std::vector<VirtualTable> Found;
  auto AddParts = [&](Stage In) {
    In.walk(In.Class, In.Offset,
            [&](const CXXRecordDecl *Base, int64_t Offset, bool) {
              if (Base == Part)
                Found.push_back(table(In, Part, Offset));
            });
  };
  Stage Complete{Class};
  AddParts(Complete);
  Complete.walk(Class, 0, [&](const CXXRecordDecl *Base, int64_t At, bool) {
    if (Base != Class && Base->getNumVBases() != 0 && !Class->isAbstract())
      AddParts(Complete.ofBase(Base, At));
  });
  return Found;
}

std::vector<VirtualTable> VirtualTables::tablesOf(const CXXRecordDecl *Part) {
  std::vector<VirtualTable> Found;
  DenseSet<std::pair<const clang::VTableLayout *, size_t>> Seen;
  for (const CXXRecordDecl *Class : classes())
    if (Class == Part || Class->isDerivedFrom(Part))
      for (const VirtualTable &T : tablesIn(Class, Part))
        if (Seen.insert({T.Layout, T.Point}).second)
          Found.push_back(T);
  return Found;
}

int64_t VirtualTables::slotOffset(const clang::CXXMethodDecl *Method) {
  Method = Method->getCanonicalDecl();
  const auto *Destructor = dyn_cast<clang::CXXDestructorDecl>(Method);
  return ComponentBytes *
         static_cast<int64_t>(Tables.getMethodVTableIndex(
             Destructor ? clang::GlobalDecl(Destructor, clang::Dtor_Complete)
                        : clang::GlobalDecl(Method)));
}

std::optional<Overrider>
VirtualTables::overrider(const VirtualTable &Table,
                         const clang::CXXMethodDecl *Method) {
  ArrayRef<clang::VTableComponent> Components =
      Table.Layout->vtable_components();
  size_t Index = Table.Point + slotOffset(Method) / ComponentBytes;
  if (!Components[Index].isUsedFunctionPointerKind())
    return std::nullopt;
  Overrider Found{Components[Index].getFunctionDecl(), 0};
  if (Found.Method->isPureVirtual())
    return std::nullopt;
  for (const auto &[At, Thunk] : Table.Layout->vtable_thunks()) {
    if (At != Index)
      continue;
    Found.Adjustment = Thunk.This.NonVirtual;
    int64_t Slot = Thunk.This.Virtual.Itanium.VCallOffsetOffset;
    if (Slot == 0)
      break;
    // The rest of the way stands in the table of the virtual base.
    for (const auto &[Base, Point] : Table.Layout->getAddressPoints())
      if (Base.getBaseOffset().getQuantity() ==
          Table.Offset + Thunk.This.NonVirtual) {
        Found.Adjustment +=
            Components[Table.Layout->getVTableOffset(Point.VTableIndex) +
                       Point.AddressPointIndex + Slot / ComponentBytes]
                .getVCallOffset()
                .getQuantity();
        break;
      }
  }
  return Found;
}

} // namespace offloadcc
