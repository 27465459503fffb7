// The keywords of Offload C++. Each is a macro for a pragma, whose handler
// turns it into code that Clang accepts.

#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_SYNTAX_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_SYNTAX_H

#include "Dialects.h"
#include "TokenRewrite.h"

namespace offloadcc {

/// Whether what follows `__offload` is a block, and not a function.
bool startsBlock(const TokenRewrite &Tokens);
void rewriteBlock(TokenRewrite &Tokens, const Reading &How, bool Blocking);
/// Keeps a body in braces, or only what the host needs of it.
void rewriteDeviceBody(TokenRewrite &Tokens, const Reading &How);

void rewriteOuter(TokenRewrite &Tokens, Reading &How);
void rewriteOverload(TokenRewrite &Tokens, Reading &How);

} // namespace offloadcc

#endif
