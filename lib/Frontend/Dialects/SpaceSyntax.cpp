// `__outer` becomes the attribute `noderef`, which stands where `const` can and
// is only sugar. After a member function it becomes `__restrict`.
//
// `__offload` on a function becomes `enable_if` attributes. They let it
// overload a function of the same signature, and win a tie against it. There
// are more of them for each other way of placing `__outer`, so that those
// overload each other too. Their condition says whether the function is seen.

#include "../AST/WrittenSpaces.h"
#include "Syntax.h"
#include "clang/Sema/IdentifierResolver.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {

void rewriteOuter(TokenRewrite &T, Reading &How) {
  const SourceManager &Sources = T.PP.getSourceManager();
  // libstdc++ has variables of this name.
  SourceLocation At = Sources.getExpansionLoc(T.Loc);
  if (Sources.isInSystemHeader(At) &&
      StringRef(Sources.getPresumedLoc(At).getFilename()).contains("/c++/")) {
    T.add("__outer");
    T.Out.back().setFlag(Token::DisableExpand);
    T.finish();
    return;
  }
  while (T.Next.isOneOf(tok::kw_const, tok::kw_volatile, tok::amp, tok::ampamp))
    T.keep();
  std::vector<Token> Qualifiers = std::exchange(T.Out, {});
  bool Trails =
      T.Next.isOneOf(tok::l_brace, tok::semi, tok::equal, tok::arrow,
                     tok::kw_noexcept, tok::kw_throw, tok::kw_requires,
                     tok::kw_try, tok::kw___attribute) ||
      T.isAt("override") || T.isAt("final");
  // `typedef int __outer &R;` ends in a name, but `using R = int __outer &;`
  // does not.
  auto Before = llvm::find_if(llvm::reverse(How.Tokens), [](const Token &Tok) {
    return Tok.isOneOf(tok::r_paren, tok::kw_using, tok::semi, tok::l_brace);
  });
  if (Trails && !How.InOverload && Before != How.Tokens.rend() &&
      Before->is(tok::kw_using))
    Trails = false;
  if (Trails)
    How.OuterMethods.push_back(T.Loc);
  T.add(Trails ? "__restrict" : "__attribute__ ( ( noderef ) )");
  llvm::append_range(T.Out, Qualifiers);
  T.finish();
}

/// Whether a token says that something is outer, itself or as a type's name.
static bool saysOuter(const Token &Tok, Preprocessor &PP, const Reading &How) {
  if (Tok.is(tok::kw_restrict))
    return llvm::is_contained(How.OuterMethods, Tok.getLocation());
  if (Tok.isNot(tok::identifier))
    return false;

  // The declarations in scope hang on the identifier itself.
  IdentifierResolver InScope(PP);
  auto Nearest = InScope.begin(Tok.getIdentifierInfo());
  const auto *Alias =
      Nearest == InScope.end() ? nullptr : dyn_cast<TypedefNameDecl>(*Nearest);
  return Tok.getIdentifierInfo()->isStr("noderef") ||
         (Alias && (isWrittenOuter(Alias->getUnderlyingType()) ||
                    pointsToOuter(Alias->getUnderlyingType())));
}

/// Where `__outer` stands in the parameters and qualifiers of a declarator, as
/// counts of the commas and stars before it. They are counted from the end,
/// since a definition outside its class starts otherwise.
static std::string placesOfOuter(ArrayRef<Token> Declarator, Preprocessor &PP,
                                 const Reading &How) {
  std::string Places;
  unsigned Parameter = 0, Level = 0;
  int Depth = 0;
  for (const Token &Tok : llvm::reverse(Declarator)) {
    Depth += Tok.is(tok::r_paren) - Tok.is(tok::l_paren);
    if (Depth == 1 && Tok.is(tok::comma))
      ++Parameter, Level = 0;
    Level += Tok.isOneOf(tok::star, tok::amp, tok::ampamp) && Depth > 0;
    if (saysOuter(Tok, PP, How))
      Places += Tok.is(tok::kw_restrict)
                    ? "this"
                    : llvm::formatv("{0}.{1} ", Parameter, Level).str();
  }
  return Places;
}

static void keepTemplateHead(TokenRewrite &T) {
  while (T.Next.is(tok::kw_template)) {
    T.keep();
    int Angles = 0;
    do {
      Angles += T.Next.is(tok::less) - T.Next.is(tok::greater) -
                2 * T.Next.is(tok::greatergreater);
      T.keepGroup();
    } while (Angles > 0 && !T.atEnd());
  }
}

/// Keeps a declaration up to its body, initialisers or `;`. Returns the tokens
/// from its parameters on, without default arguments or the result's type.
static std::vector<Token> keepDeclarator(TokenRewrite &T) {
  std::vector<Token> Signature;
  bool InResult = false;
  while (!T.atEnd() && !T.Next.isOneOf(tok::l_brace, tok::semi, tok::colon,
                                       tok::r_brace, tok::kw_try)) {
    // The host must not find a constant to be other than the device does.
    if (T.Next.is(tok::kw_constexpr)) {
      T.drop();
      if (T.Next.isNot(tok::kw_inline))
        T.add("inline");
      continue;
    }
    // It must not be an error until the spaces are known.
    if (T.Next.is(tok::kw_delete) && !T.Out.empty() &&
        T.Out.back().is(tok::equal)) {
      T.Out.pop_back();
      T.drop();
      continue;
    }
    size_t First = T.Out.size();
    bool IsArgument =
        First > 0 && T.Out.back().isOneOf(tok::kw___attribute, tok::kw_decltype,
                                          tok::kw_noexcept, tok::kw_explicit);
    InResult |=
        T.Next.isOneOf(tok::arrow, tok::kw_requires) && !Signature.empty();
    bool Wanted = !InResult && !IsArgument &&
                  T.Next.isOneOf(tok::l_paren, tok::kw_restrict);
    T.keepGroup();
    bool InDefault = false;
    int Depth = 0;
    for (const Token &Tok : ArrayRef(T.Out).drop_front(First)) {
      Depth += Tok.isOneOf(tok::l_paren, tok::l_brace) -
               Tok.isOneOf(tok::r_paren, tok::r_brace);
      if (Depth == 0 || (Depth == 1 && Tok.isOneOf(tok::equal, tok::comma)))
        InDefault = Depth == 1 && Tok.is(tok::equal);
      if (Wanted && !InDefault)
        Signature.push_back(Tok);
    }
  }
  return Signature;
}

/// Up to the brace that follows none of the members' names.
static void keepInitialisers(TokenRewrite &T) {
  while (!T.atEnd() && T.Next.isNot(tok::semi) &&
         !(T.Next.is(tok::l_brace) &&
           T.Out.back().isOneOf(tok::r_paren, tok::r_brace, tok::ellipsis)))
    T.keepGroup();
}

void rewriteOverload(TokenRewrite &T, Reading &How) {
  if (!T.PP.getLangOpts().CPlusPlus)
    report(T.PP.getDiagnostics(), T.Loc, Diag::OverloadInC);
  else
    How.HasOverloads = true;
  llvm::SaveAndRestore Inside(How.InOverload, true);
  keepTemplateHead(T);
  std::vector<Token> Head = std::exchange(T.Out, {});
  while (T.Next.is(tok::l_square))
    T.keepGroup();
  llvm::append_range(Head, std::exchange(T.Out, {}));

  std::string Places = placesOfOuter(keepDeclarator(T), T.PP, How);
  std::vector<Token> Declarator = std::exchange(T.Out, std::move(Head));
  T.add("__attribute__ ( ( unused , annotate ( \"offloadcc.device\" ) ) )");
  // As a qualifier it would count against the function when calls are ranked.
  if (std::erase_if(Declarator, [&](const Token &Tok) {
        return Tok.is(tok::kw_restrict) && saysOuter(Tok, T.PP, How);
      }))
    T.add("__attribute__ ( ( annotate ( \"offloadcc.outer\" ) ) )");
  unsigned Rank = How.Ranks.try_emplace(Places, How.Ranks.size()).first->second;
  for (unsigned I = 0; I <= Rank; ++I) {
    T.add("__attribute__ ( ( enable_if (");
    T.add(How.For == Reading::Device ? "true" : "false");
    T.add(",");
    T.add("\"an '__offload' function exists on the device only\"");
    T.add(") ) )");
  }
  llvm::append_range(T.Out, Declarator);
  if (How.For == Reading::Host) {
    if (T.Next.is(tok::colon))
      keepInitialisers(T);
    if (T.Next.is(tok::l_brace)) {
      T.dropGroup();
      T.add("{ __builtin_trap ( ) ; }");
    }
  }
  T.finish();
}

} // namespace offloadcc
