// What cannot be lowered keeps its refusal, and gets a thunk that the host
// compiles. A CPU calls that instead.

#include "../AST/HostEffects.h"
#include "../AST/WrittenSpaces.h"
#include "../FunctionLowering/FunctionLowering.h"
#include "offloadcc/IR/Reachable.h"
#include "clang/Basic/Builtins.h"

using namespace llvm;

namespace offloadcc {

/// Whether the host passes it otherwise than the IR does.
static bool isPassedOtherwise(clang::QualType T, clang::ASTContext &Context) {
  clang::QualType List = Context.getBuiltinVaListType();
  const clang::Type *Tag = List->getBaseElementTypeUnsafe();
  if (isPassedInMemory(T))
    return T->getAsCXXRecordDecl()->canPassInRegisters();
  if (T->isPointerOrReferenceType())
    T = T->getPointeeType();
  return Tag->isRecordType() &&
         Context.hasSameType(T->getBaseElementTypeUnsafe(), Tag);
}

bool hasThunk(const Duplicate &D) {
  const clang::FunctionDecl *F = D.Source;
  clang::ASTContext &Context = F->getASTContext();
  unsigned Builtin = F->getBuiltinID();
  auto IsOdd = [&](const clang::ParmVarDecl *P) {
    return isPassedOtherwise(P->getType(), Context) ||
           P->hasAttr<clang::PassObjectSizeAttr>();
  };
  return !D.Overridden && !D.isBound() &&
         !F->hasAttr<clang::ReturnsTwiceAttr>() &&
         (!Builtin || Context.BuiltinInfo.isPredefinedLibFunction(Builtin)) &&
         (F->hasWrittenPrototype() || F->hasInheritedPrototype() || Builtin ||
          F->param_empty()) &&
         (D.In.Class == D.In.Whole || D.In.Class->getNumVBases() == 0) &&
         !isPassedOtherwise(F->getReturnType(), Context) &&
         none_of(F->parameters(), IsOdd);
}

bool ModuleLowering::callsHost() const {
  // The host's version of a function may call other overloads.
  return !IsLibrary && !How.HasOverloads &&
         (How.For == Reading::Both
              ? !Options.CpuContexts.empty()
              : is_contained(Options.CpuContexts, How.Context));
}

bool ModuleLowering::isLeftToHost(Function *F) {
  auto *Queued = find_if(QueuedBodies,
                         [&](const Duplicate &D) { return Functions[D] == F; });
  if (Queued != QueuedBodies.end()) {
    Duplicate D = std::move(*Queued);
    QueuedBodies.erase(Queued);
    FunctionLowering(*this, *F, D).lowerFunction();
  }
  return ForHost.contains(F);
}

/// Empty in another context, if the host's has no such thunk.
std::string ModuleLowering::thunkSymbol(const std::string &Key, Thunk Code) {
  Code.Symbol =
      formatv("offloadcc_thunk_{0}_{1}", Host.UnitId, ++Host.LastThunk);
  if (How.For == Reading::Both)
    Host.Thunks.try_emplace(Key, std::move(Code));
  auto Found = Host.Thunks.find(Key);
  return Found == Host.Thunks.end() ? "" : Found->second.Symbol;
}

bool ModuleLowering::initialiseEarly(const clang::VarDecl *Static) {
  if (How.HasOverloads || Options.EmitsCpuSource)
    return false;
  Global *G = global(Static);
  G->Initialiser = thunkSymbol(G->Symbol, {.Static = Static});
  return !G->Initialiser.empty();
}

static std::string keyOf(const Thunk &Code, Location At,
                         clang::ASTNameGenerator &Mangler) {
  std::string Key = Mangler.getName(Code.Callee ? Code.Callee : Code.Around);
  for (clang::QualType T : Code.Variadic)
    Key += ";" + T.getCanonicalType().getAsString();
  if (Code.IsIndirect)
    Key += ";as " + Code.Callee->getType().getCanonicalType().getAsString();
  if (Code.Callee)
    return Key;
  // One use of a macro may write several statements.
  const clang::SourceManager &Sources =
      Code.Around->getASTContext().getSourceManager();
  for (clang::SourceLocation Loc = Code.Part.Code->getBeginLoc();
       Loc.isMacroID(); Loc = Sources.getImmediateMacroCallerLoc(Loc))
    Key += formatv(";{0}:{1}", Sources.getSpellingLineNumber(Loc),
                   Sources.getSpellingColumnNumber(Loc));
  Key += formatv(";{0};{1};{2};{3};{4}", At.str(), Code.Part.Exits.size(),
                 Code.Part.This != nullptr, Code.Part.HasResult, Code.Throws);
  for (const clang::DeclRefExpr *Use : Code.Part.Variables)
    Key += ";" + declarationKey(Use->getDecl());
  return Key;
}

const Expr *ModuleLowering::throwingThunk(Thunk Code) {
  Code.Throws = true;
  clang::SourceLocation Loc = Code.Part.Code->getBeginLoc();
  std::string Symbol = thunkSymbol(keyOf(Code, location(Loc), Mangler), Code);
  if (Symbol.empty())
    return nullptr;
  Global *Known = BySymbol.lookup(Symbol);
  return B.addressOf(
      B.use(Known ? Known : addressOnly("throw_on_host", Loc, Symbol)));
}

/// Says of each parameter what the code does through it.
static void markParameters(Function &F, const Thunk &Code,
                           const HostEffects &Does) {
  SmallVector<std::optional<const clang::ValueDecl *>> Sources;
  if (Code.Callee ? hasThis(Code.Callee) : Code.Part.This != nullptr)
    Sources.push_back(nullptr);
  if (Code.Callee) {
    const clang::FunctionDecl *Defined = Code.Callee;
    Defined->hasBody(Defined);
    if (hasThis(Defined))
      F.Parameters[0]->ReadOnly =
          cast<clang::CXXMethodDecl>(Defined)->isConst();
    if (isPassedInMemory(Defined->getReturnType()))
      Sources.emplace_back();
    append_range(Sources, Defined->parameters());
    if (const auto *Format = Defined->getAttr<clang::FormatAttr>();
        Format && Defined->isVariadic())
      F.Parameters.back()->ReadOnly = Format->getType()->isStr("printf");
  }
  for (const clang::DeclRefExpr *Use : Code.Part.Variables)
    Sources.push_back(Use->getDecl());
  for (auto [P, Source] : zip(F.Parameters, Sources)) {
    if (!Source || !P->Ty->isPointer())
      continue;
    P->Updated = Does.Updated.contains(*Source);
    // The author's `void *` may hide pointers to anything.
    bool Hides = P->Ty->Element->isVoid() && Code.Callee &&
                 libraryName(Code.Callee).empty();
    P->ReadOnly =
        !Hides && (Does.OnlyReads || (P->ReadOnly && !Does.DropsConst));
  }
}

void ModuleLowering::addThunks(ArrayRef<Region> Regions) {
  if (ForHost.empty())
    return;
  DenseSet<const Function *> UseThreadLocals;
  for (Function *F : allFunctions(M)) {
    auto Found = ForHost.find(F);
    if (Found == ForHost.end() || !Found->second.IsCallable)
      continue;
    Thunk &Code = Found->second;
    Code.IsOptional = F->External;
    std::string Symbol = thunkSymbol(keyOf(Code, F->Loc, Mangler), Code);
    if (Symbol.empty())
      continue;
    // The statement initialises its own statics.
    if (How.For == Reading::Both && Code.Around)
      std::erase_if(Host.Thunks, [&](const auto &Each) {
        return Each.second.Static &&
               declares(Code.Part.Code, Each.second.Static);
      });
    HostEffects Does;
    if (Code.IsIndirect)
      Does.Code.Hazard = "an indirect call may lead to " + F->Description +
                         ", which is not known to be thread-safe";
    else
      Does = Code.Callee ? effectsOnHost(Code.Callee)
                         : effectsOnHost(Code.Part.Code, Context);
    F->OnHost = Does.Code;
    F->OnHost.Symbol = Symbol;
    markParameters(*F, Code, Does);
    if (Does.UsesThreadLocal)
      UseThreadLocals.insert(F);
  }
  // Such a block has a thread of its own, and so other variables.
  for (auto [R, Entry] : zip(Regions, M.Roots))
    if (R.Handle && any_of(reachableFunctions(Entry), [&](const Function *F) {
          return UseThreadLocals.contains(F);
        })) {
      B.Loc = Entry->Loc;
      Entry->Body = B.collect([&] {
        B.emitText(Stmt::Refuse,
                   message(Diag::Unsupported,
                           "a thread-local variable in an asynchronous block"));
      });
    }
}

} // namespace offloadcc
