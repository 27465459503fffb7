#include "Duplicate.h"
#include "../AST/Regions.h"

using namespace clang;

namespace offloadcc {

const VarDecl *Duplicate::streamOf(const ValueDecl *D) const {
  for (auto [Index, Stream] : Streams)
    if (Source->getParamDecl(Index) == D)
      return Stream;
  return nullptr;
}

bool ParseError::liesIn(SourceRange Range, const SourceManager &Sources) const {
  CharSourceRange Used = Sources.getExpansionRange(Range);
  return Loc.isValid() && Used.isValid() &&
         Sources.isPointWithin(Sources.getExpansionLoc(Loc), Used.getBegin(),
                               Used.getEnd());
}

Definition Definition::of(const FunctionDecl *F, ArrayRef<ParseError> Errors) {
  Definition D{F, F->getBody(), F->getReturnType(), {}, Errors};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    D.Initialisers = {Constructor->init_begin(), Constructor->init_end()};
  return D;
}

const ParseError *Definition::errorIn(SourceRange Range) const {
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  const ParseError *Found = llvm::find_if(Errors, [&](const ParseError &E) {
    return E.liesIn(Range, Sources) &&
           !anyNode(Body, [&](const clang::Stmt *S) {
             return isa<LambdaExpr>(S) && S->getBeginLoc().isFileID() &&
                    E.liesIn(S->getSourceRange(), Sources);
           });
  });
  return Found == Errors.end() ? nullptr : Found;
}

} // namespace offloadcc
