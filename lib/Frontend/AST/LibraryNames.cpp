#include "LibraryNames.h"

using namespace clang;

namespace offloadcc {

bool isOfSystem(const Decl *D) {
  return D->getASTContext().getSourceManager().isInSystemHeader(
      D->getCanonicalDecl()->getLocation());
}

StringRef libraryName(const FunctionDecl *F) {
  const FunctionDecl *Definition = nullptr;
  const SourceManager &Sources = F->getASTContext().getSourceManager();
  // For C++, glibc declares overloads such as `strchr` with a label.
  bool IsOfC = F->isExternC() || F->getBuiltinID() ||
               (F->hasAttr<AsmLabelAttr>() && !F->isCXXClassMember());
  // glibc gives some of its functions an inline body.
  if (!F->getIdentifier() || !IsOfC ||
      (F->hasBody(Definition) &&
       !Sources.isInSystemHeader(Definition->getLocation())))
    return "";
  // A function that the user declares is the user's, whatever it is called.
  if (!F->getBuiltinID() && !isOfSystem(F))
    return "";
  StringRef Name = F->getName();
  Name.consume_front("__builtin_");
  return Name;
}

bool isStdClass(const CXXRecordDecl *Class, ArrayRef<StringRef> Names) {
  return Class && Class->isInStdNamespace() && Class->getIdentifier() &&
         llvm::is_contained(Names, Class->getName());
}

bool derivesFromStandard(const CXXRecordDecl *Class,
                         ArrayRef<StringRef> Names) {
  auto IsOther = [&](const CXXRecordDecl *Part) {
    return !isStdClass(Part, Names) &&
           !isStdClass(dyn_cast<CXXRecordDecl>(Part->getParent()), Names);
  };
  return Class && (!IsOther(Class) ||
                   (Class->hasDefinition() && !Class->forallBases(IsOther)));
}

} // namespace offloadcc
