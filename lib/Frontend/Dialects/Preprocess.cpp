// A compiler cache takes this text to stand for the file, and a distributed
// build compiles it. So it holds what each of the contexts reads.

#include "WithDialects.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace llvm;

namespace offloadcc {
namespace {

class TextAction : public clang::PreprocessorFrontendAction {
public:
  std::string Text;
  /// Runs when the file is read, and before its dependencies are written.
  std::function<void(clang::CompilerInstance &)> Then;

private:
  void ExecuteAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    raw_string_ostream Out(Text);
    clang::PreprocessorOutputOptions Form =
        Compiler.getPreprocessorOutputOpts();
    Form.ShowCPP |= !Form.ShowMacros;
    clang::DoPrintPreprocessedInput(Compiler.getPreprocessor(), &Out, Form);
    Then(Compiler);
  }
};

bool readText(const clang::CompilerInvocation &Invocation,
              const FrontendOptions &Options, Reading &How,
              clang::FrontendAction &Action) {
  auto Own = std::make_shared<clang::CompilerInvocation>(Invocation);
  enterContext(*Own, How.Context);
  // The prelude's declarations stay out, since compiling reads them again.
  clang::PreprocessorOptions &Macros = Own->getPreprocessorOpts();
  Macros.MacroIncludes.insert(Macros.MacroIncludes.begin(), Options.Prelude);
  Macros.addMacroDef("__OFFLOADCC_PREPROCESS_ONLY__");
  if (How.Context == "cpu_openmp")
    Macros.Includes.insert(Macros.Includes.begin(), "omp.h");
  clang::CompilerInstance Compiler(Own);
  Compiler.createVirtualFileSystem();
  if (How.Context == HostContext) {
    Compiler.createDiagnostics();
  } else {
    Own->getDependencyOutputOpts() = {};
    Compiler.createDiagnostics(new clang::IgnoringDiagConsumer());
  }
  return Compiler.ExecuteAction(Action) &&
         !Compiler.getDiagnostics().hasErrorOccurred();
}

/// What a context reads. If it cannot, that is an error when it is compiled.
std::string textIn(StringRef Context,
                   const clang::CompilerInvocation &Invocation,
                   const FrontendOptions &Options,
                   clang::CompilerInstance &Host) {
  Reading How{.Context = Context};
  WithDialects<TextAction> Action(How);
  Action.Then = [&](clang::CompilerInstance &Compiler) {
    addDependencies(Host, Compiler.getSourceManager());
  };
  if (!readText(Invocation, Options, How, Action))
    Action.Text += "#error this file could not be preprocessed\n";
  return Action.Text;
}

bool hasRegions(StringRef Text) {
  return Text.contains("__offload") || Text.contains("__blockingoffload") ||
         Text.contains("offloadcc.kernel");
}

} // namespace

std::optional<TranslationUnit>
preprocess(const clang::CompilerInvocation &Invocation,
           const FrontendOptions &Options) {
  Reading How{.Context = HostContext};
  WithDialects<TextAction> Action(How);
  std::string Others;
  Action.Then = [&](clang::CompilerInstance &Host) {
    if (Options.OnlyHostContext ||
        Invocation.getPreprocessorOutputOpts().ShowMacros ||
        !(How.Sensitive || (How.HasOpenMP && hasRegions(Action.Text))))
      return;
    StringSet<> Seen = {HostContext};
    for (const std::string &Context : Options.Contexts)
      if (Seen.insert(Context).second)
        Others += formatv("#{0} defined({1})\n{2}",
                          Others.empty() ? "if" : "elif", ownMacroOf(Context),
                          textIn(Context, Invocation, Options, Host));
  };
  if (!readText(Invocation, Options, How, Action))
    return std::nullopt;
  // The readings are matched by their lines.
  if (const clang::PreprocessorOutputOptions &Form =
          Invocation.getPreprocessorOutputOpts();
      !Others.empty() && Form.ShowCPP && !Form.ShowLineMarkers) {
    clang::CompilerInvocation Marked(Invocation);
    Marked.getPreprocessorOutputOpts().ShowLineMarkers = true;
    return preprocess(Marked, Options);
  }
  // Clang takes the file's name from a first line that is a line marker.
  StringRef First = StringRef(Action.Text).split('\n').first;
  TranslationUnit Unit;
  if (Others.empty())
    Unit.HostOutput = Action.Text;
  else
    Unit.HostOutput = {First.starts_with("# ") ? First : "",
                       "\n",
                       Others,
                       "#else\n",
                       Action.Text,
                       "#endif\n"};
  return Unit;
}

} // namespace offloadcc
