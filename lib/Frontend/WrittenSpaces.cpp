#include "WrittenSpaces.h"

using namespace clang;

namespace offloadcc {

/// T with one layer of written sugar taken off. Null if it has none.
static QualType lessSugar(QualType T) {
  if (!isa<AttributedType, TypedefType, UsingType, ParenType,
           MacroQualifiedType, AdjustedType>(T))
    return {};
  return T->getLocallyUnqualifiedSingleStepDesugaredType();
}

bool isWrittenOuter(QualType T) {
  for (; !T.isNull(); T = lessSugar(T))
    if (const auto *Attributed = dyn_cast<AttributedType>(T);
        Attributed && Attributed->getAttrKind() == attr::NoDeref)
      return true;
  return false;
}

QualType writtenPointee(QualType T) {
  for (; !T.isNull(); T = lessSugar(T))
    if (isa<PointerType, ReferenceType>(T))
      return T->getPointeeType();
  return {};
}

bool pointsToOuter(QualType T) { return isWrittenOuter(writtenPointee(T)); }

bool hasOuterThis(const FunctionDecl *F, ArrayRef<SourceLocation> Trailing) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (!Method || !Method->getMethodQualifiers().hasRestrict())
    return false;
  FunctionTypeLoc Written = F->getFunctionTypeLoc();
  const SourceManager &Sources = F->getASTContext().getSourceManager();
  return Written && llvm::any_of(Trailing, [&](SourceLocation Loc) {
           return Sources.isPointWithin(Loc, Written.getRParenLoc(),
                                        Written.getLocalRangeEnd());
         });
}

bool isDeviceOnly(const FunctionDecl *F) {
  return F->hasAttr<EnableIfAttr>() &&
         llvm::any_of(F->specific_attrs<AnnotateAttr>(),
                      [](const auto *A) { return A->getAnnotation().empty(); });
}

void setVisible(const FunctionDecl *F, bool Visible) {
  for (const FunctionDecl *Each : F->redecls())
    for (const auto *Attr : Each->specific_attrs<EnableIfAttr>())
      if (auto *Condition = dyn_cast<CXXBoolLiteralExpr>(Attr->getCond()))
        Condition->setValue(Visible);
}

} // namespace offloadcc
