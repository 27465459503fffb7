#include "StableNames.h"
#include "Visitors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace offloadcc {

std::string identifier(const clang::NamedDecl *D, StringRef IfUnnamed) {
  // Clang names its own variables so, as in ".capture_expr.".
  if (D->getIdentifier())
    return D->getName().starts_with(".") ? "fixed" : D->getName().str();
  if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(D))
    return "construct_" + identifier(Constructor->getParent(), "object");
  if (const auto *Destructor = dyn_cast<clang::CXXDestructorDecl>(D))
    return "destroy_" + identifier(Destructor->getParent(), "object");
  static constexpr llvm::StringLiteral Operators[] = {
      "convert",
#define OVERLOADED_OPERATOR(Name, Spelling, Token, Unary, Binary, Member) #Name,
#include "clang/Basic/OperatorKinds.def"
  };
  const auto *F = dyn_cast<clang::FunctionDecl>(D);
  return F ? "operator_" + convertToSnakeFromCamelCase(
                               Operators[F->getOverloadedOperator()])
           : IfUnnamed.str();
}

std::string declarationKey(const clang::NamedDecl *D) {
  clang::ASTContext &Context = D->getASTContext();
  const auto *Variable = dyn_cast<clang::VarDecl>(D);
  bool InFunction = D->getParentFunctionOrMethod() && !D->hasLinkage();
  if (!InFunction)
    return clang::ASTNameGenerator(Context).getName(D);
  std::string Key = identifier(D);
  // It may have a variable of the same name and place behind it.
  if (isa<clang::BindingDecl>(D))
    Key += ":binding";
  if (Variable && Variable->isStaticLocal())
    Key += ":" + clang::ASTNameGenerator(Context).getName(D);
  const clang::SourceManager &Sources = Context.getSourceManager();
  // One use of a macro may declare several variables of one name.
  for (clang::SourceLocation Loc = D->getLocation(); Loc.isValid();
       Loc = Sources.getImmediateMacroCallerLoc(Loc)) {
    if (!Sources.isWrittenInScratchSpace(Sources.getSpellingLoc(Loc)))
      Key += formatv(":{0}:{1}",
                     Sources.getPresumedLineNumber(Sources.getSpellingLoc(Loc)),
                     Sources.getSpellingColumnNumber(Loc));
    if (Loc.isFileID())
      break;
  }
  if (const auto *Parameter = dyn_cast<clang::ParmVarDecl>(D))
    Key += ":" + std::to_string(Parameter->getFunctionScopeIndex());
  return Key;
}

static std::string placeOfLambda(const clang::CXXRecordDecl *Lambda) {
  const clang::ASTContext &Context = Lambda->getASTContext();
  std::string Place =
      Lambda->getLocation().printToString(Context.getSourceManager());
  raw_string_ostream Out(Place);
  for (const clang::DeclContext *In = Lambda->getParent(); In;
       In = In->getParent())
    if (const auto *Named = dyn_cast<clang::NamedDecl>(In))
      Named->getNameForDiagnostic(Out, Context.getPrintingPolicy(),
                                  /*Qualified=*/false);
  return Place;
}

void numberLambdas(clang::Decl *Root, LambdaNumbers &First) {
  const clang::SourceManager &Sources =
      Root->getASTContext().getSourceManager();
  DenseSet<std::pair<const clang::DeclContext *, unsigned>> Taken;
  StringMap<unsigned> Earlier;
  for (clang::CXXRecordDecl *Lambda : findDecls<clang::CXXRecordDecl>(
           Root, [](auto *D) { return D->isLambda(); })) {
    clang::SourceLocation Loc = Lambda->getLocation();
    clang::CXXRecordDecl::LambdaNumbering Number = Lambda->getLambdaNumbering();
    if (Number.ManglingNumber == 0) {
      Number.HasKnownInternalLinkage = true;
      Number.ManglingNumber = 256 * Sources.getPresumedLineNumber(Loc) +
                              Sources.getExpansionColumnNumber(Loc);
      while (!Taken.insert({Lambda->getParent(), Number.ManglingNumber}).second)
        ++Number.ManglingNumber;
    } else if (!Sources.isInSystemHeader(Loc)) {
      std::string Place = placeOfLambda(Lambda);
      Place += ":" + std::to_string(Earlier[Place]++);
      Number.ManglingNumber =
          First.try_emplace(Place, Number.ManglingNumber).first->second;
    }
    Lambda->setLambdaNumbering(Number);
  }
}

} // namespace offloadcc
