#include "ModuleLowering.h"
#include "FunctionLowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace llvm;

namespace offloadcc {

std::string identifier(const clang::NamedDecl *D, StringRef IfUnnamed) {
  if (D->getIdentifier())
    return D->getName().str();
  if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(D))
    return "construct_" + identifier(Constructor->getParent(), "object");
  return isa<clang::FunctionDecl>(D) ? "operator" : IfUnnamed.str();
}

std::string declarationKey(const clang::NamedDecl *D) {
  clang::ASTContext &Context = D->getASTContext();
  const auto *Variable = dyn_cast<clang::VarDecl>(D);
  bool InFunction = D->getParentFunctionOrMethod() && !D->hasLinkage();
  if (!InFunction)
    return clang::ASTNameGenerator(Context).getName(D);
  std::string Key = identifier(D, "unnamed");
  if (Variable && Variable->isStaticLocal())
    Key += ":" + clang::ASTNameGenerator(Context).getName(D);
  const clang::SourceManager &Sources = Context.getSourceManager();
  // One use of a macro may declare several variables of one name.
  for (clang::SourceLocation Loc = D->getLocation(); Loc.isValid();
       Loc = Sources.getImmediateMacroCallerLoc(Loc)) {
    if (!Sources.isWrittenInScratchSpace(Sources.getSpellingLoc(Loc)))
      Key += formatv(":{0}:{1}", Sources.getSpellingLineNumber(Loc),
                     Sources.getSpellingColumnNumber(Loc));
    if (Loc.isFileID())
      break;
  }
  if (const auto *Parameter = dyn_cast<clang::ParmVarDecl>(D))
    Key += ":" + std::to_string(Parameter->getFunctionScopeIndex());
  return Key;
}

ModuleLowering::ModuleLowering(clang::ASTContext &Context, Module &M,
                               HostInterface &Host,
                               const FrontendOptions &Options,
                               ArrayRef<ParseError> Errors)
    : Context(Context), M(M), Host(Host), Options(Options), B(M),
      Errors(Errors), Mangler(Context) {
  M.Wraps = Context.getLangOpts().isSignedOverflowDefined();
}

Location ModuleLowering::location(clang::SourceLocation Loc) {
  const clang::SourceManager &Sources = Context.getSourceManager();
  clang::PresumedLoc At = Sources.getPresumedLoc(Sources.getFileLoc(Loc));
  // What goes wrong in our library is reported where the user calls it.
  if (At.isInvalid() ||
      StringRef(At.getFilename()).ends_with("offloadcc/device_library.h"))
    return {};
  return {M.save(At.getFilename()), At.getLine(), At.getColumn()};
}

const ParseError *ModuleLowering::errorIn(const clang::FunctionDecl *F) const {
  const clang::SourceManager &Sources = Context.getSourceManager();
  clang::CharSourceRange Range = Sources.getExpansionRange(F->getSourceRange());
  const ParseError *Found = find_if(Errors, [&](const ParseError &E) {
    return Sources.isPointWithin(Sources.getExpansionLoc(E.Loc),
                                 Range.getBegin(), Range.getEnd());
  });
  return Found == Errors.end() ? nullptr : Found;
}

static std::string describe(const clang::FunctionDecl *F) {
  std::string Text;
  raw_string_ostream Out(Text);
  const clang::PrintingPolicy &Policy = F->getASTContext().getPrintingPolicy();
  F->getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  Out << '(';
  interleaveComma(F->parameters(), Out, [&](const clang::ParmVarDecl *P) {
    P->getType().getUnqualifiedType().print(Out, Policy);
  });
  Out << ')';
  StringRef Name = Text;
  Name.consume_front("__offloadcc_");
  return Name.str();
}

Function *ModuleLowering::function(const clang::FunctionDecl *F) {
  if (Function *Known = Functions.lookup(F))
    return Known;
  B.Loc = location(F->getLocation());
  std::string Name = identifier(F, "");
  if (StringRef(Name).starts_with("__offloadcc_"))
    Name.replace(0, strlen("__offloadcc"), "device");
  Function *New = B.function(Name, type(F->getReturnType()));
  New->Description = describe(F);
  if (const auto *Method = dyn_cast<clang::CXXMethodDecl>(F))
    if (Method->isImplicitObjectMemberFunction())
      New->Parameters.push_back(
          B.variable("this", type(Method->getThisType())));
  for (const clang::ParmVarDecl *P : F->parameters())
    New->Parameters.push_back(FunctionLowering::variableFor(*this, P));
  if (F->isVariadic())
    New->Parameters.push_back(
        B.variable("arguments", M.Types.pointer(M.Types.voidType())));
  QueuedBodies.push_back(F);
  return Functions[F] = New;
}

const clang::FunctionDecl *ModuleLowering::libraryFunction(const Twine &Name) {
  return Context.getTranslationUnitDecl()
      ->lookup(&Context.Idents.get(("__offloadcc_" + Name).str()))
      .find_first<clang::FunctionDecl>();
}

void ModuleLowering::lowerQueued() {
  while (!QueuedBodies.empty()) {
    const clang::FunctionDecl *F = QueuedBodies.back();
    QueuedBodies.pop_back();
    FunctionLowering(*this, *Functions[F], F).lowerFunction();
  }
}

void ModuleLowering::addIndirectCallees() {
  struct Visitor : clang::DynamicRecursiveASTVisitor {
    bool VisitCallExpr(clang::CallExpr *Call) override {
      Called.insert(Call->getCallee()->IgnoreParenImpCasts());
      return true;
    }
    bool VisitDeclRefExpr(clang::DeclRefExpr *Ref) override {
      const auto *F = dyn_cast<clang::FunctionDecl>(Ref->getDecl());
      const auto *Method = dyn_cast<clang::CXXMethodDecl>(Ref->getDecl());
      if (F && !Called.contains(Ref) && !Ref->isNonOdrUse() && F->isUsed() &&
          !F->isDependentContext() && (!Method || Method->isStatic()))
        Taken.insert(F->getCanonicalDecl());
      return true;
    }
    DenseSet<const clang::Expr *> Called;
    SetVector<const clang::FunctionDecl *> Taken;
  } V;
  V.ShouldVisitTemplateInstantiations = V.ShouldVisitImplicitCode = true;
  V.TraverseAST(Context);

  const clang::SourceManager &Sources = Context.getSourceManager();
  for (const clang::FunctionDecl *F : V.Taken) {
    // Libraries take the addresses of their own functions by the hundred.
    if (Sources.isInSystemHeader(F->getLocation()) && !F->isExternC() &&
        !Globals.contains(F))
      continue;
    M.Callees.push_back({FunctionLowering::lowerCallee(*this, F),
                         B.cast(B.addressOf(B.use(global(F))), M.Types.u64())});
  }
}

void ModuleLowering::lower(ArrayRef<Region> Regions) {
  for (const Region &R : Regions) {
    B.Loc = location(R.Statement ? R.Statement->Whole->getBeginLoc()
                                 : R.Function->getLocation());
    std::string Name = identifier(R.Function, "");
    std::string Kind = !R.Statement           ? "kernel"
                       : R.Statement->isMap() ? "map"
                                              : "block";
    Function *Entry =
        B.function(R.Statement ? Name + "_" + Kind : Name, M.Types.voidType());
    Entry->Role = Function::Entry;
    Entry->Description = R.Statement ? "the " + Kind + " in '" + Name + "'"
                                     : "kernel '" + Name + "'";
    Entry->Exported = !R.Statement && R.Function->isExternallyVisible() &&
                      R.Function->getReturnType()->isVoidType();
    auto [It, New] = Host.Entries.try_emplace(R.Key);
    if (New)
      It->second.Symbol =
          formatv("offloadcc_{0}_{1}", Host.UnitId, Host.Entries.size());
    Entry->Symbol = It->second.Symbol;
    FunctionLowering(*this, *Entry, R.Function).lowerEntry(R, It->second);
    M.Roots.push_back(Entry);
  }
  lowerQueued();
  if (CallsIndirectly)
    addIndirectCallees();
  lowerQueued();
}

} // namespace offloadcc
