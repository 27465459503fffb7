// Nodes of Clang's AST that only its code generation sees.

#ifndef OFFLOADCC_LIB_FRONTEND_HOST_NODEBUILDER_H
#define OFFLOADCC_LIB_FRONTEND_HOST_NODEBUILDER_H

#include "../ClangHeaders.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace offloadcc {

class NodeBuilder {
public:
  NodeBuilder(clang::ASTContext &Context, clang::SourceLocation Loc)
      : Context(Context), Loc(Loc) {}

  clang::Expr *zero(clang::QualType T) {
    return new (Context) clang::ImplicitValueInitExpr(T);
  }

  clang::Expr *number(uint64_t Value, clang::QualType T) {
    return clang::IntegerLiteral::Create(
        Context, llvm::APInt(Context.getIntWidth(T), Value), T, Loc);
  }

  clang::Expr *cast(clang::CastKind Kind, clang::Expr *E, clang::QualType To) {
    return clang::ImplicitCastExpr::Create(Context, To, Kind, E, nullptr,
                                           clang::VK_PRValue, {});
  }

  clang::Expr *place(clang::ValueDecl *D) {
    return clang::DeclRefExpr::Create(Context, {}, {}, D, false, Loc,
                                      D->getType().getNonReferenceType(),
                                      clang::VK_LValue);
  }

  clang::Expr *address(clang::FunctionDecl *F) {
    return cast(clang::CK_FunctionToPointerDecay, place(F),
                Context.getPointerType(F->getType()));
  }

  clang::FunctionDecl *
  declare(clang::DeclarationName Name, clang::QualType Result,
          llvm::ArrayRef<clang::QualType> Parameters,
          const clang::FunctionProtoType::ExtProtoInfo &More = {}) {
    auto *F = clang::FunctionDecl::Create(
        Context, Context.getTranslationUnitDecl(), Loc, Loc, Name,
        Context.getFunctionType(Result, Parameters, More), nullptr,
        clang::SC_Extern);
    F->setParams(llvm::map_to_vector(Parameters, [&](clang::QualType T) {
      return clang::ParmVarDecl::Create(Context, F, Loc, Loc, nullptr, T,
                                        nullptr, clang::SC_None, nullptr);
    }));
    return F;
  }

  /// Declares whatever has that symbol.
  clang::FunctionDecl *
  function(llvm::StringRef Symbol, clang::QualType Result,
           llvm::ArrayRef<clang::QualType> Parameters,
           const clang::FunctionProtoType::ExtProtoInfo &More = {}) {
    clang::FunctionDecl *F =
        declare(&Context.Idents.get(Symbol), Result, Parameters, More);
    F->addAttr(clang::AsmLabelAttr::CreateImplicit(Context, Symbol));
    return F;
  }

  clang::Expr *call(clang::FunctionDecl *F,
                    llvm::ArrayRef<clang::Expr *> Given) {
    return clang::CallExpr::Create(Context, address(F), Given,
                                   F->getReturnType(), clang::VK_PRValue, Loc,
                                   {});
  }

  clang::Expr *call(llvm::StringRef Symbol, clang::QualType Result,
                    llvm::ArrayRef<clang::Expr *> Given) {
    auto Parameters = llvm::map_to_vector(
        Given, [](const clang::Expr *E) { return E->getType(); });
    return call(function(Symbol, Result, Parameters), Given);
  }

protected:
  clang::ASTContext &Context;
  clang::SourceLocation Loc;
};

} // namespace offloadcc

#endif
