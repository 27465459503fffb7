#ifndef OFFLOADCC_LIB_FRONTEND_MODULELOWERING_LOWERLIBRARY_H
#define OFFLOADCC_LIB_FRONTEND_MODULELOWERING_LOWERLIBRARY_H

#include "ModuleLowering.h"

namespace offloadcc {

/// Lowers all that device code in other files may reach. It reports nothing,
/// and leaves the AST as it is. Null unless the options ask for linking.
std::shared_ptr<Module> lowerLibrary(clang::ASTContext &Context,
                                     HostInterface &Host,
                                     const FrontendOptions &Options,
                                     const Reading &How,
                                     llvm::ArrayRef<ParseError> Errors);

} // namespace offloadcc

#endif
