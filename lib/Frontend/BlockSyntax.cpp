// `__blockingoffload` is a macro for a pragma, whose handler reads on and gives
//
//   { __offloadcc_begin_block(); { (void)(a); ... } { body } __offloadcc_end();
//   }
//
// back to the parser. Tokens keep their locations, in macros and templates too.

#include "Dialects.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offloadcc {
namespace {

class BlockHandler : public PragmaHandler {
public:
  BlockHandler() : PragmaHandler("block") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                    Token &) override {
    PP.DiscardUntilEndOfDirective();
    Rewrite(PP, Introducer.Loc).run();
  }

private:
  class Rewrite {
  public:
    Rewrite(Preprocessor &PP, SourceLocation Loc) : PP(PP), Loc(Loc) {}

    void run() {
      PP.Lex(Next);
      add(tok::l_brace);
      addCall("__offloadcc_begin_block");
      add(tok::l_brace);
      bool Listed = Next.isNot(tok::l_paren) || list();
      add(tok::r_brace);
      if (Listed && Next.is(tok::l_brace)) {
        body();
      } else {
        report(PP.getDiagnostics(), Next.getLocation(), Diag::MalformedBlock);
        Out.clear();
      }
      if (Next.isNot(tok::semi))
        Out.push_back(Next);
      auto Tokens = std::make_unique<Token[]>(Out.size());
      llvm::copy(Out, Tokens.get());
      PP.EnterTokenStream(std::move(Tokens), Out.size(),
                          /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
    }

  private:
    void add(tok::TokenKind Kind) {
      Token &Tok = Out.emplace_back();
      Tok.startToken();
      Tok.setKind(Kind);
      Tok.setLocation(Loc);
    }

    void addCall(StringRef Marker) {
      add(tok::identifier);
      Out.back().setIdentifierInfo(PP.getIdentifierInfo(Marker));
      for (tok::TokenKind Kind : {tok::l_paren, tok::r_paren, tok::semi})
        add(Kind);
    }

    void keep() {
      Out.push_back(Next);
      PP.Lex(Next);
    }

    bool list() {
      PP.Lex(Next);
      while (Next.isOneOf(tok::identifier, tok::coloncolon, tok::kw_this)) {
        for (tok::TokenKind Kind : {tok::l_paren, tok::kw_void, tok::r_paren})
          add(Kind);
        while (Next.isOneOf(tok::identifier, tok::coloncolon, tok::kw_this))
          keep();
        add(tok::semi);
        if (Next.isNot(tok::comma))
          break;
        PP.Lex(Next);
      }
      if (Next.isNot(tok::r_paren))
        return false;
      PP.Lex(Next);
      return true;
    }

    void body() {
      unsigned Depth = 0;
      do {
        Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
        Loc = Next.getLocation();
        keep();
      } while (Depth > 0 && Next.isNot(tok::eof));
      addCall("__offloadcc_end");
      add(tok::r_brace);
    }

    Preprocessor &PP;
    SourceLocation Loc;
    Token Next;
    std::vector<Token> Out;
  };
};

} // namespace

void installBlockSyntax(Preprocessor &PP) {
  PP.AddPragmaHandler("offloadcc", new BlockHandler());
  // These cannot be macros, since libstdc++ has a parameter called `__outer`.
  std::array Reserved = {PP.getIdentifierInfo("__outer"),
                         PP.getIdentifierInfo("__offload")};
  PP.setTokenWatcher([&PP, Reserved](const Token &Tok) {
    if (Tok.is(tok::identifier) &&
        llvm::is_contained(Reserved, Tok.getIdentifierInfo()) &&
        !PP.getSourceManager().isInSystemHeader(Tok.getLocation()))
      report(PP.getDiagnostics(), Tok.getLocation(), Diag::ReservedWord,
             Tok.getIdentifierInfo()->getName());
  });
}

} // namespace offloadcc
