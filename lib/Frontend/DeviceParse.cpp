#include "DeviceParse.h"
#include "AST/WrittenSpaces.h"
#include "Dialects/WithDialects.h"
#include "clang/Frontend/FrontendActions.h"

using namespace llvm;

namespace offloadcc {
namespace {

class ErrorCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    if (Level < clang::DiagnosticsEngine::Error)
      return;
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Errors.push_back({Info.getLocation(), Text.str().str()});
    Fatal |= Level == clang::DiagnosticsEngine::Fatal;
  }

  std::vector<ParseError> Errors;
  bool Fatal = false;
};

} // namespace

/// An error inside a function matters only if device code reaches it.
static std::vector<ParseError>
outsideFunctions(clang::ASTContext &Context, std::vector<ParseError> Errors) {
  const clang::SourceManager &Sources = Context.getSourceManager();
  if (!Errors.empty())
    forEachFunction(Context, [&](clang::FunctionDecl *F) {
      clang::SourceRange Body = isa<clang::CXXConstructorDecl>(F)
                                    ? F->getSourceRange()
                                    : F->getBody()->getSourceRange();
      llvm::erase_if(
          Errors, [&](const ParseError &E) { return E.liesIn(Body, Sources); });
    });
  return Errors;
}

DeviceCode parseForDevice(
    const clang::CompilerInvocation &Invocation, const FrontendOptions &Options,
    Reading &How, HostInterface &Host,
    function_ref<void(clang::ASTContext &, ArrayRef<Region>)> OnParsed) {
  auto Device = std::make_shared<clang::CompilerInvocation>(Invocation);
  enterContext(*Device, How.Context);
  Device->getDependencyOutputOpts() = {};
  Device->getFrontendOpts().DisableFree = false;
  Device->getDiagnosticOpts().ErrorLimit = 0;
  Device->getDiagnosticOpts().IgnoreWarnings = true;
  Device->getDiagnosticOpts().ShowCarets = false;
  Device->getLangOpts().SpellChecking = false;
  ErrorCollector Collector;
  clang::CompilerInstance Compiler(Device);
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Collector, /*ShouldOwnClient=*/false);

  DeviceCode Code;
  auto Lower = [&](clang::ASTContext &Context) {
    std::vector<ParseError> Fatal =
        Collector.Fatal || Context.getDiagnostics().getSuppressAllDiagnostics()
            ? Collector.Errors
            : outsideFunctions(Context, Collector.Errors);
    if (How.HasOverloads)
      for (clang::SourceLocation Loc : deviceOnlyInTypes(Context))
        Fatal.push_back({Loc, message(Diag::CannotRetype)});
    std::vector<LeftConstruct> Left;
    std::vector<Region> Regions = findRegions(
        Context, Host.Lambdas, Options.TakesOpenMP ? &Left : nullptr);
    if (Regions.empty() && Context.getLangOpts().CPlusPlus)
      numberLambdas(Context.getTranslationUnitDecl(), Host.Lambdas);
    OnParsed(Context, Regions);
    std::optional<Overloads> Choices;
    if (How.HasOverloads)
      Choices.emplace(How, Collector.Errors);
    auto IR = std::make_shared<Module>();
    std::vector<ParseError> Errors = Collector.Errors;
    ModuleLowering Lowering(Context, *IR, Host, Options, How, Errors,
                            Choices ? &*Choices : nullptr);
    for (const ParseError &E : Fatal)
      Code.ParseErrors.emplace_back(Diag::Refused, Lowering.location(E.Loc),
                                    E.Text);
    if (Fatal.empty()) {
      // Choosing overloads changes the AST, so the library goes first.
      Code.Library = Lowering.library();
      Lowering.lower(Regions);
      Code.IR = IR;
    }
    return false;
  };
  WithDialects<clang::SyntaxOnlyAction> Action(How, Lower);
  Compiler.ExecuteAction(Action);
  return Code;
}

} // namespace offloadcc
