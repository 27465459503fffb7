// What code may do that only the host compiles, judged from its source.

#ifndef OFFLOADCC_LIB_FRONTEND_AST_HOSTEFFECTS_H
#define OFFLOADCC_LIB_FRONTEND_AST_HOSTEFFECTS_H

#include "Regions.h"
#include "offloadcc/IR/IR.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace offloadcc {

/// The variables through which code assigns a fixed object, as `p` in
/// `p->count++`. Null stands for `this`.
using UpdatedVariables = llvm::SmallPtrSet<const clang::ValueDecl *, 4>;

struct HostEffects {
  /// All but its symbol.
  HostCode Code;
  UpdatedVariables Updated;
  bool UsesThreadLocal = false;
  /// It may write through a pointer to const.
  bool DropsConst = false;
  /// It writes through no pointer at all.
  bool OnlyReads = false;
};

/// Each follows calls, as far as there are bodies.
HostEffects effectsOnHost(const clang::FunctionDecl *F);
HostEffects effectsOnHost(const clang::Stmt *S, clang::ASTContext &Context);

/// Whether it makes no difference when a static local gets its value, or that
/// it gets one though it is never reached.
bool mayInitialiseEarly(const clang::VarDecl *Static);

/// Whether it is a stream, or a part of one whose virtual functions lie in the
/// standard library.
bool isStreamClass(const clang::CXXRecordDecl *Class);
/// Whether it is a function of a library, and takes such an object.
bool worksOnStream(const clang::FunctionDecl *F);

/// What to use in place of a function of the C library that hides shared state.
/// Empty for other functions.
llvm::StringRef adviceFor(const clang::FunctionDecl *F);

} // namespace offloadcc

#endif
