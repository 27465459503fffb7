#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_PREPROCESS_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_PREPROCESS_H

#include "offloadcc/Frontend/Frontend.h"

namespace offloadcc {

/// Runs a job of `-E` or `-M`. The unit's output is the text, which compiles to
/// the same program as the file does.
std::optional<TranslationUnit>
preprocess(const clang::CompilerInvocation &Invocation,
           const FrontendOptions &Options);

} // namespace offloadcc

#endif
