#include "../AST/StableNames.h"
#include "../AST/Visitors.h"
#include "../AST/WrittenSpaces.h"
#include "../Dialects/TokenRewrite.h"
#include "Reanalysis.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/Template.h"

using namespace clang;

namespace offloadcc {
namespace {

constexpr llvm::StringLiteral Typed = "__offloadcc_typed";

FunctionDecl *enclosing(const FunctionDecl *F) {
  return dyn_cast_if_present<FunctionDecl>(
      const_cast<FunctionDecl *>(F)->getParentFunctionOrMethod());
}

FunctionDecl *outermost(const FunctionDecl *F) {
  return enclosing(F) ? outermost(enclosing(F)) : const_cast<FunctionDecl *>(F);
}

/// Takes a function's definition away, so that it can get another, and gives it
/// back in the end.
class Undefined {
public:
  Undefined(FunctionDecl *F, const CallTypes &Types)
      : F(F), Old(Definition::of(F, {})), WasInvalid(F->isInvalidDecl()) {
    // They would be in scope from the start.
    while (!F->decls_empty())
      F->removeDecl(*F->decls_begin());
    QualType Result = F->getDeclaredReturnType();
    if (const auto *Of = Result->getAs<DecltypeType>()) {
      SourceRange Call = Of->getUnderlyingExpr()->getSourceRange();
      if (auto It = Types.find({Call.getBegin(), Call.getEnd()});
          It != Types.end())
        Result = It->second;
    }
    set({.Result = F->isDependentContext() ? Old.Result : Result},
        /*Invalid=*/false);
  }
  Undefined(const Undefined &) = delete;
  Undefined &operator=(const Undefined &) = delete;
  ~Undefined() { set(Old, WasInvalid); }

private:
  void set(const Definition &D, bool Invalid) {
    F->setBody(const_cast<clang::Stmt *>(D.Body));
    F->setInvalidDecl(Invalid);
    if (D.Result != F->getReturnType())
      F->getASTContext().adjustDeducedFunctionResultType(F, D.Result);
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(F)) {
      Constructor->setNumCtorInitializers(D.Initialisers.size());
      Constructor->setCtorInitializers(
          const_cast<CXXCtorInitializer **>(D.Initialisers.data()));
    }
  }

  FunctionDecl *F;
  Definition Old;
  bool WasInvalid;
};

/// Where the names that a definition can see end.
SourceLocation endOfScope(const FunctionDecl *F) {
  SourceLocation End = F->getEndLoc();
  for (const DeclContext *In = F->getLexicalParent(); In->isRecord();
       In = In->getLexicalParent())
    End = cast<Decl>(In)->getEndLoc();
  return End;
}

} // namespace

Reanalysis::Reanalysis(const Reading &How, std::vector<ParseError> &Errors)
    : Sema(*How.Sema), Context(Sema.Context), How(How), Errors(Errors) {
  for (auto [I, Tok] : llvm::enumerate(How.Tokens))
    TokenAt.try_emplace(Tok.getLocation(), I);
  // The parser is still in that scope, but Sema has let go of it.
  Sema.TUScope = Sema.getCurScope();
  finishInstances();
}

void Reanalysis::finishInstances() {
  Sema.DefineUsedVTables();
  Sema.PerformPendingInstantiations();
  auto HasFailed = [](const FunctionDecl *F) {
    return F->isInvalidDecl() && F->isTemplateInstantiation();
  };
  if (Context.getDiagnostics().getNumErrors() != ErrorsSeen)
    for (FunctionDecl *F :
         findDecls<FunctionDecl>(Context.getTranslationUnitDecl(), HasFailed))
      F->setInvalidDecl(false);
  ErrorsSeen = Context.getDiagnostics().getNumErrors();
}

Reanalysis::~Reanalysis() {
  Sema.TUScope = nullptr;
  // The preprocessor may still point into the tokens.
  for (std::unique_ptr<LateParsedTemplate> &Tokens : Parsed)
    Context.addDestruction(Tokens.release());
}

const clang::Expr *Reanalysis::typedCall(const clang::Expr *E) {
  const auto *Comma = dyn_cast<BinaryOperator>(E);
  const auto *Marker =
      Comma && Comma->isCommaOp()
          ? dyn_cast<CallExpr>(Comma->getRHS()->IgnoreImplicit())
          : nullptr;
  const FunctionDecl *F = Marker ? Marker->getDirectCallee() : nullptr;
  if (!F || !F->getIdentifier() || F->getName() != Typed)
    return nullptr;
  return Comma->getLHS()->IgnoreImplicit()->IgnoreParens()->IgnoreImplicit();
}

std::vector<Token> Reanalysis::tokensOf(const FunctionDecl *Pattern,
                                        const CallTypes &Types) {
  if (!Pattern->getBody() || !TokenAt.contains(Pattern->getBody()->getEndLoc()))
    return {};
  size_t First = TokenAt.lookup(Pattern->getBody()->getBeginLoc());
  size_t Last = TokenAt.lookup(Pattern->getBody()->getEndLoc());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Pattern))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      if (Init->isWritten() && Init->getSourceOrder() == 0)
        for (First = TokenAt.lookup(Init->getSourceLocation());
             First > 0 && How.Tokens[First].isNot(tok::colon);)
          --First;

  struct Wrapped {
    size_t First, Last;
    QualType T;
  };
  std::vector<Wrapped> Calls;
  for (const auto &[Range, T] : Types) {
    Wrapped Call{TokenAt.lookup(Range.first), TokenAt.lookup(Range.second), T};
    const auto *Of = Pattern->getDeclaredReturnType()->getAs<DecltypeType>();
    if (First < Call.First && Call.First < Call.Last && Call.Last < Last)
      Calls.push_back(Call);
    else if (!Of || Of->getUnderlyingExpr()->getSourceRange() !=
                        SourceRange(Range.first, Range.second))
      Errors.push_back({Range.first, message(Diag::CannotRetype)});
  }
  // Of two calls that end together, the inner one is closed first.
  llvm::sort(Calls, [](auto &A, auto &B) { return A.First > B.First; });

  std::vector<Token> Out;
  for (size_t I = First; I <= Last; ++I) {
    auto Add = [&](StringRef Text) {
      addTokens(Sema.PP, How.Tokens[I].getLocation(), Text, Out);
    };
    for (const Wrapped &Call : Calls)
      if (Call.First == I)
        Add("( (");
    Out.push_back(How.Tokens[I]);
    for (const Wrapped &Call : Calls) {
      if (Call.Last != I)
        continue;
      Add((") , :: " + Typed + " < ;").str());
      Token &Type = Out.back();
      Type.setKind(tok::annot_typename);
      Type.setAnnotationEndLoc(Type.getLocation());
      Type.setAnnotationValue(
          Sema.CreateParsedType(Call.T, Context.getTrivialTypeSourceInfo(
                                            Call.T, Type.getLocation()))
              .getAsOpaquePtr());
      Add("> ( ) )");
    }
  }
  return Out;
}

Definition Reanalysis::analyse(FunctionDecl *Outermost,
                               const CallTypes &Types) {
  FunctionDecl *Pattern = Outermost->getTemplateInstantiationPattern();
  if (!Pattern)
    Pattern = Outermost;
  std::vector<Token> Tokens = tokensOf(Pattern, Types);
  if (Tokens.empty())
    return Definition::of(Outermost, {});

  std::optional<Undefined> Reparsed;
  SourceLocation End = endOfScope(Pattern);
  asOf(End, [&] {
    Reparsed.reset();
    Reparsed.emplace(Pattern, Types);
    LateParsedTemplate &Late =
        *Parsed.emplace_back(std::make_unique<LateParsedTemplate>());
    Late.Toks.assign(Tokens.begin(), Tokens.end());
    Late.D = Pattern->getDescribedFunctionTemplate()
                 ? static_cast<Decl *>(Pattern->getDescribedFunctionTemplate())
                 : Pattern;
    Late.FPO = Sema.getCurFPFeatures();
    Pattern->setLateTemplateParsed(true);
    Sema.LateTemplateParser(Sema.OpaqueParser, Late);
    Pattern->setLateTemplateParsed(false);
    return Pattern->getBody();
  });
  if (Pattern == Outermost)
    return Definition::of(Outermost, {});
  Undefined Instance(Outermost, Types);
  Sema.InstantiateFunctionDefinition(Outermost->getPointOfInstantiation(),
                                     Outermost);
  return Definition::of(Outermost, {});
}

/// What has taken F's place, now that the function around it is new.
FunctionDecl *Reanalysis::counterpart(const FunctionDecl *F) {
  if (!enclosing(F))
    return const_cast<FunctionDecl *>(F);
  FunctionDecl *Around = counterpart(enclosing(F)), *Found = nullptr;
  const Decl *Class = cast<Decl>(F->getDeclContext());
  if (!Around)
    return nullptr;
  for (Decl *D : Around->decls())
    if (auto *Same = dyn_cast<CXXRecordDecl>(D);
        Same && Same->getLocation() == Class->getLocation())
      for (Decl *Member : Same->decls())
        if (FunctionDecl *Method = Member->getAsFunction();
            Method && Method->getLocation() == F->getLocation() &&
            Method->getNameAsString() == F->getNameAsString())
          Found = Method;
  if (Found && F->getPrimaryTemplate() && Found->getDescribedFunctionTemplate())
    Found = Sema.InstantiateFunctionDeclaration(
        Found->getDescribedFunctionTemplate(),
        F->getTemplateSpecializationArgs(), F->getPointOfInstantiation());
  if (Found && !Found->getBody() && Found->isTemplateInstantiation())
    Sema.InstantiateFunctionDefinition(F->getLocation(), Found);
  return Found;
}

void Reanalysis::keepNumbers(FunctionDecl *F) {
  for (Decl *D : F->decls()) {
    auto *Variable = dyn_cast<VarDecl>(D);
    auto *Class = dyn_cast<CXXRecordDecl>(D);
    auto First = [&](unsigned Number) {
      return Numbers.try_emplace({F, D->getLocation()}, Number).first->second;
    };
    if (Class && Class->isLambda())
      numberLambdas(Class, Lambdas);
    else if (Class)
      Context.setManglingNumber(Class, First(Context.getManglingNumber(Class)));
    else if (Variable && Variable->isStaticLocal())
      Context.setManglingNumber(Variable,
                                First(Context.getManglingNumber(Variable)));
  }
}

Definition Reanalysis::replay(const FunctionDecl *F, CallTypes Types,
                              ArrayRef<ParseError> FirstErrors) {
  const Replayed *Origin = nullptr;
  for (const FunctionDecl *In = F; enclosing(In); In = enclosing(In))
    Origin = Origins.lookup(cast<Decl>(In->getDeclContext()));
  Definition First =
      Definition::of(F, Origin ? ArrayRef(Origin->Errors) : FirstErrors);
  // An error in a template may be that of another instance.
  bool Suspect = F->isTemplateInstantiation() &&
                 (!First.Body || First.errorIn(F->getSourceRange()));
  if (Types.empty() && !Suspect)
    return First;
  if (Origin)
    Types.insert(Origin->Types.begin(), Origin->Types.end());
  for (const Replayed &Earlier : Replays)
    if (Earlier.Source == F && Earlier.Types == Types)
      return Earlier.Result;

  Replayed &New = Replays.emplace_back(F, std::move(Types));
  FunctionDecl *Outermost = outermost(F);
  size_t Known = Errors.size();
  auto Attempt = [&] {
    Errors.resize(Known);
    keepNumbers(Outermost);
    New.Result = analyse(Outermost, New.Types);
    keepNumbers(Outermost);

    for (const Decl *D : Outermost->decls())
      Origins[D] = &New;
    if (F != Outermost) {
      FunctionDecl *Same = counterpart(F);
      New.Result = Same ? Definition::of(Same, {}) : Definition{F};
      keepNumbers(Outermost);
    }
    return New.Result.Body != nullptr;
  };
  // An instance with an error has no body at all. Another choice of overloads
  // may give one, from which the spaces can then be found.
  if (!Attempt()) {
    auto All = deviceOnlyFunctions(Context);
    for (size_t Rank = How.Ranks.size(); Rank-- > 0 && !New.Result.Body;) {
      for (const FunctionDecl *Each : All)
        setVisible(Each, rankOf(Each) < Rank);
      Attempt();
      New.Result.Provisional = true;
    }
    for (const FunctionDecl *Each : All)
      setVisible(Each, true);
  }
  New.Errors.assign(std::next(Errors.begin(), static_cast<long>(Known)),
                    Errors.end());
  New.Result.Errors = New.Errors;
  if (New.Result.Result.isNull() || New.Result.Result->isUndeducedType())
    New.Result.Result = F->getReturnType();
  Errors.resize(Known);
  finishInstances();
  return New.Result;
}

} // namespace offloadcc
