#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_WITHDIALECTS_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_WITHDIALECTS_H

#include "DeferringConsumer.h"
#include "Dialects.h"
#include "clang/Frontend/CompilerInstance.h"

namespace offloadcc {

/// One of Clang's actions, reading the dialects as one context does.
template <typename Base> class WithDialects : public Base {
public:
  explicit WithDialects(Reading &How, DeferringConsumer::Parsed OnParsed = {})
      : How(How), OnParsed(std::move(OnParsed)) {}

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
    return std::make_unique<DeferringConsumer>(std::move(Inner),
                                               [&](clang::ASTContext &Context) {
                                                 How.Sema = &Compiler.getSema();
                                                 return OnParsed(Context);
                                               });
  }

private:
  Reading &How;
  DeferringConsumer::Parsed OnParsed;
};

} // namespace offloadcc

#endif
