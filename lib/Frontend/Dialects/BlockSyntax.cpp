// A block becomes
//
//   { begin_block(); { (void)(a); ... } { body } { domain } end(); }
//
// and one that has a handle `({ that; handle(); })`.

#include "Syntax.h"

using namespace clang;

namespace offloadcc {

bool startsBlock(const TokenRewrite &Tokens) {
  if (Tokens.Next.isNot(tok::l_square))
    return Tokens.Next.isOneOf(tok::l_paren, tok::l_brace) ||
           Tokens.isAt("suspended");
  // Two brackets start an attribute.
  Token Second;
  Tokens.PP.Lex(Second);
  Tokens.PP.EnterToken(Second, /*IsReinject=*/true);
  return Second.isNot(tok::l_square);
}

/// Reads the rest of a list, up to `Close`. Returns whether it is well formed.
static bool readList(TokenRewrite &T, tok::TokenKind Close,
                     llvm::function_ref<void()> Item) {
  T.drop();
  while (T.Next.isNot(Close) && !T.atEnd()) {
    Item();
    if (T.Next.isNot(tok::comma))
      break;
    T.drop();
  }
  if (T.Next.isNot(Close))
    return false;
  T.drop();
  return true;
}

static void readVariable(TokenRewrite &T) {
  T.add("( ( void )");
  while (T.Next.isOneOf(tok::identifier, tok::coloncolon, tok::kw_this))
    T.keep();
  if (T.Next.is(tok::ellipsis)) {
    T.add(",");
    T.keep();
  }
  T.add(") ;");
}

/// A call in a generic lambda is not resolved, so a name may stand for all of
/// its overloads.
static void readCallee(TokenRewrite &T) {
  bool Overloads = T.PP.getLangOpts().CPlusPlus;
  T.add(Overloads ? "( void ) [ ] ( auto __take ) { __take (" : "( void ) (");
  if (T.Next.isOneOf(tok::identifier, tok::coloncolon, tok::kw_operator))
    T.add("&");
  for (int Angles = 0;
       !T.atEnd() && !T.Next.isOneOf(tok::r_square, tok::kw_this, tok::semi) &&
       (Angles > 0 || T.Next.isNot(tok::comma));
       T.keepGroup())
    if (T.Out.back().isNot(tok::kw_operator))
      Angles += T.Next.is(tok::less) - T.Next.is(tok::greater) -
                2 * T.Next.is(tok::greatergreater);
  // Every duplicate of a callee is in the set, whatever the space of `this`.
  if (T.Next.is(tok::kw_this))
    T.drop();
  T.add(Overloads ? ") ; } ;" : ") ;");
}

void rewriteDeviceBody(TokenRewrite &T, const Reading &How) {
  if (How.For != Reading::Host) {
    T.keepGroup();
    return;
  }
  std::string Key = bodyKey(T.PP.getSourceManager(), T.Next.getLocation());
  T.dropGroup();
  T.add("{");
  for (const std::string &Statement : How.Mentions.lookup(Key))
    T.add(Statement);
  T.add("}");
}

/// Whether a block with a handle goes on as an expression, or ends a statement
/// whose `;` is left out.
static bool isOperand(const Token &Next, ArrayRef<Token> Before) {
  if (Next.isNot(tok::r_brace))
    return Next.isOneOf(tok::semi, tok::r_paren, tok::comma, tok::colon);
  return Before.size() > 1 &&
         (Before.back().is(tok::comma) ||
          (Before.back().is(tok::l_brace) &&
           Before.drop_back().back().isOneOf(
               tok::equal, tok::r_square, tok::greater, tok::l_paren,
               tok::comma, tok::identifier, tok::kw_return)));
}

void rewriteBlock(TokenRewrite &T, const Reading &How, bool Blocking) {
  bool Suspended = !Blocking && T.isAt("suspended"), WellFormed = true;
  if (Suspended)
    T.drop();
  std::vector<Token> Domain;
  auto ReadDomain = [&] {
    if (!Domain.empty() || T.Next.isNot(tok::l_square))
      return;
    std::swap(Domain, T.Out);
    T.add("{");
    WellFormed &= readList(T, tok::r_square, [&] { readCallee(T); });
    T.add("}");
    std::swap(Domain, T.Out);
  };
  ReadDomain();
  if (!Blocking)
    T.add("__extension__ ( {");
  T.add("{ __offloadcc_begin_block ( ) ; {");
  if (T.Next.is(tok::l_paren))
    WellFormed &= readList(T, tok::r_paren, [&] { readVariable(T); });
  T.add("}");
  ReadDomain();
  if (!WellFormed || T.Next.isNot(tok::l_brace)) {
    report(T.PP.getDiagnostics(), T.Next.getLocation(), Diag::MalformedBlock,
           Blocking ? "__blockingoffload" : "__offload");
    T.Out.clear();
    T.finish();
    return;
  }
  rewriteDeviceBody(T, How);
  T.Loc = T.Out.back().getLocation();
  if (How.For != Reading::Host)
    llvm::append_range(T.Out, Domain);
  T.add("__offloadcc_end ( ) ; }");
  if (!Blocking) {
    T.add(Suspended ? "__offloadcc_suspended" : "__offloadcc_started");
    T.add(isOperand(T.Next, How.Tokens) ? "( ) ; } )" : "( ) ; } ) ;");
  }
  T.finish(!Blocking || T.Next.isNot(tok::semi));
}

} // namespace offloadcc
