// What an indirect call may lead to: the overriders of a virtual function, or
// the functions whose address the file takes.

#include "../AST/Visitors.h"
#include "../AST/WrittenSpaces.h"
#include "ModuleLowering.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc {

SetVector<const clang::FunctionDecl *>
takenFunctions(clang::ASTContext &Context) {
  struct Visitor : UsedCodeVisitor {
    bool VisitCallExpr(clang::CallExpr *Call) override {
      Called.insert(Call->getCallee()->IgnoreParenImpCasts());
      return true;
    }
    bool VisitDeclRefExpr(clang::DeclRefExpr *Ref) override {
      return Ref->isNonOdrUse() || note(Ref, Ref->getDecl());
    }
    bool VisitMemberExpr(clang::MemberExpr *Ref) override {
      return Ref->isNonOdrUse() || note(Ref, Ref->getMemberDecl());
    }
    bool note(const clang::Expr *Ref, const clang::ValueDecl *D) {
      const auto *F = dyn_cast<clang::FunctionDecl>(D);
      if (F && !Called.contains(Ref) && (F->isUsed() || F->isPureVirtual()) &&
          !F->isDependentContext())
        Taken.insert(hostsOverload(F)->getCanonicalDecl());
      return true;
    }
    DenseSet<const clang::Expr *> Called;
    SetVector<const clang::FunctionDecl *> Taken;
  } V;
  V.TraverseAST(Context);
  return std::move(V.Taken);
}

std::string nameInDomain(const clang::NamedDecl *D) {
  const clang::FunctionDecl *F = D->getUnderlyingDecl()->getAsFunction();
  if (isa<clang::CXXDestructorDecl>(F))
    return "";
  const clang::FunctionTemplateDecl *Template =
      F->getPrimaryTemplate() ? F->getPrimaryTemplate()
                              : F->getDescribedFunctionTemplate();
  if (!Template)
    return declarationKey(F->getCanonicalDecl());
  return formatv("{0}:{1:x-}", identifier(F, ""),
                 xxh3_64bits(Template->getQualifiedNameAsString() +
                             Template->getTemplatedDecl()
                                 ->getType()
                                 .getCanonicalType()
                                 .getAsString()));
}

void ModuleLowering::addOverrider(const VirtualTable &Table,
                                  const clang::CXXMethodDecl *Method,
                                  StringRef Family, StringRef Spaces,
                                  bool BySlot) {
  std::optional<Overrider> Found = tables().overrider(Table, Method);
  if (!Found)
    return;
  Duplicate Callee{.Source = Found->Method, .Spaces = Spaces.str()};
  if (!Context.hasSimilarType(Method->getReturnType(),
                              Found->Method->getReturnType()))
    Callee.Overridden = Method;
  const Expr *Slot =
      B.integer(M.Types.u64(), BySlot ? tables().slotOffset(Method) : 0);
  M.Callees.push_back({.Code = function(Callee),
                       .Key = B.binary(Op::Add, Table.Address, Slot),
                       .Family = Family.str(),
                       .Name = nameInDomain(Found->Method),
                       .Adjustment = Found->Adjustment});
}

void ModuleLowering::addOverriders(const clang::CXXMethodDecl *Method,
                                   StringRef Family, StringRef Spaces,
                                   bool BySlot) {
  for (const VirtualTable &Table : tables().tablesOf(Method->getParent()))
    addOverrider(Table, Method, Family, Spaces, BySlot);
}

std::string ModuleLowering::virtualFamily(const clang::CXXMethodDecl *Method,
                                          StringRef Spaces) {
  Method = Method->getCanonicalDecl();
  std::string Family = Mangler.getName(Method) + Spaces.str();
  if (InFamily.insert({Method, M.save(Family)}).second) {
    addOverriders(Method, Family, Spaces, /*BySlot=*/false);
    addForeignOverriders(Method, Family);
  }
  return Family;
}

/// A pointer to one of the user's functions may have been cast. Libraries take
/// the addresses of their own by the hundred, so for those the type must match.
static bool mayBeCalledAs(const clang::FunctionDecl *F, clang::QualType T) {
  clang::ASTContext &Context = F->getASTContext();
  if (Context.getSourceManager().isInSystemHeader(F->getLocation()) &&
      !F->isExternC())
    return Context.hasSameFunctionTypeIgnoringExceptionSpec(F->getType(), T);
  const auto *Prototype = T->getAs<clang::FunctionProtoType>();
  return !Prototype || !F->hasPrototype() ||
         Prototype->getNumParams() == F->getNumParams();
}

static std::string familyOfPointer(bool OfMember, StringRef Spaces) {
  return ((OfMember ? "member" : "") + Spaces).str();
}

void ModuleLowering::addPointerCallee(const clang::FunctionDecl *F,
                                      StringRef Spaces) {
  std::string Family = familyOfPointer(hasThis(F), Spaces);
  if (!InFamily.insert({F, M.save(Family)}).second)
    return;
  if (hasThis(F) && cast<clang::CXXMethodDecl>(F)->isVirtual())
    addOverriders(cast<clang::CXXMethodDecl>(F), Family, Spaces,
                  /*BySlot=*/true);
  else
    M.Callees.push_back(
        {.Code = function({.Source = F, .Spaces = Spaces.str()}),
         .Key = addressOfCode(F),
         .Family = Family,
         .Name = nameInDomain(F)});
}

const clang::FunctionDecl *ModuleLowering::hostOnlyCallee(clang::QualType T) {
  if (!Taken)
    Taken = takenFunctions(Context);
  for (const clang::FunctionDecl *F : *Taken)
    if (Context.hasSameFunctionTypeIgnoringExceptionSpec(F->getType(), T) &&
        !definitionOf(F) && !mayBeInOtherFile(F) &&
        (F->isVariadic() || !hasThunk({.Source = F})))
      return F;
  return nullptr;
}

std::string ModuleLowering::pointerFamily(clang::QualType T, bool OfMember,
                                          StringRef Spaces) {
  if (!Taken)
    Taken = takenFunctions(Context);
  for (const clang::FunctionDecl *F : *Taken)
    if (hasThis(F) == OfMember && mayBeCalledAs(F, T))
      addPointerCallee(F, Spaces);
  if (!OfMember)
    addForeignPointees(T, familyOfPointer(OfMember, Spaces));
  return familyOfPointer(OfMember, Spaces);
}

} // namespace offloadcc
