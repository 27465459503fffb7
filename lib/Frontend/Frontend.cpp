#include "offloadcc/Frontend/Frontend.h"
#include "DeferringConsumer.h"
#include "Dialects.h"
#include "HostCalls.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc {
namespace {

using Parsed = std::function<void(clang::ASTContext &)>;

/// One of Clang's actions, reading the dialects as one context does.
template <typename Base> class WithDialects : public Base {
public:
  explicit WithDialects(Reading &How, Parsed OnParsed = {})
      : How(How), OnParsed(std::move(OnParsed)) {}

  bool BeginSourceFileAction(clang::CompilerInstance &Compiler) override {
    installDialects(Compiler, How);
    return Base::BeginSourceFileAction(Compiler);
  }

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler,
                    StringRef File) override {
    std::unique_ptr<clang::ASTConsumer> Inner =
        Base::CreateASTConsumer(Compiler, File);
    if (!Inner || !OnParsed)
      return Inner;
    return std::make_unique<DeferringConsumer>(std::move(Inner), OnParsed);
  }

private:
  Reading &How;
  Parsed OnParsed;
};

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

/// Runs a callback on the host's LLVM module before it is optimised.
struct InspectModule : PassInfoMixin<InspectModule> {
  PreservedAnalyses run(llvm::Module &M, ModuleAnalysisManager &) const {
    Inspect(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::function<void(llvm::Module &)> Inspect;
};

class Job {
public:
  Job(const clang::CompilerInvocation &Invocation,
      const FrontendOptions &Options, DiagnosticPrinter &Printer)
      : Invocation(Invocation), Options(Options), Printer(Printer) {}

  std::optional<TranslationUnit> run() {
    auto Host = std::make_shared<clang::CompilerInvocation>(Invocation);
    enterContext(*Host, HostContext);
    Host->getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        [this](PassBuilder &PB) {
          PB.registerPipelineStartEPCallback(
              [this](ModulePassManager &PM, OptimizationLevel) {
                PM.addPass(
                    InspectModule{{}, [this](llvm::Module &M) { inspect(M); }});
              });
        });
    if (Options.SkipObject)
      Host->getCodeGenOpts().OptimizationLevel = 0;
    clang::CompilerInstance Compiler(Host);
    HostCompiler = &Compiler;
    Compiler.createVirtualFileSystem();
    Compiler.createDiagnostics();
    std::unique_ptr<clang::FrontendAction> Action = hostAction(Compiler);
    if (!Compiler.ExecuteAction(*Action) || Printer.hadErrors())
      return std::nullopt;
    return std::move(Result);
  }

private:
  template <typename Action>
  std::unique_ptr<clang::FrontendAction> action(Parsed OnParsed = {}) {
    return std::make_unique<WithDialects<Action>>(How, std::move(OnParsed));
  }

  std::unique_ptr<clang::FrontendAction>
  hostAction(clang::CompilerInstance &Compiler) {
    Parsed Split = [this](clang::ASTContext &Context) { split(Context); };
    if (Options.SkipObject)
      return action<clang::EmitLLVMOnlyAction>(Split);
    clang::frontend::ActionKind Kind =
        Invocation.getFrontendOpts().ProgramAction;
    if (Kind == clang::frontend::PrintPreprocessedInput)
      return action<clang::PrintPreprocessedAction>();
    if (Kind == clang::frontend::RunPreprocessorOnly)
      return action<clang::PreprocessOnlyAction>();
    if (Kind == clang::frontend::ParseSyntaxOnly)
      return action<clang::SyntaxOnlyAction>(
          [](clang::ASTContext &Context) { findRegions(Context); });
    Compiler.setOutputStream(
        std::make_unique<raw_svector_ostream>(Result.HostOutput));
    if (Kind == clang::frontend::EmitAssembly)
      return action<clang::EmitAssemblyAction>(Split);
    if (Kind == clang::frontend::EmitLLVM)
      return action<clang::EmitLLVMAction>(Split);
    if (Kind == clang::frontend::EmitBC)
      return action<clang::EmitBCAction>(Split);
    return action<clang::EmitObjAction>(Split);
  }

  /// One file may be compiled twice into a program, with other macros or
  /// headers.
  std::string unitId(const clang::SourceManager &Sources) const {
    std::string Identity =
        Invocation.getFrontendOpts().Inputs[0].getFile().str();
    for (const auto &[Macro, Undefined] :
         Invocation.getPreprocessorOpts().Macros)
      Identity += '\n' + Macro;
    for (const auto &Folder : Invocation.getHeaderSearchOpts().UserEntries)
      Identity += '\n' + Folder.Path;
    Identity += join(Invocation.getPreprocessorOpts().Includes, "\n");
    Identity += Sources.getBufferData(Sources.getMainFileID());
    return utohexstr(xxh3_64bits(Identity) >> 16, /*LowerCase=*/true, 12);
  }

  void split(clang::ASTContext &Context) {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    std::vector<Region> Regions = findRegions(Context);
    if (Regions.empty() || Context.getDiagnostics().hasErrorOccurred())
      return;
    Interface.UnitId = unitId(Context.getSourceManager());
    for (const Region &R : Regions)
      if (R.Statement)
        forEachHostVariable(R.Function, [&](const clang::VarDecl *D) {
          Interface.HostVariables.insert(declarationKey(D));
        });
    Result.HostIR = std::make_shared<Module>();
    ModuleLowering(Context, *Result.HostIR, Interface, Options, {})
        .lower(Regions);
    for (const std::string &Name : Options.Contexts)
      Result.Contexts[Name] = How.Sensitive && Name != HostContext
                                  ? readAs(Name)
                                  : DeviceCode{Result.HostIR, {}};
    nameSharedDeclarations(Context, Interface);
    replaceRegions(Context, Regions, Interface);
  }

  DeviceCode readAs(StringRef Name) {
    auto Device = std::make_shared<clang::CompilerInvocation>(Invocation);
    enterContext(*Device, Name);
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
    Reading Own{.Context = Name, .For = Reading::Device};
    WithDialects<clang::SyntaxOnlyAction> Action(
        Own, [&](clang::ASTContext &Context) {
          addDependencies(Context.getSourceManager());
          std::vector<Region> Regions = findRegions(Context);
          auto IR = std::make_shared<Module>();
          ModuleLowering Lowering(Context, *IR, Interface, Options,
                                  Collector.Errors);
          for (const ParseError &E : Collector.Errors)
            if (Collector.Fatal ||
                Context.getDiagnostics().getSuppressAllDiagnostics() ||
                !isInsideFunction(Context, E.Loc))
              Code.ParseErrors.emplace_back(Diag::Refused,
                                            Lowering.location(E.Loc), E.Text);
          if (Code.ParseErrors.empty()) {
            Lowering.lower(Regions);
            Code.IR = IR;
          }
        });
    Compiler.ExecuteAction(Action);
    return Code;
  }

  /// Has -MD list the headers that only another context includes.
  void addDependencies(const clang::SourceManager &Sources) const {
    clang::PPCallbacks &Listeners =
        *HostCompiler->getPreprocessor().getPPCallbacks();
    for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I)
      if (const clang::SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
          Entry.isFile())
        Listeners.HasInclude({}, "", false,
                             Entry.getFile().getContentCache().OrigEntry,
                             Entry.getFile().getFileCharacteristic());
  }

  /// An error there matters only if device code reaches the function.
  static bool isInsideFunction(clang::ASTContext &Context,
                               clang::SourceLocation Loc) {
    const clang::SourceManager &Sources = Context.getSourceManager();
    bool Found = false;
    if (Loc.isValid())
      forEachFunction(Context, [&](clang::FunctionDecl *F) {
        clang::CharSourceRange Body =
            Sources.getExpansionRange(F->getBody()->getSourceRange());
        Found |= Body.isValid() &&
                 Sources.isPointWithin(Sources.getExpansionLoc(Loc),
                                       Body.getBegin(), Body.getEnd());
      });
    return Found;
  }

  /// Code generation has found out which entries the host reaches, and which
  /// globals it defines. Those that were private to it, the glue must now see.
  void inspect(llvm::Module &Host) {
    if (!Result.HostIR)
      return;
    for (const auto &Each : Interface.Symbols) {
      GlobalValue *Value = Host.getNamedValue(Each.second);
      if (!Value || Value->isDeclarationForLinker())
        continue;
      Result.HostSymbols.insert(Each.second);
      if (Value->hasLocalLinkage()) {
        Value->setLinkage(GlobalValue::ExternalLinkage);
        Value->setVisibility(GlobalValue::HiddenVisibility);
        Value->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
      }
    }
    auto Unreached = [&](const Function *Entry) {
      return !Host.getFunction(Entry->Symbol);
    };
    llvm::erase_if(Result.HostIR->Roots, Unreached);
    for (auto &Each : Result.Contexts)
      if (Each.second.IR)
        llvm::erase_if(Each.second.IR->Roots, Unreached);
    if (Result.HostIR->Roots.empty())
      Result.HostIR.reset();
  }

  const clang::CompilerInvocation &Invocation;
  const FrontendOptions &Options;
  DiagnosticPrinter &Printer;
  clang::CompilerInstance *HostCompiler = nullptr;
  Reading How{.Context = HostContext};
  HostInterface Interface;
  TranslationUnit Result;
};

} // namespace

std::optional<TranslationUnit>
runFrontend(const clang::CompilerInvocation &Invocation,
            const FrontendOptions &Options, DiagnosticPrinter &Printer) {
  const clang::FrontendInputFile &Input =
      Invocation.getFrontendOpts().Inputs[0];
  if (Input.getFile() != "-")
    return Job(Invocation, Options, Printer).run();

  // Standard input can be read once, but each context must see it.
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getSTDIN();
  if (!Text) {
    Printer.print({Diag::FileFault, {}, "-", Text.getError().message()});
    return std::nullopt;
  }
  clang::CompilerInvocation FromMemory(Invocation);
  FromMemory.getFrontendOpts().Inputs = {{"<stdin>", Input.getKind()}};
  FromMemory.getPreprocessorOpts().addRemappedFile("<stdin>", Text->get());
  FromMemory.getPreprocessorOpts().RetainRemappedFileBuffers = true;
  return Job(FromMemory, Options, Printer).run();
}

} // namespace offloadcc
