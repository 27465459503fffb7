#include "offloadcc/Frontend/Frontend.h"
#include "AST/LeftOnHost.h"
#include "DeviceParse.h"
#include "Dialects/WithDialects.h"
#include "Host/Host.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr StringLiteral HeaderStandIn = "offloadcc-pch 1\n";

/// Runs a callback on the host's LLVM module before it is optimised.
struct InspectModule : PassInfoMixin<InspectModule> {
  PreservedAnalyses run(llvm::Module &M, ModuleAnalysisManager &) const {
    Inspect(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::function<void(llvm::Module &)> Inspect;
};

bool hasTeams(const clang::LangOptions &Language) {
  return Language.OpenMP && !Language.OpenMPSimd;
}

class Job {
public:
  Job(const clang::CompilerInvocation &Invocation,
      const FrontendOptions &Options, DiagnosticPrinter &Printer)
      : Invocation(Invocation), Options(Options), Printer(Printer),
        TakesAlgorithms(Options.TakesOpenMP) {
    this->Options.TakesOpenMP &= hasTeams(Invocation.getLangOpts());
  }

  std::optional<TranslationUnit> run() {
    bool Succeeded = parseHost();
    if (How.HasOverloads)
      Succeeded = parseDeviceFirst() && parseHost();
    if (Interface.LostLibrary) {
      Diagnostic Lost(Diag::FileFault, {},
                      Invocation.getFrontendOpts().Inputs[0].getFile(),
                      "after an internal error, device code in other files "
                      "cannot call its functions");
      Lost.Level = Severity::Warning;
      Printer.print(Lost);
    }
    if (!Succeeded || Printer.hadErrors())
      return std::nullopt;
    return std::move(Result);
  }

private:
  /// The first parse has only shown that each side needs one of its own.
  bool mustParseApart() const {
    return How.HasOverloads && How.For == Reading::Both;
  }

  bool parseDeviceFirst() {
    Reading Device{.Context = HostContext, .For = Reading::Device};
    How = {.Context = HostContext, .For = Reading::Host};
    DeviceCode Code = parseForDevice(
        Invocation, Options, Device, Interface,
        [&](clang::ASTContext &Context, ArrayRef<Region> Regions) {
          noteHostReading(Context, Regions);
          How.Mentions = mentionsOfCaptures(Regions);
        });
    Printer.print(Code.ParseErrors);
    Result.HostIR = Code.IR;
    Result.HostLibrary = Code.Library;
    return Code.IR != nullptr;
  }

  bool parseHost() {
    auto Host = std::make_shared<clang::CompilerInvocation>(Invocation);
    enterContext(*Host, HostContext);
    if (How.For == Reading::Host)
      Host->getPreprocessorOpts().addMacroDef("__OFFLOADCC_HOST_ALONE__");
    Host->getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        [this](PassBuilder &PB) {
          PB.registerPipelineStartEPCallback(
              [this](ModulePassManager &PM, OptimizationLevel) {
                PM.addPass(
                    InspectModule{{}, [this](llvm::Module &M) { inspect(M); }});
              });
        });
    Host->getCodeGenOpts().EmitDeclMetadata = Options.PrepareLinking != nullptr;
    if (Options.SkipObject)
      Host->getCodeGenOpts().OptimizationLevel = 0;
    std::string MessageText;
    raw_string_ostream Messages(MessageText);
    Messages.enable_colors(true);
    clang::CompilerInstance Compiler(Host);
    HostCompiler = &Compiler;
    Compiler.createVirtualFileSystem();
    Compiler.createDiagnostics(
        new clang::TextDiagnosticPrinter(Messages, Host->getDiagnosticOpts()));
    Compiler.setVerboseOutputStream(Messages);
    std::unique_ptr<clang::FrontendAction> Action = hostAction(Compiler);
    bool Succeeded = Compiler.ExecuteAction(*Action);
    if (!mustParseApart())
      errs() << MessageText;
    return Succeeded;
  }

  template <typename Action>
  std::unique_ptr<clang::FrontendAction>
  action(DeferringConsumer::Parsed OnParsed) {
    auto Made =
        std::make_unique<WithDialects<Action>>(How, std::move(OnParsed));
    HostAction = Made.get();
    HostConsumer = &Made->Consumer;
    return Made;
  }

  std::unique_ptr<clang::FrontendAction>
  hostAction(clang::CompilerInstance &Compiler) {
    auto Split = [this](clang::ASTContext &Context) {
      if (mustParseApart())
        return false;
      split(Context);
      return Result.HostIR || !Options.SkipObject;
    };
    if (Options.SkipObject)
      return action<clang::EmitLLVMOnlyAction>(Split);
    clang::frontend::ActionKind Kind =
        Invocation.getFrontendOpts().ProgramAction;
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
    SmallString<0> Identity = Invocation.getFrontendOpts().Inputs[0].getFile();
    Invocation.getLangOpts().remapPathPrefix(Identity);
    for (const auto &[Macro, Undefined] :
         Invocation.getPreprocessorOpts().Macros)
      Identity += '\n' + Macro;
    Identity += Sources.getBufferData(Sources.getMainFileID());
    for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I)
      if (const clang::SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
          Entry.isFile() && Entry.getFile().getIncludeLoc().isValid() &&
          !clang::SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
        Identity += utohexstr(xxh3_64bits(
            Entry.getFile().getContentCache().getBufferDataIfLoaded().value_or(
                "")));
    return utohexstr(xxh3_64bits(Identity.str()) >> 16, /*LowerCase=*/true, 12);
  }

  /// Notes what the other contexts take from the first reading.
  void noteHostReading(clang::ASTContext &Context, ArrayRef<Region> Regions) {
    Interface.UnitId = unitId(Context.getSourceManager());
    for (const Region &R : Regions)
      if (R.Statement)
        forEachHostVariable(R.Function, nullptr, [&](const clang::VarDecl *D) {
          Interface.HostVariables.insert(declarationKey(D));
        });
  }

  /// Also tells the user of the parallel code that stays on the host.
  std::vector<Region> regionsOf(clang::ASTContext &Context) {
    std::vector<LeftConstruct> Left;
    std::vector<Region> Regions =
        findRegions(Context, Interface.Lambdas,
                    Options.TakesOpenMP && How.HasOpenMP ? &Left : nullptr);
    Printer.print(remarksOn(Context, Left));
    if (TakesAlgorithms && Printer.ShowRemarks)
      Printer.print(remarksOnLeftAlgorithms(Context));
    if (!Options.TakesOpenMP && How.HasOpenMP &&
        hasTeams(Context.getLangOpts()))
      Printer.print(warningsOnTargets(Context));
    return Regions;
  }

  void split(clang::ASTContext &Context) {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    std::vector<Region> Regions = regionsOf(Context);
    if ((Regions.empty() && !Options.PrepareLinking) ||
        Context.getDiagnostics().hasErrorOccurred())
      return;
    // The glue is joined to the object, and would be missing from its bitcode.
    if (clang::CodeGenOptions &Code = HostCompiler->getCodeGenOpts();
        Code.FatLTO && !Regions.empty())
      Code.FatLTO = Code.PrepareForLTO = Code.PrepareForThinLTO = false;
    // An ordinary file's pragmas are not worth reading it again for.
    Result.DependsOnContext =
        !Options.OnlyHostContext &&
        (How.Sensitive ||
         (How.HasOpenMP &&
          any_of(Regions, [](const Region &R) { return !R.Slot; })));
    bool IsReadAgain = Result.DependsOnContext || How.For != Reading::Both;
    Interface.HasNoObject = Options.SkipObject;
    Interface.HasUniqueKeys = IsReadAgain || !Regions.empty();
    if (Regions.empty() && IsReadAgain && Context.getLangOpts().CPlusPlus)
      numberLambdas(Context.getTranslationUnitDecl(), Interface.Lambdas);
    if (How.For == Reading::Both) {
      noteHostReading(Context, Regions);
      Result.HostIR = std::make_shared<Module>();
      ModuleLowering Lowering(Context, *Result.HostIR, Interface, Options, How,
                              {});
      Lowering.lower(Regions);
      Result.HostLibrary = Lowering.library();
    }
    for (const std::string &Name : Options.Contexts)
      Result.Contexts[Name] =
          Result.DependsOnContext && Name != HostContext
              ? readAs(Name)
              : DeviceCode{Result.HostIR, {}, Result.HostLibrary};
    if (Interface.HasUniqueKeys)
      requestSharedSymbols(Context, HostCompiler->getASTConsumer(), Interface);
    replaceRegions(Context, Regions, Interface);
    addThunks(Context, **HostConsumer, *HostAction->getCodeGenerator(),
              Interface);
  }

  DeviceCode readAs(StringRef Name) {
    Reading Device{.Context = Name, .For = Reading::Device};
    return parseForDevice(Invocation, Options, Device, Interface,
                          [&](clang::ASTContext &Context, ArrayRef<Region>) {
                            addDependencies(*HostCompiler,
                                            Context.getSourceManager());
                          });
  }

  /// Code generation has found out which entries the host reaches, and which
  /// globals it defines. Those that were private to it, the glue must now see.
  void inspect(llvm::Module &Host) {
    if (!Result.HostIR)
      return;
    exposeLibrarySymbols(Host, Interface, Result);
    exposeSharedSymbols(Host, Interface, Result.HostSymbols);
    auto Unreached = [&](const Function *Entry) {
      return !Host.getFunction(Entry->Symbol);
    };
    llvm::erase_if(Result.HostIR->Roots, Unreached);
    for (auto &Each : Result.Contexts)
      if (Each.second.IR)
        llvm::erase_if(Each.second.IR->Roots, Unreached);
    pruneThunks(Host, Interface, Result);
    if (Options.PrepareLinking)
      addForLinking(Host, Options.PrepareLinking(Result));
    if (Result.HostIR->Roots.empty())
      Result.HostIR.reset();
  }

  const clang::CompilerInvocation &Invocation;
  FrontendOptions Options;
  DiagnosticPrinter &Printer;
  bool TakesAlgorithms;
  clang::CompilerInstance *HostCompiler = nullptr;
  clang::CodeGenAction *HostAction = nullptr;
  /// It is made once the action has begun.
  DeferringConsumer *const *HostConsumer = nullptr;
  Reading How{.Context = HostContext};
  HostInterface Interface;
  TranslationUnit Result;
};

/// A precompiled header would be read in no context, and without the dialects.
/// So its source is read in its place.
bool readHeadersAsText(clang::CompilerInvocation &Invocation,
                       DiagnosticPrinter &Printer) {
  clang::PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  std::string Compiled = std::exchange(Options.ImplicitPCHInclude, "");
  if (Compiled.empty())
    return true;
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Compiled);
  StringRef Source = File ? (*File)->getBuffer() : "";
  if (!Source.consume_front(HeaderStandIn)) {
    Printer.print({Diag::FileFault,
                   {},
                   Compiled,
                   File ? "not a precompiled header of offloadcc"
                        : File.getError().message()});
    return false;
  }
  if (none_of(Options.Includes, [&](StringRef Other) {
        return sys::fs::equivalent(Other, Source);
      }))
    Options.Includes.insert(Options.Includes.begin(), Source.str());
  return true;
}

/// Checks a header, and leaves its path as its precompiled form.
std::optional<TranslationUnit>
precompileHeader(const clang::CompilerInvocation &Invocation,
                 FrontendOptions Options, DiagnosticPrinter &Printer) {
  Options.SkipObject = true;
  Options.PrepareLinking = nullptr;
  if (!Job(Invocation, Options, Printer).run())
    return std::nullopt;
  SmallString<128> Path = Invocation.getFrontendOpts().Inputs[0].getFile();
  sys::fs::make_absolute(Path);
  return TranslationUnit{.HostOutput = {HeaderStandIn, Path}};
}

std::optional<TranslationUnit> runJob(clang::CompilerInvocation &Invocation,
                                      const FrontendOptions &Options,
                                      DiagnosticPrinter &Printer) {
  using namespace clang::frontend;
  ActionKind Kind = Invocation.getFrontendOpts().ProgramAction;
  if (!readHeadersAsText(Invocation, Printer))
    return std::nullopt;
  if (Kind == PrintPreprocessedInput || Kind == RunPreprocessorOnly)
    return preprocess(Invocation, Options);
  std::vector<std::string> &Includes =
      Invocation.getPreprocessorOpts().Includes;
  Includes.insert(Includes.begin(), Options.Prelude);
  // Clang would expand none of the prelude's macros in the output of -E.
  clang::FrontendInputFile &Input = Invocation.getFrontendOpts().Inputs[0];
  if (Input.isPreprocessed()) {
    Input = {Input.getFile(), Input.getKind().getLanguage()};
    Invocation.getPreprocessorOpts().addMacroDef("__OFFLOADCC_PREPROCESSED__");
  }
  if (Kind == GeneratePCH)
    return precompileHeader(Invocation, Options, Printer);
  std::optional<TranslationUnit> Unit = Job(Invocation, Options, Printer).run();
  if (!Unit || !Unit->HostIR || !is_contained({EmitAssembly, EmitLLVM}, Kind))
    return Unit;
  // Text cannot be joined with the glue.
  Invocation.getFrontendOpts().ProgramAction = EmitBC;
  Invocation.getDiagnosticOpts().IgnoreWarnings = true;
  return Job(Invocation, Options, Printer).run();
}

} // namespace

std::optional<TranslationUnit>
runFrontend(const clang::CompilerInvocation &Invocation,
            const FrontendOptions &Options, DiagnosticPrinter &Printer) {
  const clang::FrontendInputFile &Input =
      Invocation.getFrontendOpts().Inputs[0];
  clang::CompilerInvocation Own(Invocation);
  if (Input.getFile() != "-")
    return runJob(Own, Options, Printer);

  // Standard input can be read once, but each context must see it.
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getSTDIN();
  if (!Text) {
    Printer.print({Diag::FileFault, {}, "-", Text.getError().message()});
    return std::nullopt;
  }
  Own.getFrontendOpts().Inputs = {{"<stdin>", Input.getKind()}};
  Own.getPreprocessorOpts().addRemappedFile("<stdin>", Text->get());
  Own.getPreprocessorOpts().RetainRemappedFileBuffers = true;
  return runJob(Own, Options, Printer);
}

} // namespace offloadcc
