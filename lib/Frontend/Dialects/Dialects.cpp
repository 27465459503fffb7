#include "Syntax.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Applies comment annotations to each file before it is read, and watches for
/// code that depends on the context.
class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, Reading &How)
      : PP(PP), Sources(PP.getSourceManager()), How(How) {}

  /// Returns whether the file's text is replaced.
  bool annotate(FileEntryRef File, bool IsSystem) {
    if (!Findings.try_emplace(File).second)
      return false;
    std::optional<llvm::MemoryBufferRef> Buffer =
        Sources.getMemoryBufferForFileOrNone(File);
    StringRef Text = Buffer ? Buffer->getBuffer() : "";
    if (Text.empty() ||
        (IsSystem && !Text.contains("/*gpu") && !Text.contains("for_context") &&
         !Text.contains("//vectorize_over")))
      return false;
    AnnotatedText Annotated =
        applyCommentAnnotations(Text, How.Context, PP.getLangOpts());
    How.Sensitive |= Annotated.NamesContexts;
    Findings[File] = std::move(Annotated.Findings);
    // After an error nothing more is reported, and the text that the offsets
    // refer to is the better one to show.
    if (Annotated.Text.empty() || llvm::any_of(Findings[File], [](auto &F) {
          return severityOf(F.Id) == Severity::Error;
        }))
      return false;
    keepLines(Text, Annotated.Text, Findings[File]);
    Sources.overrideFileContents(File, llvm::MemoryBuffer::getMemBufferCopy(
                                           Annotated.Text, File.getName()));
    return true;
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File)
      annotate(*File, SrcMgr::isSystem(Kind));
  }

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    OptionalFileEntryRef File = Sources.getFileEntryRefForID(Id);
    if (Reason != LexedFileChangeReason::EnterFile || !File)
      return;
    for (const AnnotatedText::Finding &F : std::exchange(Findings[*File], {})) {
      report(PP.getDiagnostics(), Sources.getComposedLoc(Id, F.Offset), F.Id,
             F.First, F.Second);
    }
  }

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    auto *Current = static_cast<Lexer *>(PP.getCurrentLexer());
    if (Current && Current->getBuffer()
                       .substr(Current->getCurrentBufferOffset())
                       .ltrim()
                       .starts_with("omp"))
      How.HasOpenMP = true;
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    noteMacro(Name);
  }
  void Defined(const Token &Name, const MacroDefinition &,
               SourceRange) override {
    noteMacro(Name);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    noteMacro(Name);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    noteMacro(Name);
  }
  void Elifdef(SourceLocation, const Token &Name,
               const MacroDefinition &) override {
    noteMacro(Name);
  }
  void Elifndef(SourceLocation, const Token &Name,
                const MacroDefinition &) override {
    noteMacro(Name);
  }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;

  /// `#if XO_CONTEXT_CL` expands no macro where that one is not defined.
  void If(SourceLocation, SourceRange Condition, ConditionValueKind) override {
    How.Sensitive |= Lexer::getSourceText(Sources.getExpansionRange(Condition),
                                          Sources, PP.getLangOpts())
                         .contains(ContextPrefix);
  }
  void Elif(SourceLocation Loc, SourceRange Condition, ConditionValueKind Value,
            SourceLocation) override {
    If(Loc, Condition, Value);
  }

private:
  void noteMacro(const Token &Name) {
    How.Sensitive |=
        Name.getIdentifierInfo()->getName().starts_with(ContextPrefix);
  }

  /// Moves offsets in the old text to the same line and column of the new.
  static void keepLines(StringRef Old, StringRef New,
                        std::vector<AnnotatedText::Finding> &List) {
    for (AnnotatedText::Finding &F : List) {
      StringRef Before = Old.take_front(F.Offset);
      size_t Start = 0;
      for (size_t Lines = Before.count('\n'); Lines > 0; --Lines)
        Start = New.find('\n', Start) + 1;
      size_t Column = Before.size() - (Before.rfind('\n') + 1);
      F.Offset = std::min({Start + Column, New.find('\n', Start), New.size()});
    }
  }

  Preprocessor &PP;
  SourceManager &Sources;
  Reading &How;
  llvm::DenseMap<FileEntryRef, std::vector<AnnotatedText::Finding>> Findings;
};

} // namespace

void report(DiagnosticsEngine &Engine, SourceLocation Loc, Diag Id,
            StringRef First, StringRef Second) {
  bool Warns = severityOf(Id) == Severity::Warning;
  if (Warns && Engine.getIgnoreAllWarnings())
    return;
  FixItHint Fix;
  if (Id == Diag::NearMiss)
    Fix = FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(
            Loc, Loc.getLocWithOffset(static_cast<int>(First.size()))),
        Second);
  DiagnosticsEngine::Level Level = Warns && !Engine.getWarningsAsErrors()
                                       ? DiagnosticsEngine::Warning
                                       : DiagnosticsEngine::Error;
  Engine.Report(Loc, Engine.getCustomDiagID(Level, "%0"))
      << llvm::formatv(/*Validate=*/false, formatOf(Id), First, Second).str()
      << Fix;
  // What a broken annotation leads the parser to say would only confuse.
  if (!Warns && Id != Diag::JumpAcrossEdge && Id != Diag::NeverStarted)
    Engine.setSuppressAllDiagnostics(true);
}

std::string bodyKey(const SourceManager &Sources, SourceLocation Brace) {
  return Sources.getExpansionLoc(Brace).printToString(Sources) +
         Sources.getSpellingLoc(Brace).printToString(Sources);
}

void addDependencies(CompilerInstance &Host, const SourceManager &Sources) {
  PPCallbacks &Listeners = *Host.getPreprocessor().getPPCallbacks();
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I)
    if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
        Entry.isFile())
      Listeners.HasInclude({}, "", false,
                           Entry.getFile().getContentCache().OrigEntry,
                           Entry.getFile().getFileCharacteristic());
}

static void installKeywords(Preprocessor &PP, Reading &How) {
  onPragma(PP, "block", [&How](TokenRewrite &T) {
    rewriteBlock(T, How, /*Blocking=*/true);
  });
  onPragma(PP, "offload", [&How](TokenRewrite &T) {
    if (startsBlock(T))
      rewriteBlock(T, How, /*Blocking=*/false);
    else
      rewriteOverload(T, How);
  });
  onPragma(PP, "outer", [&How](TokenRewrite &T) { rewriteOuter(T, How); });
  onPragma(PP, "body", [&How](TokenRewrite &T) {
    while (!T.atEnd() && !T.Next.isOneOf(tok::l_brace, tok::semi))
      T.keepGroup();
    bool Returns = !T.Out.empty();
    if (T.Next.is(tok::l_brace)) {
      rewriteDeviceBody(T, How);
      T.Out.pop_back();
      T.add(Returns ? "__builtin_trap ( ) ; }" : "}");
    }
    T.finish();
  });
  PP.setTokenWatcher([&How](const Token &Tok) {
    constexpr size_t Recent = 64;
    if (How.For != Reading::Device && How.Tokens.size() == 2 * Recent)
      How.Tokens.erase(How.Tokens.begin(), How.Tokens.begin() + Recent);
    How.Tokens.push_back(Tok);
  });

  DiagnosticsEngine &Engine = PP.getDiagnostics();
  constexpr diag::Flavor Warning = diag::Flavor::WarningOrError;
  Engine.setSeverityForGroup(Warning, "noderef", diag::Severity::Ignored);
  Engine.setSeverity(diag::warn_noderef_on_non_pointer_or_array,
                     diag::Severity::Ignored, {});
  // A `constexpr` function may have been bound to an `__offload` one.
  if (How.For == Reading::Device)
    Engine.setSeverityForGroup(Warning, "invalid-constexpr",
                               diag::Severity::Ignored);
  // The host cannot tell what device code uses.
  if (How.For == Reading::Host)
    for (StringRef Group :
         {"unused", "unused-parameter", "unused-member-function", "gcc-compat",
          "unneeded-internal-declaration"})
      Engine.setSeverityForGroup(Warning, Group, diag::Severity::Ignored);
}

void installDialects(CompilerInstance &Compiler, Reading &How) {
  Preprocessor &PP = Compiler.getPreprocessor();
  SourceManager &Sources = Compiler.getSourceManager();
  auto Callbacks = std::make_unique<Watcher>(PP, How);
  OptionalFileEntryRef Main =
      Sources.getFileEntryRefForID(Sources.getMainFileID());
  // A file's identity holds its size, so new text needs a new one.
  if (Main && Callbacks->annotate(*Main, /*IsSystem=*/false))
    Sources.setMainFileID(
        Sources.createFileID(*Main, SourceLocation(), SrcMgr::C_User));
  PP.addPPCallbacks(std::move(Callbacks));
  installKeywords(PP, How);
}

} // namespace offloadcc
