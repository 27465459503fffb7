#include "ModuleLowering.h"
#include "clang/Sema/Sema.h"

namespace offloadcc {

void ModuleLowering::instantiate(const clang::FunctionDecl *Wanted) {
  auto *F = const_cast<clang::FunctionDecl *>(Wanted);
  constexpr auto Elsewhere = clang::TSK_ExplicitInstantiationDeclaration;
  // A library leaves the host's AST as it is.
  if (IsLibrary || F->hasBody() ||
      F->getTemplateSpecializationKind() != Elsewhere)
    return;
  F->setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation);
  How.Sema->InstantiateFunctionDefinition(F->getLocation(), F,
                                          /*Recursive=*/true);
  F->setTemplateSpecializationKind(Elsewhere);
}

} // namespace offloadcc
