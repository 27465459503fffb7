#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_DEFERRINGCONSUMER_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_DEFERRINGCONSUMER_H

#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include <deque>
#include <functional>

namespace offloadcc {

/// Keeps declarations from code generation until the whole file is parsed and
/// a callback has had its turn with the AST. So one parse serves both sides.
class DeferringConsumer : public clang::MultiplexConsumer {
  using Base = clang::MultiplexConsumer;

public:
  /// Returns whether code generation is to go on.
  using Parsed = std::function<bool(clang::ASTContext &)>;

  DeferringConsumer(std::unique_ptr<clang::ASTConsumer> Inner, Parsed First)
      : Base(std::move(Inner)), First(std::move(First)) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef D) override {
    later([=, this] { Base::HandleTopLevelDecl(D); });
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl *D) override {
    later([=, this] { Base::HandleInlineFunctionDefinition(D); });
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *D) override {
    later([=, this] { Base::HandleCXXStaticMemberVarInstantiation(D); });
  }
  void HandleTagDeclDefinition(clang::TagDecl *D) override {
    later([=, this] { Base::HandleTagDeclDefinition(D); });
  }
  void CompleteTentativeDefinition(clang::VarDecl *D) override {
    later([=, this] { Base::CompleteTentativeDefinition(D); });
  }
  void CompleteExternalDeclaration(clang::DeclaratorDecl *D) override {
    later([=, this] { Base::CompleteExternalDeclaration(D); });
  }
  void HandleVTable(clang::CXXRecordDecl *D) override {
    later([=, this] { Base::HandleVTable(D); });
  }

  void HandleTranslationUnit(clang::ASTContext &Context) override {
    if (!First(Context))
      return;
    for (size_t I = 0; I < Deferred.size(); ++I)
      Deferred[I]();
    Base::HandleTranslationUnit(Context);
  }

private:
  void later(std::function<void()> F) { Deferred.push_back(std::move(F)); }

  Parsed First;
  std::deque<std::function<void()>> Deferred;
};

} // namespace offloadcc

#endif
