// The host's side of a file. Each region becomes a call of its glue function,
// and the object gets the symbols that the glue and the link step need.

#ifndef OFFLOADCC_LIB_FRONTEND_HOST_HOST_H
#define OFFLOADCC_LIB_FRONTEND_HOST_HOST_H

#include "../AST/HostVariables.h"
#include "../HostInterface.h"
#include "offloadcc/Frontend/Frontend.h"
#include "clang/AST/ASTConsumer.h"
#include "llvm/IR/Module.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace offloadcc {

class DeferringConsumer;

// HostCalls.cpp

/// Rewrites the AST, which code generation must not have seen yet.
void replaceRegions(clang::ASTContext &Context, llvm::ArrayRef<Region> Regions,
                    const HostInterface &Host);

/// Reports a variable whose type the device has read otherwise. `Types` is by
/// declarationKey.
void checkType(const clang::ValueDecl *D,
               const llvm::StringMap<std::string> &Types);

// HostSymbols.cpp

/// Before code generation: has it emit what device code shares with the host,
/// under names that the glue can use. Reports a variable whose type differs.
void requestSharedSymbols(clang::ASTContext &Context, clang::ASTConsumer &Host,
                          const HostInterface &Interface);

/// After it: lets the glue see those symbols, and adds the ones that the host
/// defines to `Defined`.
void exposeSharedSymbols(llvm::Module &Host, const HostInterface &Interface,
                         llvm::StringSet<> &Defined);

/// Gives what is private to the host's object a second name, which all of the
/// program or shared library can see.
void exposeAs(llvm::GlobalValue &Value, llvm::StringRef Symbol);

// Thunks.cpp

/// Hands the thunks to `Consumer`, which leads to `Generator`. It takes their
/// statements from the regions, which must have been replaced.
void addThunks(clang::ASTContext &Context, DeferringConsumer &Consumer,
               clang::CodeGenerator &Generator, const HostInterface &Interface);

/// After code generation: drops those that the unit's code does not call.
void pruneThunks(llvm::Module &Host, const HostInterface &Interface,
                 const TranslationUnit &Unit);

// LibrarySymbols.cpp

/// Keeps the host's objects and functions that the unit's libraries refer to,
/// and lets other objects see the private ones. Notes them in the unit.
void exposeLibrarySymbols(llvm::Module &Host, HostInterface &Interface,
                          TranslationUnit &Unit);

void addForLinking(llvm::Module &Host, const ForLinking &Additions);

} // namespace offloadcc

#endif
