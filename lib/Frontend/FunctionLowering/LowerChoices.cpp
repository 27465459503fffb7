// Choosing among overloads by space, from what earlier rounds have found. Clang
// has resolved each call with all `__offload` functions in sight. While the
// winner's spaces differ from the arguments', it is hidden and Clang asked
// again.

#include "../AST/WrittenSpaces.h"
#include "FunctionLowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

Site FunctionLowering::site(clang::SourceLocation Loc,
                            const clang::Decl *Callee) {
  return {Loc, Callee, Unit.Choices ? SiteCounts[{Loc, Callee}]++ : 0};
}

std::string FunctionLowering::spacesAt(Site Where) {
  const ArgumentSpaces *Found =
      Unit.Choices ? Unit.Choices->spacesAt(Lowered, Where) : nullptr;
  return Found ? "(" + join(*Found, ",") + ")" : "";
}

const Expr *FunctionLowering::numbered(const Expr *Call, Site Where) {
  if (!isProbing())
    return Call;
  Expr Copy = *Call;
  Copy.Member = Unit.Choices->number(Lowered, Where);
  return Numbered.emplace_back(B.M.addExpr(std::move(Copy)));
}

bool FunctionLowering::hasType(const clang::Expr *E, clang::QualType Result) {
  clang::QualType T = Result.getNonLValueExprType(Context);
  bool Same =
      E->getValueKind() == clang::Expr::getValueKindForType(Result) &&
      (E->isGLValue() ? Context.hasSameType(E->getType(), T)
                      : Context.hasSameUnqualifiedType(E->getType(), T));
  // The calls of a pack expansion are written once, so they get one type.
  clang::SourceRange Call = Written.lookup_or(E, E)->getSourceRange();
  bool First = Typed.insert({Call.getBegin(), Call.getEnd()}).second;
  if (isProbing() && First)
    Unit.Choices->noteType(Lowered, Call, Result, Same);
  else if (!isProbing() && !Same)
    refuse(E->getExprLoc(), message(Diag::CannotRetype));
  return Same;
}

bool FunctionLowering::hasExpectedType(const clang::Expr *Call,
                                       const Duplicate &Callee) {
  return !Unit.Choices || !hasVaryingResult(Callee.Source) ||
         hasType(Call, Unit.definition(Callee).Result);
}

/// The object, if the call has one, and then the arguments.
static SmallVector<const clang::Expr *> operandsOf(const clang::Expr *Call) {
  if (const auto *Construct = dyn_cast<clang::CXXConstructExpr>(Call))
    return SmallVector<const clang::Expr *>(Construct->arguments());
  SmallVector<const clang::Expr *> Operands(
      cast<clang::CallExpr>(Call)->arguments());
  if (const auto *Member = dyn_cast<clang::CXXMemberCallExpr>(Call))
    Operands.insert(Operands.begin(), Member->getImplicitObjectArgument());
  else if (isa<clang::CXXOperatorCallExpr>(Call) &&
           calleeOf(Call)->isStatic() && calleeOf(Call)->isCXXClassMember())
    Operands.erase(Operands.begin());
  return Operands;
}

namespace {
enum class Fit : uint8_t { Yes, Perhaps, No };
} // namespace

/// Whether the first pointer of an argument is in the space that is wanted.
/// A local pointer uses up its letter. What lies behind any other is in the
/// same space, so that letter stays.
static Fit fits(StringRef &Letters, bool WantsOuter) {
  char Letter = Letters.empty() ? static_cast<char>(Null) : Letters.front();
  if (Letter == Local)
    Letters = Letters.drop_front();
  return Letter == Either                  ? Fit::Perhaps
         : (Letter == Outer) == WantsOuter ? Fit::Yes
                                           : Fit::No;
}

/// `Mismatch` gets the first argument that does not fit.
static Fit fits(const clang::FunctionDecl *F, ArrayRef<std::string> Arguments,
                const Reading &How, std::string &Mismatch) {
  Fit All = Fit::Yes;
  auto Check = [&](StringRef &Letters, bool WantsOuter, const Twine &Name) {
    Fit One = fits(Letters, WantsOuter);
    if (One == Fit::No && Mismatch.empty())
      Mismatch = (Name + (WantsOuter ? " is local" : " is outer")).str();
    if (All != Fit::No && One != Fit::Yes)
      All = One;
  };
  if (hasThis(F)) {
    StringRef Letters = Arguments.consume_front();
    Check(Letters, hasOuterThis(F, How.OuterMethods), "object");
  }
  for (auto [P, Given] : zip(F->parameters(), Arguments)) {
    StringRef Letters = Given;
    for (clang::QualType T = writtenPointee(P->getType());
         !T.isNull() && !T->isFunctionType(); T = writtenPointee(T))
      Check(Letters, isWrittenOuter(T),
            "argument " + Twine(P->getFunctionScopeIndex() + 1));
  }
  return All;
}

const clang::Expr *FunctionLowering::undecidedValue(const clang::Expr *E) {
  auto *Opaque = new (Context)
      clang::OpaqueValueExpr(E->getExprLoc(), E->getType(), E->getValueKind());
  OpaqueValues[Opaque] = B.use(B.variable("undecided", type(E)));
  return Opaque;
}

const clang::Expr *FunctionLowering::select(const clang::Expr *Call) {
  std::vector<const clang::FunctionDecl *> Hidden;
  std::string Name = calleeOf(Call)->getNameAsString(), Mismatch;
  const clang::Expr *Best =
      Parsed.Provisional ? Unit.Choices->reselect(Call, Source, Hidden) : Call;
  for (; Best && calleeOf(Best) && isDeviceOnly(calleeOf(Best));
       Best = Unit.Choices->reselect(Call, Source, Hidden)) {
    const clang::FunctionDecl *F = calleeOf(Best);
    if (is_contained(Hidden, F)) {
      Best = nullptr;
      break;
    }
    Hidden.push_back(F);
    if (OnHost)
      continue;
    // The call itself has a site too, at its start.
    Site Where = site(Call->getEndLoc(), F);
    Probes.push_back({Best, Where, Constructed, Initialising});
    const ArgumentSpaces *Spaces = Unit.Choices->spacesAt(Lowered, Where);
    Fit Result = Spaces ? fits(F, *Spaces, Unit.How, Mismatch) : Fit::Yes;
    if (Result == Fit::Perhaps && !isProbing())
      refuse(Call->getExprLoc(), message(Diag::EitherSpace, Name));
    if (Result != Fit::No)
      return Best;
  }
  if (!Best && !isProbing())
    refuse(Call->getExprLoc(), message(Diag::NoOverload, Name, Mismatch));
  return Best;
}

/// Whether a function is a template's, or has a type that `decltype` gave.
static bool mayUseTraits(const clang::FunctionDecl *F,
                         const clang::Stmt *Body) {
  auto IsDecltype = [](clang::QualType T) {
    const clang::Type *Step = T.getNonReferenceType().getTypePtr(),
                      *Last = nullptr;
    while (Step != Last && !isa<clang::DecltypeType>(Step)) {
      Last = Step;
      Step = Step->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr();
    }
    return isa<clang::DecltypeType>(Step);
  };
  return !F || !Body || F->isTemplateInstantiation() ||
         IsDecltype(F->getReturnType()) ||
         anyNode(Body, [&](const clang::Stmt *S) {
           const auto *E = dyn_cast<clang::Expr>(S);
           return E && !E->getType().isNull() && IsDecltype(E->getType());
         });
}

const clang::Expr *FunctionLowering::choose(const clang::Expr *E) {
  if (const clang::Expr *Known = Chosen.lookup(E))
    return Known;
  const clang::Expr *Call = Reanalysis::typedCall(E);
  if (!Call)
    Call = E;
  const clang::FunctionDecl *F = calleeOf(Call);
  bool Selects =
      F && (isDeviceOnly(F) || (Parsed.Provisional && !F->getBuiltinID() &&
                                !isa<clang::CXXDestructorDecl>(F)));
  if (!Selects && Call == E)
    return E;
  if (F && Call != E && !isProbing() &&
      !Context.hasSameUnqualifiedType(E->getType(), F->getCallResultType()) &&
      Unit.Choices->isAskedByTrait(F) && mayUseTraits(Source, Parsed.Body))
    refuse(Call->getExprLoc(),
           message(Diag::TraitDisagrees, F->getNameAsString()));
  Written[E] = Call;
  const clang::Expr *Best = Selects ? select(Call) : Call;
  F = Best ? calleeOf(Best) : nullptr;
  if (F && hasVaryingResult(F) && !OnHost) {
    // Its type is that of its duplicate, and is checked where that is known.
    auto *Own = const_cast<clang::Expr *>(Best);
    Own->setType(E->getType());
    Own->setValueKind(E->getValueKind());
    Written[Best] = Call;
  } else if (!Best ||
             !hasType(
                 E, isa<clang::CallExpr>(Best)
                        ? llvm::cast<clang::CallExpr>(Best)->getCallReturnType(
                              Context)
                        : Context.getReferenceQualifiedType(Best))) {
    Best = undecidedValue(E);
  }
  Chosen[Call] = Chosen[Best] = Best;
  return Chosen[E] = Best;
}

void FunctionLowering::probeUnreached(const clang::Stmt *Body,
                                      bool IsHostCode) {
  struct Visitor : clang::DynamicRecursiveASTVisitor {
    bool TraverseLambdaExpr(clang::LambdaExpr *) override { return true; }
    bool TraverseDecl(clang::Decl *D) override {
      if (const auto *F = dyn_cast_if_present<clang::FieldDecl>(D))
        return !F->getTypeSourceInfo() ||
               TraverseTypeLoc(F->getTypeSourceInfo()->getTypeLoc());
      return isa_and_present<clang::FunctionDecl>(D) ||
             clang::DynamicRecursiveASTVisitor::TraverseDecl(D);
    }
    bool TraverseCompoundStmt(clang::CompoundStmt *S) override {
      if (SkipsRegions && Marked::match(S))
        return true;
      return clang::DynamicRecursiveASTVisitor::TraverseCompoundStmt(S);
    }
    bool VisitExpr(clang::Expr *E) override {
      if (!E->isInstantiationDependent() && !E->containsErrors() &&
          (calleeOf(E) || Reanalysis::typedCall(E)))
        Calls.push_back(E);
      return true;
    }

    bool SkipsRegions = false;
    std::vector<const clang::Expr *> Calls;
  } V;
  V.SkipsRegions = IsHostCode;
  V.TraverseStmt(const_cast<clang::Stmt *>(Body));
  if (!IsHostCode && !Interface)
    V.TraverseType(Source->getDeclaredReturnType());

  SaveAndRestore Where(OnHost, IsHostCode);
  SaveAndRestore Ignored(Refusals);
  for (const clang::Expr *E : V.Calls) {
    if (Chosen.contains(E))
      continue;
    E = choose(E);
    const clang::FunctionDecl *F = calleeOf(E);
    if (F && !OnHost && hasVaryingResult(F) && !Called.contains(E))
      B.emit(B.scope([&] { discard(E, /*EvenIfPure=*/true); }));
  }
}

void FunctionLowering::emitProbes() {
  SaveAndRestore Ignored(Refusals);
  for (size_t I = 0; I < Probes.size(); ++I) {
    Probe P = Probes[I];
    SaveAndRestore Object(Initialising, P.Initialising);
    if (Initialising)
      Chosen.clear();
    const clang::FunctionDecl *F = calleeOf(P.Call);
    B.emit(B.scope([&] {
      Values Operands;
      if (isa<clang::CXXConstructorDecl>(F))
        Operands.push_back(P.Constructed ? B.addressOf(P.Constructed)
                                         : B.zero(Types.pointer(type(P.Call))));
      for (const clang::Expr *Operand : operandsOf(P.Call))
        Operands.push_back(Operands.empty() && hasThis(F)
                               ? objectPointer(Operand)
                               : operand(Operand));
      numbered(B.intrinsic(Intrinsic::Probe, Types.voidType(), Operands),
               P.Where);
    }));
  }
  // A refusal may have dropped a call, so each is repeated here. The inference
  // of spaces ignores order and scope.
  for (const Expr *Call : Numbered)
    B.evaluate(Call);
}

} // namespace offloadcc
