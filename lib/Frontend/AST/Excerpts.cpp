#include "Excerpts.h"
#include "Constructs.h"
#include "HostEffects.h"
#include "HostVariables.h"

using namespace clang;

namespace offloadcc {

bool declares(const clang::Stmt *S, const VarDecl *V) {
  return anyNode(S, [&](const clang::Stmt *Node) {
    const auto *Declarations = dyn_cast<DeclStmt>(Node);
    return Declarations && llvm::is_contained(Declarations->decls(), V);
  });
}

bool isThrownByValue(const DeclRefExpr *Use) {
  QualType T = Use->getType();
  const ASTContext &Context = Use->getDecl()->getASTContext();
  if (T->isIntegralOrEnumerationType())
    return Context.getTypeSize(T) <= 64;
  return T->isPointerType() ||
         llvm::is_contained(
             {Context.FloatTy, Context.DoubleTy, Context.LongDoubleTy},
             T->getCanonicalTypeUnqualified());
}

bool isSetting(const clang::Stmt *S) {
  if (const auto *Braces = dyn_cast<CompoundStmt>(S);
      Braces && Braces->size() == 2 && Braces->getLBracLoc().isMacroID() &&
      isa<DeclStmt>(Braces->body_front()))
    S = Braces->body_back();
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && Call->getDirectCallee() &&
         isAnnotated(Call->getDirectCallee(), "offloadcc.native");
}

void forEachSlot(clang::Stmt *&S,
                 llvm::function_ref<void(clang::Stmt *&)> Visit) {
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  for (clang::Stmt *&Child : S->children())
    if (Child && !(Lambda && Child == Lambda->getBody()))
      forEachSlot(Child, Visit);
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(S)) {
    clang::Stmt *Source = Copy->getCommonExpr()->getSourceExpr();
    forEachSlot(Source, Visit);
  }
  Visit(S);
}

namespace {

class ExcerptScan {
public:
  ExcerptScan(const clang::Stmt *S, const FunctionDecl *F,
              const clang::Stmt *Body)
      : Found{S}, F(F), Body(Body) {
    auto *Root = const_cast<clang::Stmt *>(S);
    forEachSlot(Root, [&](clang::Stmt *Node) { Nodes.insert(Node); });
    for (const clang::Stmt *Node : Nodes)
      if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
        Declared.insert_range(Declarations->decls());
      else if (const auto *Handler = dyn_cast<CXXCatchStmt>(Node))
        Declared.insert(Handler->getExceptionDecl());
      else if (const auto *Label = dyn_cast<LabelStmt>(Node))
        Declared.insert(Label->getDecl());
  }

  /// Whether it is all of a kernel, a block or an iteration.
  bool isWhole() const {
    return Found.Code == Body || anyNode(Body, [&](const clang::Stmt *S) {
             std::optional<Marked> Region = Marked::match(S);
             return Region && Region->Body == Found.Code;
           });
  }

  /// Returns false if a jump from outside may lead into S.
  bool findExits(const clang::Stmt *S, bool InLoop, bool InSwitch) {
    const auto *Goto = dyn_cast<GotoStmt>(S);
    const auto *Return = dyn_cast<ReturnStmt>(S);
    if (Return || (Goto && !Declared.contains(Goto->getLabel())) ||
        (isa<ContinueStmt>(S) && !InLoop) ||
        (isa<BreakStmt>(S) && !InLoop && !InSwitch))
      Found.Exits.push_back(S);
    Found.HasResult |= Return && !F->getReturnType()->isVoidType();
    if ((isa<SwitchCase>(S) && !InSwitch) || isa<OMPExecutableDirective>(S) ||
        (isa<LabelStmt, AddrLabelExpr, IndirectGotoStmt>(S) && !isWhole()) ||
        (isa<BreakStmt, ContinueStmt>(S) &&
         cast<LoopControlStmt>(S)->hasLabelTarget() && !isWhole()))
      return false;
    InLoop |= isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
    return isa<LambdaExpr>(S) ||
           llvm::all_of(S->children(), [&](const clang::Stmt *Child) {
             return !Child ||
                    findExits(Child, InLoop, InSwitch || isa<SwitchStmt>(S));
           });
  }

  /// Returns false if one of them cannot be passed.
  bool findVariables(llvm::function_ref<bool(const ValueDecl *)> IsOwn) {
    llvm::DenseSet<const ValueDecl *> Seen;
    for (const clang::Stmt *Node : Nodes) {
      if (const auto *This = dyn_cast<CXXThisExpr>(Node))
        Found.This = This;
      const auto *Ref = dyn_cast<DeclRefExpr>(Node);
      const VarDecl *V =
          Ref ? Ref->getDecl()->getPotentiallyDecomposedVarDecl() : nullptr;
      if (!V || Declared.contains(V) || Ref->isNonOdrUse() ||
          !(V->isLocalVarDeclOrParm() || IsOwn(V)) || V->hasExternalStorage() ||
          !Seen.insert(Ref->getDecl()).second)
        continue;
      if (Ref->refersToBitField() || (V->getTLSKind() && isInRegion(V)))
        return false;
      if (!V->getTLSKind())
        Found.Variables.push_back(Ref);
    }
    return true;
  }

  /// The length of an array is computed where its type is written.
  bool needsOuterLength() const {
    bool HasOuter = false;
    forEachHostArray(F, Body,
                     [&](const std::string &, const VariableArrayType *Array) {
                       HasOuter |= !Nodes.contains(Array->getSizeExpr());
                     });
    auto Varies = [](const clang::Stmt *Node) {
      const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(Node);
      const auto *E = dyn_cast<clang::Expr>(Node);
      return E && (Size ? Size->getTypeOfArgument() : E->getType())
                      ->isVariablyModifiedType();
    };
    return HasOuter && (llvm::any_of(Nodes, Varies) ||
                        llvm::any_of(Declared, [](const Decl *D) {
                          const auto *V = dyn_cast_if_present<VarDecl>(D);
                          return V && V->getType()->isVariablyModifiedType();
                        }));
  }

  Excerpt Found;

private:
  /// The host's own code has no such declaration.
  bool isInRegion(const VarDecl *V) const {
    return isKernel(F) || anyNode(Body, [&](const clang::Stmt *S) {
             return Marked::match(S) && declares(S, V);
           });
  }

  const FunctionDecl *F;
  const clang::Stmt *Body;
  llvm::SetVector<const clang::Stmt *> Nodes;
  llvm::DenseSet<const Decl *> Declared;
};

} // namespace

std::optional<Excerpt>
excerptOf(const clang::Stmt *S, const FunctionDecl *F, const clang::Stmt *Body,
          llvm::function_ref<bool(const ValueDecl *)> IsOwn) {
  if (isa<DeclStmt>(S))
    return std::nullopt;
  ExcerptScan Scan(S, F, Body);
  // Only the host's math sets `errno`, and `setjmp` must outlast its statement.
  if (!Scan.findExits(S, false, false) || !Scan.findVariables(IsOwn) ||
      Scan.needsOuterLength() ||
      (effectsOnHost(S, F->getASTContext()).Code.OfThread && !Scan.isWhole()))
    return std::nullopt;
  return std::move(Scan.Found);
}

} // namespace offloadcc
