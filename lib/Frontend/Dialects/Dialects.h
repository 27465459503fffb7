// What makes Clang's preprocessor read the two dialects, in each context.

#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_DIALECTS_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_DIALECTS_H

#include "offloadcc/Frontend/Frontend.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Lex/Token.h"

namespace clang {
class CompilerInstance;
class LangOptions;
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
  /// The tokens that the parser was given: all in the device's parse, and
  /// otherwise only the latest.
  std::vector<clang::Token> Tokens;

  /// A number for each way of placing `__outer` in a signature.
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

// Contexts.cpp

constexpr llvm::StringLiteral ContextPrefix = "XO_CONTEXT_";

bool isContext(llvm::StringRef Name);
/// A macro that this context defines, and no other.
llvm::StringRef ownMacroOf(llvm::StringRef Context);
/// Sets the macros and language options of a context.
void enterContext(clang::CompilerInvocation &Invocation,
                  llvm::StringRef Context);

// Preprocess.cpp

/// Runs a job of `-E` or `-M`. The unit's output is the text, which compiles to
/// the same program as the file does.
std::optional<TranslationUnit>
preprocess(const clang::CompilerInvocation &Invocation,
           const FrontendOptions &Options);

// CommentAnnotations.cpp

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

// AnnotatedLoop.cpp

/// The map that does what the `for` on the line of a `//vectorize_over` does.
struct AnnotatedLoop {
  /// From `for` to its closing bracket, or to the brace after that.
  llvm::StringRef Head;
  /// What takes the place of that, and what follows the end of the map.
  std::string Start, End;
};

/// The tokens start with `for`, and are spellings within one text. Nothing if
/// the loop does not take `Index` to a bound by equal steps.
std::optional<AnnotatedLoop>
readAnnotatedLoop(llvm::ArrayRef<llvm::StringRef> Tokens,
                  llvm::StringRef Index);

} // namespace offloadcc

#endif
