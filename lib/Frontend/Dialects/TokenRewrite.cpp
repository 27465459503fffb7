#include "TokenRewrite.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc {

TokenRewrite::TokenRewrite(Preprocessor &PP, SourceLocation Loc)
    : PP(PP), Loc(Loc) {
  drop();
}

void addTokens(Preprocessor &PP, SourceLocation Loc, StringRef Text,
               std::vector<Token> &Out) {
  for (StringRef Word : llvm::split(Text, Text.starts_with('"') ? '\n' : ' ')) {
    Token &Tok = Out.emplace_back();
    Tok.startToken();
    Tok.setLocation(Loc);
    Tok.setFlag(Token::LeadingSpace);
    Tok.setKind(llvm::StringSwitch<tok::TokenKind>(Word)
#define PUNCTUATOR(Kind, Spelling) .Case(Spelling, tok::Kind)
#include "clang/Basic/TokenKinds.def"
                    .Default(tok::string_literal));
    if (Word.starts_with('"')) {
      PP.CreateString(Word, Tok, Loc, Loc);
    } else if (Tok.is(tok::string_literal)) {
      IdentifierInfo *Name = PP.getIdentifierInfo(Word);
      Tok.setKind(Name->getTokenID());
      Tok.setIdentifierInfo(Name);
    }
  }
}

void TokenRewrite::keep() {
  Out.push_back(Next);
  drop();
}

void TokenRewrite::keepGroup() {
  int Depth = 0;
  while (!atEnd()) {
    Depth += Next.isOneOf(tok::l_brace, tok::l_paren, tok::l_square) -
             Next.isOneOf(tok::r_brace, tok::r_paren, tok::r_square);
    keep();
    if (Depth <= 0)
      return;
  }
}

void TokenRewrite::dropGroup() {
  size_t Kept = Out.size();
  keepGroup();
  Out.resize(Kept);
}

bool TokenRewrite::isAt(StringRef Word) const {
  return Next.is(tok::identifier) &&
         Next.getIdentifierInfo()->getName() == Word;
}

void TokenRewrite::finish(bool WithNext) {
  if (WithNext)
    Out.push_back(Next);
  auto Tokens = std::make_unique<Token[]>(Out.size());
  llvm::copy(Out, Tokens.get());
  PP.EnterTokenStream(std::move(Tokens), Out.size(),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
}

void onPragma(Preprocessor &PP, StringRef Name,
              std::function<void(TokenRewrite &)> Rewrite) {
  struct Handler : PragmaHandler {
    using PragmaHandler::PragmaHandler;
    void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                      Token &) override {
      PP.DiscardUntilEndOfDirective();
      TokenRewrite Tokens(PP, Introducer.Loc);
      Rewrite(Tokens);
    }
    std::function<void(TokenRewrite &)> Rewrite;
  };
  auto *New = new Handler(Name);
  New->Rewrite = std::move(Rewrite);
  PP.AddPragmaHandler("offloadcc", New);
}

} // namespace offloadcc
