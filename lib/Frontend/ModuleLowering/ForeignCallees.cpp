// An indirect call may lead to code that no IR has, if the file gets such a
// pointer or object from elsewhere. The call then has one more callee for each
// source, which a CPU calls when no other fits. The link keeps it only if that
// source has no IR either.

#include "offloadcc/Transforms/ForeignCallees.h"
#include "../AST/LibraryNames.h"
#include "../AST/Visitors.h"
#include "../Host/NodeBuilder.h"
#include "ModuleLowering.h"

using namespace llvm;

namespace offloadcc {

static std::vector<ForeignSource> foreignSources(clang::ASTContext &Context) {
  struct Visitor : UsedCodeVisitor {
    bool VisitDeclRefExpr(clang::DeclRefExpr *Ref) override {
      return note(Ref->getDecl());
    }
    bool VisitMemberExpr(clang::MemberExpr *Ref) override {
      return note(Ref->getMemberDecl());
    }
    /// As in `(T)dlsym(...)` and `*(void **)&pointer = dlsym(...)`.
    bool VisitExplicitCastExpr(clang::ExplicitCastExpr *Cast) override {
      clang::QualType From = Cast->getSubExpr()->getType();
      clang::QualType To = Cast->getType();
      if (Cast->isInstantiationDependent() ||
          Sources->isInSystemHeader(Cast->getExprLoc()))
        return true;
      if (From->isVoidPointerType() && To->isFunctionPointerType())
        Loaded.push_back(To);
      else if (To->isPointerType() && To->getPointeeType()->isVoidPointerType())
        Loaded.push_back(From);
      else if (const auto *Call = dyn_cast<clang::CallExpr>(
                   Cast->getSubExpr()->IgnoreParenImpCasts());
               Call && Loader && Call->getDirectCallee() == Loader)
        Loaded.push_back(To);
      return true;
    }
    bool note(const clang::ValueDecl *D) {
      if (!Seen.insert(D->getCanonicalDecl()).second ||
          D->getDeclContext()->isDependentContext())
        return true;
      if (const auto *V = dyn_cast<clang::VarDecl>(D);
          V && V->hasGlobalStorage() && !V->hasDefinition() && !isOfSystem(V))
        Found.push_back({V, V->getType()});
      const auto *F = dyn_cast<clang::FunctionDecl>(D);
      if (F && is_contained({"dlsym", "dlvsym"}, libraryName(F)))
        Loader = F;
      if (!F || F->isDefined() || F->isPureVirtual() || F->isTemplated() ||
          F->getTemplateInstantiationPattern() || !mayBeInOtherFile(F))
        return true;
      Found.push_back({F, F->getReturnType()});
      for (const clang::ParmVarDecl *P : F->parameters())
        if (clang::QualType Out = P->getType()->getPointeeType();
            !Out.isNull() && Out->isPointerType() && !Out.isConstQualified())
          Found.push_back({F, Out});
      return true;
    }
    const clang::SourceManager *Sources = nullptr;
    const clang::FunctionDecl *Loader = nullptr;
    DenseSet<const clang::Decl *> Seen;
    std::vector<clang::QualType> Loaded;
    std::vector<ForeignSource> Found;
  } V;
  V.Sources = &Context.getSourceManager();
  V.TraverseAST(Context);
  if (V.Loader)
    for (clang::QualType T : V.Loaded)
      V.Found.push_back({V.Loader, T});
  return std::move(V.Found);
}

/// Whether a value of type T may lead to one of a wanted type.
static bool leadsTo(clang::QualType T,
                    function_ref<bool(clang::QualType)> IsWanted,
                    DenseSet<const clang::Type *> &Seen) {
  const clang::Type *Part = T.getCanonicalType()->getBaseElementTypeUnsafe();
  if (!Seen.insert(Part).second)
    return false;
  auto Leads = [&](clang::QualType Next) {
    return leadsTo(Next, IsWanted, Seen);
  };
  if (IsWanted({Part, 0}))
    return true;
  if (Part->isPointerOrReferenceType())
    return Leads(Part->getPointeeType());
  if (const auto *Signature = Part->getAs<clang::FunctionType>())
    return Leads(Signature->getReturnType());
  const clang::RecordDecl *Record = Part->getAsRecordDecl();
  if (const auto *Instance =
          dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(Record);
      Instance && Instance->isInStdNamespace())
    return any_of(Instance->getTemplateArgs().asArray(),
                  [&](const clang::TemplateArgument &Given) {
                    return Given.getKind() == clang::TemplateArgument::Type &&
                           Leads(Given.getAsType());
                  });
  return Record && Record->isCompleteDefinition() &&
         any_of(Record->fields(),
                [&](const clang::FieldDecl *F) { return Leads(F->getType()); });
}

void ModuleLowering::addForeignCallees(
    StringRef Family, function_ref<bool(clang::QualType)> IsWanted,
    function_ref<Thunk()> Make) {
  if (!callsHost())
    return;
  if (!Foreign)
    Foreign = foreignSources(Context);
  Function *F = nullptr;
  for (auto [Source, Gives] : *Foreign) {
    if (DenseSet<const clang::Type *> Seen; !leadsTo(Gives, IsWanted, Seen))
      continue;
    if (!F) {
      Thunk Code = Make();
      if (Code.Callee->isVariadic() || !hasThunk({.Source = Code.Callee}))
        return;
      F = declare({.Source = Code.Callee}, "foreign_");
      F->Parameters.push_back(B.variable("callee", M.Types.u64()));
      F->Description = "what '" + Source->getNameAsString() + "' gives";
      F->InLibrary = true;
      B.Loc = {};
      F->Body = B.collect([&] {
        B.emitText(Stmt::Refuse, message(Diag::NoBody, F->Description));
        if (!F->Result->isVoid())
          B.emit(Stmt::Return, B.zero(F->Result));
      });
      leaveToHost(F, std::move(Code));
    }
    Global *Named = M.addGlobal({.Name = identifier(Source),
                                 .Ty = M.Types.array(M.Types.voidType(), 0),
                                 .Symbol = Mangler.getName(Source)});
    M.Callees.push_back(
        {.Code = F,
         .Key = B.cast(B.addressOf(B.use(Named)), M.Types.u64()),
         .Family = foreignFamily(Family)});
  }
}

void ModuleLowering::addForeignOverriders(const clang::CXXMethodDecl *Method,
                                          StringRef Family) {
  const clang::CXXRecordDecl *Base = Method->getParent();
  if (isa<clang::CXXDestructorDecl>(Method) || Base->isInStdNamespace())
    return;
  addForeignCallees(
      Family,
      [&](clang::QualType T) {
        const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl();
        return Class && Class->hasDefinition() &&
               !Class->isEffectivelyFinal() &&
               (declaresSameEntity(Class, Base) || Class->isDerivedFrom(Base));
      },
      [&] {
        return Thunk{.Callee = Method,
                     .IsIndirect = true,
                     .InTable =
                         static_cast<uint64_t>(tables().slotOffset(Method))};
      });
}

void ModuleLowering::addForeignPointees(clang::QualType Signature,
                                        StringRef Family) {
  const auto *Prototype = Signature->getAs<clang::FunctionProtoType>();
  if (!Prototype ||
      !ForeignSignatures.insert(Signature.getCanonicalType().getTypePtr())
           .second)
    return;
  addForeignCallees(
      Family,
      [&](clang::QualType T) {
        return T->isFunctionProtoType() &&
               Context.hasSameFunctionTypeIgnoringExceptionSpec(T, Signature);
      },
      [&] {
        return Thunk{.Callee = NodeBuilder(Context, {})
                                   .declare(&Context.Idents.get("function"),
                                            Prototype->getReturnType(),
                                            Prototype->getParamTypes(),
                                            Prototype->getExtProtoInfo()),
                     .IsIndirect = true};
      });
}

} // namespace offloadcc
