#include "Regions.h"
#include "Dialects.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace offloadcc {
namespace {

constexpr llvm::StringLiteral BeginBlock = "__offloadcc_begin_block";
constexpr llvm::StringLiteral BeginMap = "__offloadcc_begin_map";

bool isUsed(ASTContext &Context, StringRef Marker) {
  return llvm::any_of(
      Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Marker)),
      [](const NamedDecl *D) { return D->isReferenced(); });
}

void forEachChild(const clang::Stmt *S,
                  llvm::function_ref<void(const clang::Stmt *)> F) {
  if (const auto *Captured = dyn_cast<CapturedStmt>(S)) {
    F(Captured->getCapturedStmt());
    return;
  }
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  for (const clang::Stmt *Child : S->children())
    if (Child && !(Lambda && Child == Lambda->getBody()))
      F(Child);
}

/// Walks one function: collects its outermost regions and checks its jumps.
class FunctionScan {
public:
  explicit FunctionScan(ASTContext &Context) : Context(Context) {}

  std::vector<Marked> run(const FunctionDecl *F) {
    visit(F->getBody(), {});
    for (auto [Goto, From] : Gotos)
      if (const clang::Stmt *To = Labels.lookup(Goto->getLabel()); To != From)
        refuse(Goto, From ? From : To);
    return Outermost;
  }

private:
  /// The region that a statement lies in, and those that its jumps land in.
  struct Place {
    const clang::Stmt *Inside = nullptr, *Break = nullptr, *Continue = nullptr,
                      *Switch = nullptr;
  };

  void refuse(const clang::Stmt *Jump, const clang::Stmt *Region) {
    std::optional<Marked> M = Marked::match(Region);
    report(Context.getDiagnostics(), Jump->getBeginLoc(), Diag::JumpAcrossEdge,
           M && M->isMap() ? "map" : "block");
  }

  void visit(const clang::Stmt *S, Place At) {
    if (std::optional<Marked> M = Marked::match(S)) {
      if (!At.Inside)
        Outermost.push_back(*M);
      At.Inside = S;
      if (M->isMap())
        At.Continue = S;
      visit(M->Body, At);
      return;
    }
    if ((isa<ReturnStmt, IndirectGotoStmt>(S) && At.Inside) ||
        (isa<BreakStmt>(S) && At.Break != At.Inside) ||
        (isa<ContinueStmt>(S) && At.Continue != At.Inside) ||
        (isa<SwitchCase>(S) && At.Switch != At.Inside))
      refuse(S, At.Inside);
    else if (const auto *Goto = dyn_cast<GotoStmt>(S))
      Gotos.emplace_back(Goto, At.Inside);
    else if (const auto *Label = dyn_cast<LabelStmt>(S))
      Labels[Label->getDecl()] = At.Inside;
    else if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S))
      At.Break = At.Continue = At.Inside;
    else if (isa<SwitchStmt>(S))
      At.Break = At.Switch = At.Inside;
    forEachChild(S, [&](const clang::Stmt *Child) { visit(Child, At); });
  }

  ASTContext &Context;
  std::vector<Marked> Outermost;
  std::vector<std::pair<const GotoStmt *, const clang::Stmt *>> Gotos;
  llvm::DenseMap<const LabelDecl *, const clang::Stmt *> Labels;
};

void forEachKernel(DeclContext *Scope,
                   llvm::function_ref<void(FunctionDecl *)> F) {
  for (Decl *D : Scope->decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(D))
      forEachKernel(cast<DeclContext>(D), F);
    else if (auto *Function = dyn_cast<FunctionDecl>(D))
      if (Function->doesThisDeclarationHaveABody() && isKernel(Function))
        F(Function);
  }
}

} // namespace

std::optional<Marked> Marked::match(const clang::Stmt *S) {
  auto *Whole = dyn_cast<CompoundStmt>(const_cast<clang::Stmt *>(S));
  if (!Whole || Whole->size() < 3 || !isa<clang::Expr>(Whole->body_front()))
    return std::nullopt;
  const auto *Call = dyn_cast<CallExpr>(
      cast<clang::Expr>(Whole->body_front())->IgnoreImplicit());
  const FunctionDecl *Marker = Call ? Call->getDirectCallee() : nullptr;
  if (!Marker || !Marker->getIdentifier())
    return std::nullopt;
  clang::Stmt **Parts = Whole->body_begin();
  if (Marker->getName() == BeginBlock && isa<CompoundStmt>(Parts[1]))
    return Marked{Whole, Parts[2], cast<CompoundStmt>(Parts[1])};
  const auto *Loop = dyn_cast<WhileStmt>(Parts[1]);
  const auto *Body = Loop ? dyn_cast<CompoundStmt>(Loop->getBody()) : nullptr;
  if (Marker->getName() != BeginMap || !Body || Body->size() != 2 ||
      !isa<DeclStmt>(Body->body_front()))
    return std::nullopt;
  return Marked{
      Whole, Body->body_back(), nullptr, Call->getArg(0),
      cast<VarDecl>(cast<DeclStmt>(Body->body_front())->getSingleDecl())};
}

bool isAnnotated(const Decl *D, StringRef Annotation) {
  return llvm::any_of(D->getMostRecentDecl()->specific_attrs<AnnotateAttr>(),
                      [&](const AnnotateAttr *Attr) {
                        return Attr->getAnnotation() == Annotation;
                      });
}

bool isKernel(const FunctionDecl *F) {
  return isAnnotated(F, "offloadcc.kernel");
}

void forEachNode(const clang::Stmt *S,
                 llvm::function_ref<void(const clang::Stmt *)> F) {
  F(S);
  forEachChild(S, [&](const clang::Stmt *Child) { forEachNode(Child, F); });
}

void forEachFunction(ASTContext &Context,
                     llvm::function_ref<void(FunctionDecl *)> F) {
  struct Visitor : DynamicRecursiveASTVisitor {
    bool VisitFunctionDecl(FunctionDecl *D) override {
      if (D->doesThisDeclarationHaveABody() && D->getBody())
        Found.insert(D);
      return true;
    }
    llvm::SetVector<FunctionDecl *> Found;
  } V;
  V.ShouldVisitTemplateInstantiations = V.ShouldVisitImplicitCode = true;
  V.TraverseAST(Context);
  llvm::for_each(V.Found, F);
}

std::vector<Region> findRegions(ASTContext &Context) {
  std::vector<Region> Regions;
  forEachKernel(Context.getTranslationUnitDecl(), [&](FunctionDecl *F) {
    Regions.push_back({F, std::nullopt, F->getNameAsString()});
  });
  if (!isUsed(Context, BeginBlock) && !isUsed(Context, BeginMap))
    return Regions;

  ASTNameGenerator Mangler(Context);
  llvm::StringMap<unsigned> Earlier;
  forEachFunction(Context, [&](FunctionDecl *F) {
    if (F->isDependentContext())
      return;
    std::vector<Marked> Found = FunctionScan(Context).run(F);
    if (Found.empty() || isKernel(F))
      return;
    for (const Marked &M : Found) {
      // Another context may have more regions before this one, or fewer.
      std::string Key =
          Mangler.getName(F) + ":" +
          std::to_string(Context.getSourceManager().getExpansionLineNumber(
              M.Whole->getBeginLoc()));
      Regions.push_back({F, M, Key + ":" + std::to_string(Earlier[Key]++)});
    }
  });
  return Regions;
}

} // namespace offloadcc
