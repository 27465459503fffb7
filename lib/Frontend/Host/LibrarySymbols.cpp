#include "Host.h"
#include "offloadcc/IR/Reachable.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offloadcc {

/// No target keeps a larger table in its code, so the host's copy will do.
constexpr uint64_t LargestStoredTable = 64ULL << 10;

/// The LLVM value of each declaration, from Clang's metadata, which this
/// removes.
static DenseMap<const clang::Decl *, GlobalValue *>
takeDeclarations(llvm::Module &Host) {
  DenseMap<const clang::Decl *, GlobalValue *> Values;
  if (NamedMDNode *Notes = Host.getNamedMetadata("clang.global.decl.ptrs")) {
    for (const MDNode *Note : Notes->operands()) {
      auto Address = static_cast<uintptr_t>(
          mdconst::extract<ConstantInt>(Note->getOperand(1))->getZExtValue());
      if (auto *Value =
              mdconst::dyn_extract_or_null<GlobalValue>(Note->getOperand(0)))
        Values[std::bit_cast<const clang::Decl *>(Address)] = Value;
    }
    Notes->eraseFromParent();
  }
  unsigned Kind = Host.getMDKindID("clang.decl.ptr");
  for (llvm::Function &F : Host)
    for (BasicBlock &Part : F)
      for (Instruction &I : Part)
        if (isa<AllocaInst>(I))
          I.setMetadata(Kind, nullptr);
  return Values;
}

static auto globalCollector(SetVector<Global *> &Found) {
  return [&Found](const Expr *E) {
    if (E->Object)
      Found.insert(E->Object);
  };
}

static void addGlobals(const Module &M, SetVector<Global *> &Found) {
  for (const Function *F : allFunctions(M))
    forEachExpr(F->Body, globalCollector(Found));
  for (const IndirectCallee &Callee : M.Callees)
    forEachExpr(Callee.Key, globalCollector(Found));
}

void exposeLibrarySymbols(llvm::Module &Host, HostInterface &Interface,
                          TranslationUnit &Unit) {
  if (!Unit.HostLibrary)
    return;
  DenseMap<const clang::Decl *, GlobalValue *> Values = takeDeclarations(Host);
  StringMap<GlobalValue *> BySymbol;
  for (const auto &[D, Symbol] : Interface.ForLibrary)
    BySymbol[Symbol] = Values.lookup(D);
  auto Definition = [&](StringRef Symbol) -> GlobalValue * {
    GlobalValue *Value = Host.getNamedValue(Symbol);
    Value = Value ? Value : BySymbol.lookup(Symbol);
    return Value && !Value->isDeclarationForLinker() ? Value : nullptr;
  };

  SetVector<Module *> Libraries, Entries;
  Libraries.insert(Unit.HostLibrary.get());
  Entries.insert(Unit.HostIR.get());
  for (const auto &Each : Unit.Contexts)
    if (Each.second.IR) {
      Libraries.insert(Each.second.Library.get());
      Entries.insert(Each.second.IR.get());
    }
  SetVector<Global *> Used;
  for (const Module *Library : Libraries) {
    addGlobals(*Library, Used);
    for (const Function *Root : Library->Roots)
      if (const GlobalValue *Value = Host.getNamedValue(Root->Symbol);
          Value && !Value->isDeclarationForLinker() &&
          !Value->isDiscardableIfUnused())
        Unit.HostSymbols.insert(Root->Symbol);
  }

  std::vector<GlobalValue *> Kept;
  auto AddInitialiser = [&](const Global *G) {
    if (G->Init)
      forEachExpr(G->Init, globalCollector(Used));
  };
  for (size_t I = 0; I < Used.size(); ++I) {
    Global *G = Used[I];
    GlobalValue *Value = Definition(G->Symbol);
    if (Value && (!G->Constant || G->Ty->Size > LargestStoredTable)) {
      G->Init = nullptr;
      G->Constant = false;
    }
    AddInitialiser(G);
    if (Value && Value->hasLinkOnceLinkage())
      Kept.push_back(Value);
    else if (Value && Value->hasLocalLinkage() && Value->getName() != G->Symbol)
      exposeAs(*Value, G->Symbol);
    if (Value)
      Unit.HostSymbols.insert(G->Symbol);
  }
  appendToCompilerUsed(Host, Kept);

  // An address that only refused functions used needs no symbol.
  size_t FirstOfEntries = Used.size();
  for (const Module *M : Entries)
    addGlobals(*M, Used);
  for (size_t I = FirstOfEntries; I < Used.size(); ++I)
    AddInitialiser(Used[I]);
  std::erase_if(Interface.Addresses, [&](const auto &Each) {
    return none_of(Each.second.Users,
                   [&](Global *G) { return Used.contains(G); });
  });
}

void addForLinking(llvm::Module &Host, const ForLinking &Additions) {
  if (!Additions.Bytes.empty())
    embedBufferInModule(Host, {Additions.Bytes, ""}, Additions.Section);
  llvm::Type *Byte = llvm::Type::getInt8Ty(Host.getContext());
  for (const std::string &Symbol : Additions.Markers) {
    auto *Marker = cast<GlobalVariable>(Host.getOrInsertGlobal(Symbol, Byte));
    Marker->setInitializer(llvm::Constant::getNullValue(Byte));
    Marker->setConstant(true);
    Marker->setLinkage(GlobalValue::WeakAnyLinkage);
    Marker->setVisibility(GlobalValue::HiddenVisibility);
  }
  for (const auto &[Old, New] : Additions.Renamed) {
    llvm::Function *Glue = Host.getFunction(Old);
    assert(Glue && "the entries that the host does not call are gone");
    Glue->setName(New);
    // A shared library would be linked with it undefined, if it were public.
    Glue->setVisibility(GlobalValue::HiddenVisibility);
  }
}

} // namespace offloadcc
