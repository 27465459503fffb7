#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_WITHDIALECTS_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_WITHDIALECTS_H

#include "Dialects.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"

namespace offloadcc {

/// Keeps declarations from code generation until the whole file is parsed and
/// a callback has seen the AST. So one parse serves both sides.
class DeferringConsumer : public clang::MultiplexConsumer {
  using Base = clang::MultiplexConsumer;

public:
  /// Returns whether code generation is to go on.
  using Parsed = std::function<bool(clang::ASTContext &)>;

  DeferringConsumer(std::unique_ptr<clang::ASTConsumer> Inner, Parsed First)
      : Base(std::move(Inner)), First(std::move(First)) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef D) override {
    defer([=, this] { Base::HandleTopLevelDecl(D); });
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl *D) override {
    defer([=, this] { Base::HandleInlineFunctionDefinition(D); });
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *D) override {
    defer([=, this] { Base::HandleCXXStaticMemberVarInstantiation(D); });
  }
  void HandleTagDeclDefinition(clang::TagDecl *D) override {
    defer([=, this] { Base::HandleTagDeclDefinition(D); });
  }
  void CompleteTentativeDefinition(clang::VarDecl *D) override {
    defer([=, this] { Base::CompleteTentativeDefinition(D); });
  }
  void CompleteExternalDeclaration(clang::DeclaratorDecl *D) override {
    defer([=, this] { Base::CompleteExternalDeclaration(D); });
  }
  void HandleVTable(clang::CXXRecordDecl *D) override {
    defer([=, this] { Base::HandleVTable(D); });
  }

  void HandleTranslationUnit(clang::ASTContext &Context) override {
    if (!First(Context))
      return;
    for (size_t I = 0; I < Deferred.size(); ++I)
      Deferred[I]();
    Base::HandleTranslationUnit(Context);
  }

  void defer(std::function<void()> F) { Deferred.push_back(std::move(F)); }

private:
  Parsed First;
  std::deque<std::function<void()>> Deferred;
};

/// One of Clang's actions, reading the dialects as one context does.
template <typename Base> class WithDialects : public Base {
public:
  explicit WithDialects(Reading &How, DeferringConsumer::Parsed OnParsed = {})
      : How(How), OnParsed(std::move(OnParsed)) {}

  DeferringConsumer *Consumer = nullptr;

  bool BeginSourceFileAction(clang::CompilerInstance &Compiler) override {
    installDialects(Compiler, How);
    return Base::BeginSourceFileAction(Compiler);
  }

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler,
                    llvm::StringRef File) override {
    std::unique_ptr<clang::ASTConsumer> Inner =
        Base::CreateASTConsumer(Compiler, File);
    if (!Inner || !OnParsed)
      return Inner;
    auto Made = std::make_unique<DeferringConsumer>(
        std::move(Inner), [&](clang::ASTContext &Context) {
          How.Sema = &Compiler.getSema();
          return OnParsed(Context);
        });
    Consumer = Made.get();
    return Made;
  }

private:
  Reading &How;
  DeferringConsumer::Parsed OnParsed;
};

} // namespace offloadcc

#endif
