#include "Regions.h"
#include "../Dialects/Dialects.h"
#include "Constructs.h"
#include "Visitors.h"
#include "WrittenSpaces.h"

using namespace clang;

namespace offloadcc {
namespace {

constexpr llvm::StringLiteral BeginBlock = "__offloadcc_begin_block";
constexpr llvm::StringLiteral BeginMap = "__offloadcc_begin_map";
constexpr llvm::StringLiteral BeginOffer = "__offloadcc_offer";

constexpr llvm::StringLiteral Started = "__offloadcc_started";
constexpr llvm::StringLiteral Suspended = "__offloadcc_suspended";

const CallExpr *asCall(const clang::Stmt *S) {
  const auto *E = dyn_cast<clang::Expr>(S);
  return E ? dyn_cast<CallExpr>(E->IgnoreImplicit()) : nullptr;
}

/// The name of the function that a statement calls, if that is all it does.
StringRef markerOf(const clang::Stmt *S) {
  const FunctionDecl *F = asCall(S) ? asCall(S)->getDirectCallee() : nullptr;
  return F && F->getIdentifier() ? F->getName() : "";
}

bool isUsed(ASTContext &Context, StringRef Marker) {
  return llvm::any_of(
      Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Marker)),
      [](const NamedDecl *D) { return D->isReferenced(); });
}

void forEachChild(const clang::Stmt *Parent,
                  llvm::function_ref<void(clang::Stmt *&)> F) {
  auto *S = const_cast<clang::Stmt *>(Parent);
  // Its statement is stored after its captures.
  if (auto *Captured = dyn_cast<CapturedStmt>(S)) {
    auto **Slot =
        reinterpret_cast<clang::Stmt **>(Captured->capture_init_end());
    assert(*Slot == Captured->getCapturedStmt() && "Clang's layout is known");
    return F(*Slot);
  }
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  for (clang::Stmt *&Child : S->children())
    if (Child && !(Lambda && Child == Lambda->getBody()))
      F(Child);
}

/// Walks one function: collects its outermost regions and checks its jumps.
class FunctionScan {
public:
  FunctionScan(FunctionDecl *F, std::vector<LeftConstruct> *Left)
      : Context(F->getASTContext()), F(F), Left(Left) {}

  std::vector<Region> run() {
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
    /// It lies in an OpenMP construct that stays on the host.
    bool IsInTeam = false;
  };

  /// Returns whether it becomes a region.
  bool take(const OMPExecutableDirective *D, clang::Stmt **Slot, Place At) {
    if (!standsAlone(D)) {
      if (!At.IsInTeam && isa<OMPLoopDirective>(D))
        Left->push_back({D, F, "its team is that of the function's caller"});
      return false;
    }
    ConstructFacts Facts = factsOf(D, Context);
    if (At.IsInTeam)
      Facts = {.Obstacle = "it lies in a construct that does"};
    else if (anyNode(D, [](const clang::Stmt *S) {
               return Marked::match(S).has_value();
             }))
      Facts = {.Obstacle = "it holds a block or a map"};
    if (!Facts.Obstacle.empty()) {
      Left->push_back({D, F, Facts.Obstacle, Facts.At});
      return false;
    }
    Outermost.push_back(
        {.Function = F,
         .Statement = Marked{.Whole = *Slot, .Body = D, .Offer = nameOf(D)},
         .Slot = Slot,
         .Asked = D->getBeginLoc()});
    return true;
  }

  void visitChild(clang::Stmt *&S, Place At, bool Used) {
    if (std::optional<Marked> M = Marked::matchOffer(S); M && !At.Inside) {
      Outermost.push_back({.Function = F,
                           .Statement = M,
                           .Slot = &S,
                           .Asked = S->getBeginLoc()});
      forEachChild(S, [&](clang::Stmt *&Part) {
        if (Part != M->Body)
          visitChild(Part, At, false);
      });
      At.Inside = S;
      return visit(M->Body, At);
    }
    if (const auto *D = dyn_cast<OMPExecutableDirective>(S);
        D && Left && !At.Inside && !isKernel(F) && !isDataDirective(D)) {
      if (take(D, &S, At))
        return;
      At.IsInTeam = true;
    }
    visit(S, At, Used);
  }

  void refuse(const clang::Stmt *Jump, const clang::Stmt *Region) {
    std::optional<Marked> M = Marked::match(Region);
    report(Context.getDiagnostics(), Jump->getBeginLoc(), Diag::JumpAcrossEdge,
           M && M->isMap() ? "map" : "block");
  }

  /// If S is a block that has a handle, the parts that it consists of.
  static CompoundStmt *withHandle(const clang::Stmt *S) {
    const auto *Value = dyn_cast<StmtExpr>(S);
    auto *Parts =
        Value ? const_cast<CompoundStmt *>(Value->getSubStmt()) : nullptr;
    return Parts && Parts->size() == 2 && Marked::match(Parts->body_front()) &&
                   llvm::is_contained({Started, Suspended},
                                      markerOf(Parts->body_back()))
               ? Parts
               : nullptr;
  }

  static bool usesValue(const clang::Stmt *Parent, const clang::Stmt *Child,
                        bool Used) {
    if (const auto *E = dyn_cast<clang::Expr>(Parent))
      return E->IgnoreParens() != E || isa<FullExpr, StmtExpr>(E)
                 ? Used
                 : !isa<CastExpr>(E) || !E->getType()->isVoidType();
    if (const auto *Compound = dyn_cast<CompoundStmt>(Parent))
      return Used && Child == Compound->body_back();
    return isa<DeclStmt, ReturnStmt>(Parent);
  }

  void visit(const clang::Stmt *S, Place At, bool Used = false) {
    if (CompoundStmt *Parts = withHandle(S); Parts && !At.Inside) {
      visit(Parts->body_front(), At);
      Region &R = Outermost.back();
      R.Handle = Used ? Parts->body_begin() + 1 : nullptr;
      R.Suspended = markerOf(Parts->body_back()) == Suspended;
      if (!Used)
        R.UnusedHandle = Parts->body_begin() + 1;
      if (R.Suspended && !Used)
        report(Context.getDiagnostics(), S->getBeginLoc(), Diag::NeverStarted);
      return;
    }
    if (std::optional<Marked> M = Marked::match(S)) {
      if (!At.Inside)
        Outermost.push_back({F, *M});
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
    forEachChild(S, [&](clang::Stmt *&Child) {
      visitChild(Child, At, usesValue(S, Child, Used));
    });
  }

  ASTContext &Context;
  FunctionDecl *F;
  std::vector<LeftConstruct> *Left;
  std::vector<Region> Outermost;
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

/// Has each offer of a library name the call in the user's code that leads to
/// it.
void findAskers(ASTContext &Context, MutableArrayRef<Region> Regions) {
  const SourceManager &Sources = Context.getSourceManager();
  auto IsInLibrary = [&](const Region &R) {
    return R.Asked.isValid() && Sources.isInSystemHeader(R.Asked);
  };
  if (llvm::none_of(Regions, IsInLibrary))
    return;
  llvm::DenseMap<const Decl *, std::pair<const FunctionDecl *, SourceLocation>>
      Callers;
  for (const FunctionDecl *F : findDecls<FunctionDecl, UsedCodeVisitor>(
           Context.getTranslationUnitDecl(), hasOwnBody))
    forEachNode(F->getBody(), [&](const clang::Stmt *S) {
      if (const FunctionDecl *Callee = calleeOf(S))
        Callers.try_emplace(Callee->getCanonicalDecl(), F, S->getBeginLoc());
    });
  for (Region &R : Regions) {
    llvm::DenseSet<const FunctionDecl *> Seen;
    for (const FunctionDecl *F = R.Function;
         IsInLibrary(R) && Seen.insert(F).second;)
      if (auto Found = Callers.find(F->getCanonicalDecl());
          Found != Callers.end())
        std::tie(F, R.Asked) = Found->second;
  }
}

/// A `simd` or `for` loop in a callee of a construct is taken or left with
/// that.
void settleInnerLoops(ASTContext &Context, std::vector<Region> &Regions,
                      std::vector<LeftConstruct> &Left) {
  llvm::DenseSet<const FunctionDecl *> InTaken, InLeft;
  for (const LeftConstruct &Each : Left)
    InLeft.insert_range(factsOf(Each.Directive, Context).Callees);
  for (const Region &R : Regions)
    if (const auto *D =
            R.Slot ? dyn_cast<OMPExecutableDirective>(*R.Slot) : nullptr)
      InTaken.insert_range(factsOf(D, Context).Callees);
  llvm::erase_if(Left, [&](const LeftConstruct &Each) {
    return !standsAlone(Each.Directive) && InTaken.contains(Each.Function);
  });
  llvm::erase_if(Regions, [&](const Region &R) {
    const auto *D = R.Slot ? dyn_cast<OMPSimdDirective>(*R.Slot) : nullptr;
    if (D && InLeft.contains(R.Function))
      Left.push_back(
          {D, R.Function, "a construct that does calls its function"});
    return D && (InLeft.contains(R.Function) || InTaken.contains(R.Function));
  });
}

} // namespace

std::optional<Marked> Marked::matchOffer(const clang::Stmt *S) {
  auto *If = dyn_cast<IfStmt>(const_cast<clang::Stmt *>(S));
  if (!If || !If->getCond() || markerOf(If->getCond()) != BeginOffer)
    return std::nullopt;
  std::optional<std::string> What =
      asCall(If->getCond())
          ->getArg(0)
          ->tryEvaluateString(
              asCall(If->getCond())->getDirectCallee()->getASTContext());
  return Marked{.Whole = If,
                .Body = If->getThen(),
                .Offer = "'" + What.value_or("algorithm") + "'"};
}

const FunctionDecl *functionAround(const Decl *D) {
  const DeclContext *In = D->getParentFunctionOrMethod();
  while (isa_and_present<CapturedDecl>(In))
    In = cast<Decl>(In)->getParentFunctionOrMethod();
  return dyn_cast_if_present<FunctionDecl>(In);
}

std::optional<Marked> Marked::match(const clang::Stmt *S) {
  auto *Whole = dyn_cast<CompoundStmt>(const_cast<clang::Stmt *>(S));
  if (!Whole || Whole->size() < 3)
    return std::nullopt;
  clang::Stmt **Parts = Whole->body_begin();
  StringRef Marker = markerOf(Parts[0]);
  if (Marker == BeginBlock && isa<CompoundStmt>(Parts[1]))
    return Marked{Whole, Parts[2], cast<CompoundStmt>(Parts[1]),
                  Whole->size() > 4 ? dyn_cast<CompoundStmt>(Parts[3])
                                    : nullptr};
  const auto *Loop = dyn_cast<WhileStmt>(Parts[1]);
  const auto *Body = Loop ? dyn_cast<CompoundStmt>(Loop->getBody()) : nullptr;
  if (Marker != BeginMap || !Body || Body->size() != 2 ||
      !isa<DeclStmt>(Body->body_front()))
    return std::nullopt;
  return Marked{
      Whole,
      Body->body_back(),
      nullptr,
      nullptr,
      asCall(Parts[0])->getArg(0),
      cast<VarDecl>(cast<DeclStmt>(Body->body_front())->getSingleDecl())};
}

std::vector<const clang::Expr *> itemsOf(const CompoundStmt *List) {
  std::vector<const clang::Expr *> Items;
  for (const clang::Stmt *Written : List->body())
    forEachNode(Written, [&](const clang::Stmt *S) {
      if (const auto *Cast = dyn_cast<CStyleCastExpr>(S);
          Cast && !isa<CXXThisExpr>(Cast->IgnoreCasts()))
        Items.push_back(Cast->IgnoreCasts());
    });
  return Items;
}

const VarDecl *listedVariable(const clang::Expr *Item) {
  const auto *Ref = dyn_cast<DeclRefExpr>(Item);
  const auto *D = Ref ? dyn_cast<VarDecl>(Ref->getDecl()) : nullptr;
  return D && Ref->getType().isTriviallyCopyableType(D->getASTContext()) &&
                 !Ref->getType()->isIncompleteType() &&
                 Ref->getType()->isConstantSizeType()
             ? D
             : nullptr;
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

bool anyNode(const clang::Stmt *S,
             llvm::function_ref<bool(const clang::Stmt *)> F) {
  bool Found = false;
  if (S)
    forEachNode(S, [&](const clang::Stmt *Node) { Found = Found || F(Node); });
  return Found;
}

bool hasOwnBody(const FunctionDecl *F) {
  return F->doesThisDeclarationHaveABody() && F->getBody();
}

void forEachFunction(ASTContext &Context,
                     llvm::function_ref<void(FunctionDecl *)> F) {
  llvm::for_each(
      findDecls<FunctionDecl>(Context.getTranslationUnitDecl(), hasOwnBody), F);
}

std::vector<Region> findRegions(ASTContext &Context, LambdaNumbers &Lambdas,
                                std::vector<LeftConstruct> *Left) {
  std::vector<Region> Regions;
  forEachKernel(Context.getTranslationUnitDecl(), [&](FunctionDecl *F) {
    Regions.push_back({F, std::nullopt, F->getNameAsString()});
  });
  bool HasStatements = isUsed(Context, BeginBlock) ||
                       isUsed(Context, BeginMap) || isUsed(Context, BeginOffer);
  bool HasNumbers = !Context.getLangOpts().CPlusPlus;
  auto Number = [&] {
    if (!std::exchange(HasNumbers, true))
      numberLambdas(Context.getTranslationUnitDecl(), Lambdas);
  };
  if (HasStatements || !Regions.empty())
    Number();
  if (!HasStatements && !Left)
    return Regions;

  ASTNameGenerator Mangler(Context);
  llvm::StringMap<unsigned> Earlier;
  forEachFunction(Context, [&](FunctionDecl *F) {
    if (F->isDependentContext())
      return;
    std::vector<Region> Found = FunctionScan(F, Left).run();
    if (Found.empty() || isKernel(F))
      return;
    Number();
    for (Region &R : Found) {
      // Another context may have more regions before this one, or fewer.
      std::string Key =
          Mangler.getName(F) + ":" +
          std::to_string(Context.getSourceManager().getPresumedLineNumber(
              R.Statement->Whole->getBeginLoc()));
      R.Key = Key + ":" + std::to_string(Earlier[Key]++);
      Regions.push_back(R);
    }
  });
  findAskers(Context, Regions);
  if (Left)
    settleInnerLoops(Context, Regions, *Left);
  return Regions;
}

} // namespace offloadcc
