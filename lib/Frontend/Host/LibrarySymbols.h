// What the host's object needs so that its library can be linked.

#ifndef OFFLOADCC_LIB_FRONTEND_HOST_LIBRARYSYMBOLS_H
#define OFFLOADCC_LIB_FRONTEND_HOST_LIBRARYSYMBOLS_H

#include "HostSymbols.h"
#include "offloadcc/Frontend/Frontend.h"

namespace offloadcc {

/// Keeps the host's objects and functions that the unit's libraries refer to,
/// and lets other objects see the private ones. Notes them in the unit.
void exposeLibrarySymbols(llvm::Module &Host, HostInterface &Interface,
                          TranslationUnit &Unit);

void addForLinking(llvm::Module &Host, const ForLinking &Additions);

} // namespace offloadcc

#endif
