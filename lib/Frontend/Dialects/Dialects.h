// What makes Clang's preprocessor read the two dialects.

#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_DIALECTS_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_DIALECTS_H

#include "offloadcc/IR/Diagnostics.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Lex/Token.h"

namespace clang {
class CompilerInstance;
class LangOptions;
class Preprocessor;
class Sema;
} // namespace clang

namespace offloadcc {

/// Reports one of our diagnostics in line with Clang's own.
void report(clang::DiagnosticsEngine &Engine, clang::SourceLocation Loc,
            Diag Id, llvm::StringRef First = "", llvm::StringRef Second = "");

/// How one parse reads a file, and what it has met on the way.
struct Reading {
  /// One parse serves both sides, unless the file has `__offload` functions.
  /// Then the host's sees neither them nor the device code that may call them.
  enum Side : uint8_t { Both, Device, Host };

  llvm::StringRef Context;
  Side For = Both;
  /// For the host: by bodyKey, statements that mention what a body captures.
  llvm::StringMap<std::vector<std::string>> Mentions;

  /// Set when the file is parsed.
  clang::Sema *Sema = nullptr;
  /// The file looks at the context.
  bool Sensitive = false;
  /// It has a pragma that only the OpenMP context reads.
  bool HasOpenMP = false;
  bool HasOverloads = false;
  /// Where `__outer` trails a member function.
  std::vector<clang::SourceLocation> OuterMethods;
  /// All that the parser was given. For other sides than the device, the last.
  std::vector<clang::Token> Tokens;

  /// By where `__outer` stands in a signature, its number.
  llvm::StringMap<unsigned> Ranks;
  bool InOverload = false;
};

/// Names the body that starts at this brace alike in every parse.
std::string bodyKey(const clang::SourceManager &Sources,
                    clang::SourceLocation Brace);

/// Hooks the dialects into a preprocessor that has not yet entered its main
/// file.
void installDialects(clang::CompilerInstance &Compiler, Reading &How);

/// Has the host's -MD list the headers that another context has included.
void addDependencies(clang::CompilerInstance &Host,
                     const clang::SourceManager &Sources);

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
