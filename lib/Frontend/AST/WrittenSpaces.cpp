#include "WrittenSpaces.h"
#include "Regions.h"
#include "Visitors.h"

using namespace clang;

namespace offloadcc {

/// T with one layer of written sugar taken off. Null if it has none.
static QualType desugarOnce(QualType T) {
  if (!isa<AttributedType, TypedefType, UsingType, ParenType,
           MacroQualifiedType, AdjustedType>(T))
    return {};
  return T->getLocallyUnqualifiedSingleStepDesugaredType();
}

bool isWrittenOuter(QualType T) {
  for (; !T.isNull(); T = desugarOnce(T))
    if (const auto *Attributed = dyn_cast<AttributedType>(T);
        Attributed && Attributed->getAttrKind() == attr::NoDeref)
      return true;
  return false;
}

QualType writtenPointee(QualType T) {
  for (; !T.isNull(); T = desugarOnce(T))
    if (isa<PointerType, ReferenceType>(T))
      return T->getPointeeType();
  return {};
}

bool pointsToOuter(QualType T) { return isWrittenOuter(writtenPointee(T)); }

bool hasOuterThis(const FunctionDecl *F, ArrayRef<SourceLocation> Trailing) {
  if (isAnnotated(F, "offloadcc.outer"))
    return true;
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
  return isAnnotated(F, "offloadcc.device");
}

bool isChosenBySpaces(const FunctionDecl *F) {
  return isDeviceOnly(F) &&
         (hasThis(F) || llvm::any_of(F->parameters(), [](const ParmVarDecl *P) {
            return !writtenPointee(P->getType()).isNull();
          }));
}

bool hasThis(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Method && Method->isImplicitObjectMemberFunction();
}

const FunctionDecl *calleeOf(const clang::Stmt *S) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    const CXXConstructorDecl *F = Construct->getConstructor();
    return F->isInheritingConstructor()
               ? F->getInheritedConstructor().getConstructor()
               : F;
  }
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && isa<DeclRefExpr, MemberExpr>(
                     Call->getCallee()->IgnoreParenImpCasts())
             ? Call->getDirectCallee()
             : nullptr;
}

clang::Expr *writtenArgument(clang::Expr *Converted) {
  for (clang::Expr *E = Converted;;) {
    auto *Cast = dyn_cast<ImplicitCastExpr>(E);
    auto *Construct = dyn_cast<CXXConstructExpr>(E);
    auto *List = dyn_cast<InitListExpr>(E);
    if (Cast && Cast->getCastKind() == CK_UserDefinedConversion)
      E = cast<CXXMemberCallExpr>(Cast->getSubExpr()->IgnoreImplicit())
              ->getImplicitObjectArgument();
    else if (Cast)
      E = Cast->getSubExpr();
    else if (auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
      E = Temporary->getSubExpr();
    else if (auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
      E = Bound->getSubExpr();
    else if (Construct && !isa<CXXTemporaryObjectExpr>(E) &&
             !Construct->isListInitialization() && Construct->getNumArgs() > 0)
      E = Construct->getArg(0);
    else
      return List && List->getSyntacticForm() ? List->getSyntacticForm() : E;
  }
}

SmallVector<const FunctionDecl *, 0> deviceOnlyFunctions(ASTContext &Context) {
  return findDecls<const FunctionDecl>(Context.getTranslationUnitDecl(),
                                       isDeviceOnly)
      .takeVector();
}

std::vector<SourceLocation> deviceOnlyInTypes(ASTContext &Context) {
  struct Visitor : DynamicRecursiveASTVisitor {
    bool TraverseDecl(Decl *D) override {
      return isa_and_present<FunctionDecl, StaticAssertDecl>(D) ||
             DynamicRecursiveASTVisitor::TraverseDecl(D);
    }
    bool TraverseLambdaExpr(LambdaExpr *) override { return true; }
    bool VisitDeclRefExpr(DeclRefExpr *E) override {
      return note(E->getDecl(), E->isNonOdrUse(), E->getLocation());
    }
    bool VisitMemberExpr(MemberExpr *E) override {
      return note(E->getMemberDecl(), E->isNonOdrUse(), E->getMemberLoc());
    }
    bool note(const ValueDecl *D, NonOdrUseReason Use, SourceLocation Loc) {
      if (const auto *F = dyn_cast<FunctionDecl>(D);
          F && Use == NOUR_Unevaluated && isDeviceOnly(F))
        Found.push_back(Loc);
      return true;
    }
    std::vector<SourceLocation> Found;
  } V;
  V.TraverseAST(Context);
  return std::move(V.Found);
}

llvm::DenseSet<const FunctionDecl *> askedByTraits(ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  llvm::SetVector<std::pair<SourceLocation, SourceLocation>> Functions;
  forEachFunction(Context, [&](FunctionDecl *F) {
    if (!Sources.isInSystemHeader(F->getLocation()))
      for (const FunctionDecl *Each : F->redecls())
        if (Each->getSourceRange().isValid())
          Functions.insert({Each->getBeginLoc(), Each->getEndLoc()});
  });
  auto IsInFunction = [&](SourceLocation Loc) {
    return !Sources.isInSystemHeader(Loc) &&
           llvm::any_of(Functions, [&](auto Range) {
             return Sources.isPointWithin(Loc, Range.first, Range.second);
           });
  };
  llvm::DenseSet<const FunctionDecl *> Asked;
  // The context keeps even the types of a substitution that was thrown away.
  for (const clang::Type *T : Context.getTypes())
    if (const auto *Of = dyn_cast<DecltypeType>(T);
        Of && !Of->isDependentType())
      forEachNode(Of->getUnderlyingExpr(), [&](const clang::Stmt *S) {
        const auto *Call = dyn_cast<CallExpr>(S);
        if (Call && calleeOf(Call) && !IsInFunction(Call->getExprLoc()))
          Asked.insert(calleeOf(Call)->getCanonicalDecl());
      });
  return Asked;
}

size_t rankOf(const FunctionDecl *F) {
  return llvm::count_if(F->attrs(), llvm::IsaPred<EnableIfAttr>) - 1;
}

const FunctionDecl *hostsOverload(const FunctionDecl *F) {
  if (isDeviceOnly(F))
    for (const NamedDecl *D :
         F->getDeclContext()->getRedeclContext()->lookup(F->getDeclName()))
      if (const auto *Other = dyn_cast<FunctionDecl>(D);
          Other && !isDeviceOnly(Other) &&
          F->getASTContext().hasSameType(F->getType(), Other->getType()))
        return Other;
  return F;
}

bool hasVaryingResult(const FunctionDecl *F) {
  QualType Declared = F->getDeclaredReturnType();
  return Declared->getContainedDeducedType() || Declared->getAs<DecltypeType>();
}

void setVisible(const FunctionDecl *F, bool Visible) {
  for (const FunctionDecl *Each : F->redecls())
    for (const auto *Attr : Each->specific_attrs<EnableIfAttr>())
      if (auto *Condition = dyn_cast<CXXBoolLiteralExpr>(Attr->getCond()))
        Condition->setValue(Visible);
}

} // namespace offloadcc
