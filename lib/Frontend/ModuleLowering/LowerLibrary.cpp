// Most files are ordinary host code that no device will ever run. So lowering
// gives up on a function at the first thing that it cannot express.

#include "../AST/Visitors.h"
#include "../AST/WrittenSpaces.h"
#include "../FunctionLowering/FunctionLowering.h"
#include "offloadcc/IR/Reachable.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;

namespace offloadcc {

/// Whether F is an instance of a template that only this file has the body of.
static bool isOwnInstance(const clang::FunctionDecl *F) {
  return F->isUsed() && F->isTemplateInstantiation() && !F->isInlined() &&
         F->getASTContext().getSourceManager().isInMainFile(
             F->getBody()->getBeginLoc());
}

/// Whether other files count on this one to define F.
static bool isPublic(const clang::FunctionDecl *F) {
  return hasOwnBody(F) && !F->isMain() && !F->isConsteval() &&
         !F->isMultiVersion() && F->isExternallyVisible() &&
         (!clang::isDiscardableGVALinkage(
              F->getASTContext().GetGVALinkageForFunction(F)) ||
          isOwnInstance(F));
}

/// The functions that lie in no other's body, and are no templates.
static SetVector<clang::FunctionDecl *>
outerFunctions(clang::ASTContext &Context) {
  struct Visitor : UsedCodeVisitor {
    bool TraverseStmt(clang::Stmt *) override { return true; }
  };
  return findDecls<clang::FunctionDecl, Visitor>(
      Context.getTranslationUnitDecl(),
      [](auto *F) { return !F->isDependentContext(); });
}

/// Emits a call that hands the parameters of `F` on, and returns its result.
static void emitForwarding(Builder &B, const Function &F, Function *To) {
  SmallVector<const Expr *> Arguments;
  for (auto [Given, Taken] : zip(F.Parameters, To->Parameters))
    Arguments.push_back(B.cast(B.use(Given), Taken->Ty));
  const Expr *Call = B.call(To, Arguments);
  if (F.Result->isVoid()) {
    B.evaluate(Call);
    B.emit(Stmt::Return);
  } else {
    B.emit(Stmt::Return, B.cast(Call, F.Result));
  }
}

void ModuleLowering::exportAliases(ArrayRef<clang::FunctionDecl *> Candidates) {
  StringMap<const clang::FunctionDecl *> Bodies;
  for (const clang::FunctionDecl *Alias : Candidates) {
    const auto *Attr = Alias->getAttr<clang::AliasAttr>();
    if (!Attr || Alias->isCXXClassMember() || !Alias->isExternallyVisible())
      continue;
    // Few files have an alias, so the others mangle nothing.
    if (Bodies.empty())
      for (const clang::FunctionDecl *F : Candidates)
        if (hasOwnBody(F) && !F->isCXXClassMember())
          Bodies[Mangler.getName(F)] = F;
    const clang::FunctionDecl *Named = Bodies.lookup(Attr->getAliasee());
    if (!Named || !Context.hasSameFunctionTypeIgnoringExceptionSpec(
                      Alias->getType(), Named->getType()))
      continue;
    Function *Body = function({.Source = Named, .Weak = Named->isWeak()});
    Function *F = M.Roots.emplace_back(declare({.Source = Alias}, ""));
    F->Symbol = linkName({.Source = Alias});
    F->Exported = !Alias->isWeak();
    F->Body = B.collect([&] { emitForwarding(B, *F, Body); });
  }
}

void ModuleLowering::exportFunction(const clang::FunctionDecl *F) {
  std::vector<Stage> Stages = {{}};
  if (isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(F)) {
    const auto *Class = cast<clang::CXXMethodDecl>(F)->getParent();
    Stages = {{Class}};
    if (Class->getNumVBases() != 0)
      for (const VirtualTable &Table : tables().tablesOf(Class))
        if (Table.In.Class == Class && !is_contained(Stages, Table.In))
          Stages.push_back(Table.In);
  }
  for (const Stage &In : Stages) {
    Duplicate D{.Source = F, .In = In, .Weak = F->isWeak()};
    Function *Root = M.Roots.emplace_back(function(D));
    Root->Symbol = linkName(D);
    Root->Exported = !D.Weak;
  }
}

void ModuleLowering::forEachOwnTable(
    function_ref<void(const VirtualTable &, const clang::CXXRecordDecl *)>
        Visit) {
  if (!M.Cxx)
    return;
  for (const clang::CXXRecordDecl *Class : tables().classes()) {
    const clang::CXXMethodDecl *Key = Context.getCurrentKeyFunction(Class);
    if (Class->isInStdNamespace() ||
        !(isConstructedHere(Class) || (Key && Key->hasBody())))
      continue;
    SetVector<const clang::CXXRecordDecl *> Parts;
    Stage{Class}.walk(Class, 0, [&](auto *Part, int64_t, bool) {
      if (Part->isDynamicClass())
        Parts.insert(Part);
    });
    for (const clang::CXXRecordDecl *Part : Parts)
      for (const VirtualTable &Table : tables().tablesIn(Class, Part))
        Visit(Table, Part);
  }
}

void ModuleLowering::lowerLibraryBodies() {
  DenseMap<const Function *, Duplicate> Waiting;
  DenseSet<const Function *> Refused;
  auto Lower = [&](auto &Self, Function *F) -> void {
    for (Duplicate &D : std::exchange(QueuedBodies, {}))
      Waiting[Functions[D]] = D;
    auto Found = Waiting.find(F);
    if (Found == Waiting.end())
      return;
    Duplicate D = std::move(Found->second);
    Waiting.erase(Found);
    FunctionLowering(*this, *F, D).lowerFunction();
    if (!F->Body.empty() && F->Body.front().K == Stmt::Refuse) {
      F->Body.resize(1);
      Refused.insert(F);
      return;
    }
    Function *Cause = nullptr;
    Location At;
    forEachCall(F->Body, [&](Function *Callee, Location Loc) {
      if (Cause)
        return;
      Self(Self, Callee);
      if (Refused.contains(Callee))
        std::tie(Cause, At) = std::pair(Callee, Loc);
    });
    if (!Cause)
      return;
    // F is refused too. Only the call stays, for the notes of the error.
    SmallVector<const Expr *> Arguments;
    for (const Variable *P : Cause->Parameters)
      Arguments.push_back(B.zero(P->Ty));
    B.Loc = At;
    F->Body = B.collect([&] { B.evaluate(B.call(Cause, Arguments)); });
    Refused.insert(F);
  };
  // An alias has its body already, but what it names has not.
  for (Function *F : reachableFunctions(M.Roots))
    Lower(Lower, F);
  for (size_t I = 0; I < M.Callees.size(); ++I)
    Lower(Lower, M.Callees[I].Code);
  // Refused callees from system headers are dropped without a warning.
  erase_if(M.Callees, [&](const IndirectCallee &Callee) {
    return Callee.Code->InLibrary && Refused.contains(Callee.Code);
  });
}

void ModuleLowering::lowerLibrary() {
  IsLibrary = true;
  SetVector<clang::FunctionDecl *> Candidates = outerFunctions(Context);
  for (const clang::FunctionDecl *F : make_filter_range(Candidates, isPublic))
    exportFunction(F);
  exportAliases(Candidates.getArrayRef());
  Taken = takenFunctions(Context);
  for (const clang::FunctionDecl *F : *Taken)
    if (!F->isConsteval())
      addPointerCallee(F, "");
  forEachOwnTable([&](const VirtualTable &Table, auto *Part) {
    for (const clang::CXXMethodDecl *Method : Part->methods())
      if (clang::VTableContextBase::hasVtableSlot(Method))
        addOverrider(Table, Method, Mangler.getName(Method), "",
                     /*BySlot=*/false);
  });
  lowerLibraryBodies();
  // These come last, so that `typeid` has made its objects with their own type.
  forEachOwnTable(
      [&](const VirtualTable &Table, auto *Part) { addAnswers(Table, Part); });
}

std::shared_ptr<Module> ModuleLowering::library() const {
  if (!Options.PrepareLinking)
    return nullptr;
  clang::DiagnosticsEngine &Engine = Context.getDiagnostics();
  bool WasQuiet = Engine.getSuppressAllDiagnostics();
  Engine.setSuppressAllDiagnostics(true);
  auto Library = std::make_shared<Module>();
  // A fault of ours must not cost the user a host object that needs none of it.
  CrashRecoveryContext::Enable();
  if (!CrashRecoveryContext().RunSafely([&] {
        ModuleLowering(Context, *Library, Host, Options, How, Errors)
            .lowerLibrary();
      })) {
    Library->Roots.clear();
    Library->Callees.clear();
    Host.LostLibrary = true;
  }
  CrashRecoveryContext::Disable();
  Engine.setSuppressAllDiagnostics(WasQuiet);
  return Library;
}

} // namespace offloadcc
