// What makes Clang's preprocessor read the two dialects.

#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_H

#include "offloadcc/IR/Diagnostics.h"
#include "clang/Basic/Diagnostic.h"

namespace clang {
class CompilerInstance;
class CompilerInvocation;
class LangOptions;
class Preprocessor;
} // namespace clang

namespace offloadcc {

/// Reports one of our diagnostics in line with Clang's own.
void report(clang::DiagnosticsEngine &Engine, clang::SourceLocation Loc,
            Diag Id, llvm::StringRef First = "", llvm::StringRef Second = "");

bool isContext(llvm::StringRef Name);
/// Sets the macros and language options of a context.
void enterContext(clang::CompilerInvocation &Invocation,
                  llvm::StringRef Context);

/// Hooks the dialects into a preprocessor that has not yet entered its main
/// file. `Sensitive` is set if another context might read the file otherwise.
void installDialects(clang::CompilerInstance &Compiler, llvm::StringRef Context,
                     bool &Sensitive);

/// Turns `__blockingoffload` into ordinary code around marker calls.
void installBlockSyntax(clang::Preprocessor &PP);

struct AnnotatedText {
  struct Finding {
    Diag Id;
    size_t Offset;
    std::string First, Second;
  };
  /// The file with its comment annotations turned into code. No line moves.
  /// It is empty if the file has no annotation.
  std::string Text;
  std::vector<Finding> Findings;
  bool NamesContexts = false;
};

/// `Source` must end in a zero byte that it does not count.
AnnotatedText applyCommentAnnotations(llvm::StringRef Source,
                                      llvm::StringRef Context,
                                      const clang::LangOptions &Language);

} // namespace offloadcc

#endif
