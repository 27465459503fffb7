#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_TOKENREWRITE_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_TOKENREWRITE_H

#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

namespace offloadcc {

/// Appends the tokens of a text that has blanks between them, or is one string.
void addTokens(clang::Preprocessor &PP, clang::SourceLocation Loc,
               llvm::StringRef Text, std::vector<clang::Token> &Out);

/// Reads on after one of our keywords, and gives other tokens back to the
/// parser. Those that are kept keep their locations, in macros too.
class TokenRewrite {
public:
  TokenRewrite(clang::Preprocessor &PP, clang::SourceLocation Loc);

  void add(llvm::StringRef Text) { addTokens(PP, Loc, Text, Out); }
  void drop() { PP.Lex(Next); }
  void keep();
  /// Keeps a bracket and all up to its partner, or else one token.
  void keepGroup();
  void dropGroup();
  bool isAt(llvm::StringRef Word) const;
  bool atEnd() const { return Next.is(clang::tok::eof); }
  /// Hands the tokens to the parser, followed by `Next` unless it is unwanted.
  void finish(bool WithNext = true);

  clang::Preprocessor &PP;
  /// What new tokens are attributed to.
  clang::SourceLocation Loc;
  clang::Token Next;
  std::vector<clang::Token> Out;
};

/// Has `#pragma offloadcc Name` start a rewrite.
void onPragma(clang::Preprocessor &PP, llvm::StringRef Name,
              std::function<void(TokenRewrite &)> Rewrite);

} // namespace offloadcc

#endif
