// `//only_for_context` removes whole lines, unbalanced braces and directives
// included, so comment annotations act on the text, before the preprocessor.

#include "Dialects.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr StringLiteral LineWords[] = {"vectorize_over", "end_vectorize",
                                       "only_for_context", "include_file"};
/// Each replacement is as long as its comment.
constexpr std::pair<StringLiteral, StringLiteral> InlineWords[] = {
    {"gpukern", " _GPUKERN_ "},
    {"gpufun", " _GPUFUN_ "},
    {"gpuglmem", "            "},
    {"restrict", " __restrict "}};

bool isWordCharacter(char C) {
  return clang::isAsciiIdentifierContinue(C, /*AllowDollar=*/true) ||
         !isASCII(C);
}

bool isLineEnd(char C) { return clang::isVerticalWhitespace(C); }

class Rewriter {
public:
  Rewriter(StringRef Source, StringRef Context)
      : Original(Source), Plain(Source), Source(Plain), Context(Context) {}

  void token(const clang::Token &Tok, size_t End) {
    StringRef Spelling = Source.take_front(End).take_back(Tok.getLength());
    if (Tok.is(clang::tok::comment)) {
      if (DisabledFrom)
        return;
      if (Spelling.starts_with("//"))
        lineComment(withPlainSpaces(Spelling));
      else
        inlineComment(Spelling);
      return;
    }
    if (Tok.isAtStartOfLine())
      InDirective = Tok.is(clang::tok::hash);
    else if (AfterHash)
      directive(
          Spelling,
          Source.substr(offset(Spelling) + Spelling.size()).split('\n').first);
    AfterHash = InDirective && Tok.isAtStartOfLine();
    if (InDirective || DisabledFrom)
      return;
    if (Tok.isAtStartOfLine())
      Line.clear();
    Line.push_back(Spelling);
    if (Spelling == "VECTORIZE_OVER")
      Open.emplace_back();
    else if (Spelling == "END_VECTORIZE" && !Open.empty())
      Open.pop_back();
  }

  AnnotatedText finish() {
    for (const OpenMap &Map : Open)
      if (!Map.Comment.empty())
        addFinding(Diag::UnpairedMapStart, Map.Comment);
    size_t Copied = 0;
    for (auto &[Old, New] : Edits) {
      Result.Text += Original.slice(Copied, offset(Old));
      Result.Text += New;
      Copied = offset(Old) + Old.size();
    }
    if (!Edits.empty())
      Result.Text += Original.substr(Copied);
    return std::move(Result);
  }

private:
  size_t offset(StringRef Part) const { return Part.data() - Source.data(); }

  void addFinding(Diag Id, StringRef At, const Twine &First = "",
                  const Twine &Second = "") {
    Result.Findings.push_back({Id, offset(At), First.str(), Second.str()});
  }

  /// The later edit wins where two overlap.
  void replace(StringRef Old, const Twine &New) {
    while (!Edits.empty() && offset(Edits.back().first) >= offset(Old))
      Edits.pop_back();
    // A comment that a backslash continues covers several lines.
    std::string Lines =
        Original.substr(offset(Old), Old.size()).drop_until(isLineEnd).str();
    std::ranges::replace_if(Lines, std::not_fn(isLineEnd), ' ');
    Edits.emplace_back(Old, New.str() + Lines);
  }

  /// A continued line and a no-break space part words as a space does.
  StringRef withPlainSpaces(StringRef Comment) {
    char *Text = &Plain[offset(Comment)];
    for (size_t At = 0; At < Comment.size(); ++At) {
      if (Comment.substr(At).starts_with("\xC2\xA0"))
        std::fill_n(Text + At, 2, ' ');
      // Spaces may stand between a backslash and the end of its line.
      if (isLineEnd(Text[At])) {
        size_t From = Comment.take_front(At).rtrim(" \t\f\v").size();
        From -= Text[From - 1] == '\\';
        std::fill(Text + From, Text + At + 1, ' ');
      }
    }
    return Comment;
  }

  /// The code on a comment's line.
  StringRef codeBefore(StringRef Comment) const {
    StringRef Before = Source.take_front(offset(Comment));
    StringRef Code = Before.substr(Before.find_last_of("\r\n") + 1);
    Code.consume_front("\xEF\xBB\xBF");
    return Code;
  }

  void replaceLine(StringRef Comment, const Twine &New) {
    StringRef Code = codeBefore(Comment);
    replace({Code.data(), Code.size() + Comment.size()},
            std::string(Code.size(), ' ') + New);
  }

  /// Each branch of a conditional starts from the same open maps.
  void directive(StringRef Name, StringRef Rest) {
    if (DisabledFrom == OpenAtIf.size() &&
        (Name.starts_with("el") || Name == "endif"))
      DisabledFrom.reset();
    if (!DisabledFrom && Name == "if" && Rest.split('/').first.trim() == "0")
      DisabledFrom = OpenAtIf.size() + 1;
    if (Name.starts_with("if"))
      OpenAtIf.push_back(Open);
    else if (Name.starts_with("el") && !OpenAtIf.empty())
      Open = OpenAtIf.back();
    else if (Name == "endif" && !OpenAtIf.empty())
      OpenAtIf.pop_back();
  }

  bool listsContext(StringRef Names) {
    Result.NamesContexts = true;
    SmallVector<StringRef> Words;
    SplitString(Names.split("//").first, Words);
    for (StringRef Word : Words)
      if (!isContext(Word))
        addFinding(Diag::UnknownContext, Word, Word);
    return is_contained(Words, Context);
  }

  void startMap(StringRef Comment, StringRef Rest) {
    auto [Index, Count] = getToken(Rest.split("//").first);
    Open.push_back({Comment});
    if (!clang::isValidAsciiIdentifier(Index, /*AllowDollar=*/true) &&
        isASCII(Index))
      Count = "";
    if (Count.trim().empty()) {
      addFinding(Diag::MalformedAnnotation, Comment,
                 "//vectorize_over INDEX COUNT");
      return;
    }
    std::string Code =
        (" _VECTORIZE_OVER(" + Index + "," + Count.trim() + ")").str();
    ArrayRef<StringRef> Tokens = ArrayRef(Line).drop_while([&](StringRef Word) {
      return offset(Word) < offset(codeBefore(Comment));
    });
    Open.back().OpenedBrace = !Tokens.empty() && Tokens.back() == "{";
    if (!is_contained(Tokens, Index))
      return replace(Comment, Code);
    // A line such as `int i = 0;` is only for a plain compiler, so it goes.
    // xobjects drops the line, so its users may leave out the semicolon.
    if ((Tokens.back() == ";" || !is_contained(Tokens, "(")) &&
        !is_contained(Tokens, "for"))
      return replaceLine(Comment, Code);
    startMapFromLoop(
        Tokens.drop_until([](StringRef Word) { return Word == "for"; }),
        Comment, Index);
  }

  /// The loop says what the map does, since that is what a plain compiler runs.
  void startMapFromLoop(ArrayRef<StringRef> Tokens, StringRef Comment,
                        StringRef Index) {
    std::optional<AnnotatedLoop> Loop = readAnnotatedLoop(Tokens, Index);
    if (!Loop) {
      addFinding(Diag::IrregularLoop, Tokens.empty() ? Comment : Tokens.front(),
                 Index);
      return replaceLine(Comment, " _VECTORIZE_OVER(" + Index + ",0)");
    }
    StringRef Between =
        Source.slice(offset(Loop->Head) + Loop->Head.size(), offset(Comment));
    replace({Loop->Head.data(),
             Loop->Head.size() + Between.size() + Comment.size()},
            Loop->Start + Between);
    Open.back().OpenedBrace = Loop->Head.ends_with("{");
    Open.back().End = Loop->End;
  }

  void endMap(StringRef Comment) {
    if (Open.empty()) {
      addFinding(Diag::UnpairedMapEnd, Comment);
      return;
    }
    OpenMap Map = Open.pop_back_val();
    StringRef Code = codeBefore(Comment).rtrim();
    if (Map.OpenedBrace && Code.ends_with("}"))
      Comment = Source.slice(offset(Code.take_back()),
                             offset(Comment) + Comment.size());
    replace(Comment, "__offloadcc_end_map " + Map.End);
  }

  void includeFile(StringRef Comment, StringRef Rest) {
    auto [File, Contexts] = Rest.split("for_context");
    File = File.trim();
    if (File.empty() || File.contains('"') || Contexts.trim().empty())
      addFinding(Diag::MalformedAnnotation, Comment,
                 "//include_file FILE for_context CONTEXT...");
    else if (listsContext(Contexts))
      replaceLine(Comment, "#include \"" + File + "\"");
  }

  void lineComment(StringRef Comment) {
    constexpr StringLiteral Guard = "//only_for_context";
    // A guard may follow another comment on its line.
    if (size_t At = Comment.find(Guard); At != StringRef::npos) {
      StringRef Names = Comment.substr(At + Guard.size());
      if (Names.trim().empty() || (At == 0 && isPunct(Names.front()))) {
        addFinding(Diag::MalformedAnnotation, Comment, Guard + " CONTEXT...");
      } else if (clang::isWhitespace(Names.front())) {
        if (!listsContext(Names)) {
          replaceLine(Comment, Comment.rtrim("\\ \t\f\v"));
          return;
        }
        if (At == 0)
          return;
      }
    }
    StringRef Body = Comment.drop_front(2);
    StringRef Word = Body.take_while(isWordCharacter);
    StringRef Rest = Body.drop_front(Word.size());
    if (Word == "vectorize_over")
      startMap(Comment, Rest);
    else if (Word == "end_vectorize")
      endMap(Comment);
    else if (Word == "include_file")
      includeFile(Comment, Rest);
    else if (Word != "only_for_context")
      checkSpelling(Comment, Body.ltrim().take_while(isWordCharacter));
  }

  static bool resembles(StringRef Word, StringRef Known, unsigned Distance) {
    return Word.edit_distance_insensitive(Known, true, Distance) <= Distance;
  }

  void checkSpelling(StringRef Comment, StringRef Word) {
    if (Word == "VECTORIZE_OVER" || Word == "END_VECTORIZE")
      return;
    for (StringRef Known : LineWords)
      if (resembles(Word, Known, 2))
        addFinding(Diag::NearMiss, Comment,
                   Comment.take_front(Word.end() - Comment.begin()),
                   "//" + Known);
  }

  void inlineComment(StringRef Comment) {
    StringRef Word = Comment.substr(2, Comment.size() - 4);
    for (auto [Known, Code] : InlineWords) {
      if (Word == Known)
        replace(Comment, Code);
      // "restricts" and "district" are English, and no typos.
      else if (Known != "restrict" && resembles(Word.trim(), Known, 1))
        addFinding(Diag::NearMiss, Comment, Comment, "/*" + Known + "*/");
    }
  }

  StringRef Original;
  /// A copy of the same length, in which `withPlainSpaces` works.
  std::string Plain;
  StringRef Source, Context;
  AnnotatedText Result;
  std::vector<std::pair<StringRef, std::string>> Edits;
  struct OpenMap {
    /// What began it; empty if the macro did.
    StringRef Comment;
    bool OpenedBrace = false;
    std::string End;
  };
  SmallVector<OpenMap, 2> Open;
  std::vector<SmallVector<OpenMap, 2>> OpenAtIf;
  /// The tokens of the latest line that has any.
  SmallVector<StringRef> Line;
  /// How deep the `#if 0` lies that the text is inside of.
  std::optional<size_t> DisabledFrom;
  bool InDirective = false, AfterHash = false;
};

} // namespace

AnnotatedText applyCommentAnnotations(StringRef Source, StringRef Context,
                                      const clang::LangOptions &Language) {
  Rewriter R(Source, Context);
  clang::LangOptions WithLineComments = Language;
  WithLineComments.LineComment = true;
  clang::Lexer Lexer(clang::SourceLocation(), WithLineComments, Source.begin(),
                     Source.begin(), Source.end());
  Lexer.SetCommentRetentionState(true);
  clang::Token Tok;
  for (Lexer.LexFromRawLexer(Tok); Tok.isNot(clang::tok::eof);
       Lexer.LexFromRawLexer(Tok))
    R.token(Tok, Lexer.getCurrentBufferOffset());
  return R.finish();
}

} // namespace offloadcc
