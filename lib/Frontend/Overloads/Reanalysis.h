// Has Clang look at parsed code again, for the sake of overloads by space. This
// is no use that Sema and the parser were made for, so all of it is behind this
// class, and is done only in a parse that generates no code.

#ifndef OFFLOADCC_LIB_FRONTEND_OVERLOADS_REANALYSIS_H
#define OFFLOADCC_LIB_FRONTEND_OVERLOADS_REANALYSIS_H

#include "../AST/StableNames.h"
#include "../Dialects/Dialects.h"
#include "../ModuleLowering/Duplicate.h"

namespace clang {

struct LateParsedTemplate;
} // namespace clang

namespace offloadcc {

/// By the first and last token of a call, the type that it must have.
using CallTypes =
    std::map<std::pair<clang::SourceLocation, clang::SourceLocation>,
             clang::QualType>;

class Reanalysis {
public:
  /// `Errors` is where the parse collects its errors.
  Reanalysis(const Reading &How, std::vector<ParseError> &Errors);
  ~Reanalysis();

  // Reselect.cpp

  /// A call or construction in `In`, resolved as if some functions did not
  /// exist. Null if none fits then.
  const clang::Expr *
  reselect(const clang::Expr *Call, const clang::FunctionDecl *In,
           llvm::ArrayRef<const clang::FunctionDecl *> Hidden);

  // Replay.cpp

  /// F, parsed and instantiated again with each of these calls written as
  /// `((call), __offloadcc_typed<T>())`.
  /// With no types, that is needed only if the first parse had errors in it.
  Definition replay(const clang::FunctionDecl *F, CallTypes Types,
                    llvm::ArrayRef<ParseError> FirstErrors);
  /// The call inside such an expression, or null if E is none.
  static const clang::Expr *typedCall(const clang::Expr *E);

private:
  /// Runs `Build` until its result names nothing that is declared after `End`.
  /// The parse is over, so a lookup sees the whole file.
  const clang::Stmt *asOf(clang::SourceLocation End,
                          llvm::function_ref<const clang::Stmt *()> Build);
  std::vector<clang::Token> tokensOf(const clang::FunctionDecl *Pattern,
                                     const CallTypes &Types);
  Definition analyse(clang::FunctionDecl *Outermost, const CallTypes &Types);
  clang::FunctionDecl *counterpart(const clang::FunctionDecl *F);

  /// Instantiates what has become used. An instance that fails stays callable,
  /// since it may be right with other overloads.
  void finishInstances();
  /// Gives what F declares the numbers that symbols had in its first parse.
  void keepNumbers(clang::FunctionDecl *F);

  clang::Sema &Sema;
  clang::ASTContext &Context;
  const Reading &How;
  std::vector<ParseError> &Errors;
  llvm::DenseMap<clang::SourceLocation, size_t> TokenAt;
  std::vector<std::unique_ptr<clang::LateParsedTemplate>> Parsed;
  llvm::DenseMap<std::pair<const clang::Decl *, clang::SourceLocation>,
                 unsigned>
      Numbers;
  LambdaNumbers Lambdas;
  unsigned ErrorsSeen = 0;
  struct Replayed {
    const clang::FunctionDecl *Source;
    CallTypes Types;
    std::vector<ParseError> Errors;
    Definition Result;
  };
  std::deque<Replayed> Replays;
  /// For a lambda or local class, the replay that made it.
  llvm::DenseMap<const clang::Decl *, const Replayed *> Origins;
};

} // namespace offloadcc

#endif
