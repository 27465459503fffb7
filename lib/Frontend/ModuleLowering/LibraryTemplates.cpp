// The stand-ins of device_library_cxx.h.

#include "../AST/StableNames.h"
#include "../AST/WrittenSpaces.h"
#include "ModuleLowering.h"
#include "clang/Sema/Sema.h"

using namespace llvm;

namespace offloadcc {

const clang::FunctionDecl *
ModuleLowering::libraryInstance(const clang::FunctionDecl *F) {
  if (!M.Cxx || !F->getIdentifier() || F->hasBody() || mayBeInOtherFile(F))
    return nullptr;
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(F);
  std::string Name = "__offloadcc_";
  if (Method)
    Name += identifier(Method->getParent(), "") + "_";
  Name += F->getName();
  auto *Template = Context.getTranslationUnitDecl()
                       ->lookup(&Context.Idents.get(Name))
                       .find_first<clang::FunctionTemplateDecl>();
  if (!Template)
    return nullptr;

  SmallVector<clang::TemplateArgument> Arguments;
  if (hasThis(F))
    Arguments.emplace_back(Method->getThisType().getCanonicalType());
  for (const clang::ParmVarDecl *P : F->parameters())
    Arguments.emplace_back(Context.getCanonicalParamType(P->getType()));
  Arguments.insert(
      Arguments.begin() + 1,
      clang::TemplateArgument(F->getReturnType().getCanonicalType()));
  Arguments.truncate(Template->getTemplateParameters()->size());
  clang::FunctionDecl *Instance = How.Sema->InstantiateFunctionDeclaration(
      Template, clang::TemplateArgumentList::CreateCopy(Context, Arguments),
      F->getLocation());
  if (Instance && !Instance->hasBody())
    How.Sema->InstantiateFunctionDefinition(F->getLocation(), Instance,
                                            /*Recursive=*/true);
  return Instance;
}

} // namespace offloadcc
