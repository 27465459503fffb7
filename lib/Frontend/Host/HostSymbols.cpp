#include "../AST/LibraryNames.h"
#include "../AST/Visitors.h"
#include "../ModuleLowering/VirtualTables.h"
#include "Host.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace clang;

namespace offloadcc {

static void nameSharedDeclarations(ASTContext &Context,
                                   const HostInterface &Host) {
  if (Host.Symbols.empty())
    return;
  auto MayBeShared = [&](const DeclaratorDecl *D) {
    const auto *V = dyn_cast<VarDecl>(D);
    return (V ? V->hasGlobalStorage() : isa<FunctionDecl>(D)) &&
           !D->isTemplated() && Host.SymbolNames.contains(identifier(D));
  };
  std::vector<std::pair<DeclaratorDecl *, StringRef>> Shared;
  for (DeclaratorDecl *D : findDecls<DeclaratorDecl>(
           Context.getTranslationUnitDecl(), MayBeShared)) {
    auto Found = Host.Symbols.find(
        declarationKey(cast<NamedDecl>(D->getCanonicalDecl())));
    if (Found != Host.Symbols.end())
      Shared.emplace_back(D, Found->second);
  }
  // A label changes a declaration's key, so none is added before all are found.
  for (auto [D, Symbol] : Shared) {
    if (const auto *Variable = dyn_cast<VarDecl>(D))
      checkType(Variable, Host.DeducedTypes);
    if (!D->isExternallyVisible())
      D->addAttr(AsmLabelAttr::CreateImplicit(Context, Symbol));
    D->addAttr(UsedAttr::CreateImplicit(Context));
  }
}

void requestSharedSymbols(ASTContext &Context, ASTConsumer &Host,
                          const HostInterface &Interface) {
  nameSharedDeclarations(Context, Interface);
  if (Interface.Addresses.empty() || !Context.getLangOpts().CPlusPlus)
    return;
  // The host may call through an object that only device code constructs.
  forEachDynamicClass(Context, nullptr, [&](CXXRecordDecl *Class) {
    if (!isConstructedHere(Class) || Context.getCurrentKeyFunction(Class) ||
        llvm::is_contained({TSK_ExplicitInstantiationDeclaration,
                            TSK_ExplicitInstantiationDefinition},
                           Class->getTemplateSpecializationKind()))
      return;
    // The table of a system's class may need a library that is not linked.
    auto Wanted = Interface.Addresses.find(tableSymbol(Class));
    if (Wanted != Interface.Addresses.end() &&
        (Wanted->second.OfEntries || !isOfSystem(Class)))
      Host.HandleVTable(Class);
  });
}

static void expose(llvm::GlobalValue &Value) {
  Value.setLinkage(llvm::GlobalValue::ExternalLinkage);
  Value.setVisibility(llvm::GlobalValue::HiddenVisibility);
  Value.setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
}

void exposeAs(llvm::GlobalValue &Value, StringRef Symbol) {
  Value.setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
  // It is weak since a file with no public names can be linked twice.
  llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, Symbol, &Value)
      ->setVisibility(llvm::GlobalValue::HiddenVisibility);
}

/// Gives the symbol that device code is to use, if that is not the host's.
static llvm::GlobalValue *ownSymbol(llvm::Module &Host, StringRef Symbol,
                                    const HostInterface::OnDemand &Wanted) {
  llvm::GlobalValue *Value = Host.getNamedValue(Symbol);
  if (Value && !Value->isDeclarationForLinker())
    llvm::appendToCompilerUsed(Host, Value);
  if (Value ? !Value->hasLocalLinkage() : Wanted.Elsewhere)
    return nullptr;
  if (!Value) {
    // Only its address matters. That of a member function must be even.
    auto *Bytes = llvm::ArrayType::get(llvm::Type::getInt8Ty(Host.getContext()),
                                       Wanted.Size);
    auto *Room =
        cast<llvm::GlobalVariable>(Host.getOrInsertGlobal(Wanted.Own, Bytes));
    Room->setInitializer(llvm::Constant::getNullValue(Bytes));
    Room->setAlignment(llvm::Align(8));
    Room->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    Room->setVisibility(llvm::GlobalValue::HiddenVisibility);
    return Room;
  }
  if (Value->getName() == Wanted.Own)
    expose(*Value);
  else
    exposeAs(*Value, Wanted.Own);
  return Value;
}

void exposeSharedSymbols(llvm::Module &Host, const HostInterface &Interface,
                         llvm::StringSet<> &Defined) {
  for (const auto &[Symbol, Wanted] : Interface.Addresses)
    if (ownSymbol(Host, Symbol, Wanted)) {
      Defined.insert(Wanted.Own);
      for (Global *G : Wanted.Users) {
        G->Symbol = Wanted.Own;
        G->Hidden = true;
      }
    }
  for (const auto &Each : Interface.Symbols) {
    llvm::GlobalValue *Value = Host.getNamedValue(Each.second);
    if (!Value || Value->isDeclarationForLinker())
      continue;
    Defined.insert(Each.second);
    if (Value->hasLocalLinkage())
      expose(*Value);
  }
}

} // namespace offloadcc
