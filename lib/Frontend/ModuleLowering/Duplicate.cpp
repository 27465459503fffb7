#include "Duplicate.h"
#include "../AST/Regions.h"

using namespace clang;

namespace offloadcc {

Definition Definition::of(const FunctionDecl *F, ArrayRef<ParseError> Errors) {
  Definition D{F, F->getBody(), F->getReturnType(), {}, Errors};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    D.Initialisers = {Constructor->init_begin(), Constructor->init_end()};
  return D;
}

const ParseError *Definition::errorIn(SourceRange Range) const {
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  auto Holds = [&](SourceRange Outer, const ParseError &E) {
    CharSourceRange Text = Sources.getExpansionRange(Outer);
    return E.Loc.isValid() && Text.isValid() &&
           Sources.isPointWithin(Sources.getExpansionLoc(E.Loc),
                                 Text.getBegin(), Text.getEnd());
  };
  const ParseError *Found = llvm::find_if(Errors, [&](const ParseError &E) {
    if (!Holds(Range, E))
      return false;
    bool Nested = false;
    if (Body)
      forEachNode(Body, [&](const clang::Stmt *S) {
        const auto *Lambda = dyn_cast<LambdaExpr>(S);
        Nested |= Lambda && Lambda->getBeginLoc().isFileID() &&
                  Holds(Lambda->getSourceRange(), E);
      });
    return !Nested;
  });
  return Found == Errors.end() ? nullptr : Found;
}

} // namespace offloadcc
