#include "RuntimeChoice.h"
#include "offloadcc/System/Installation.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr StringLiteral FullRuntime = "-loffloadcc",
                        CpuRuntime = "-loffloadcc-cpu",
                        LibOmp = "-l:libomp.so.5";

/// What a file needs of the runtime, as bits.
enum Use : uint8_t {
  /// It may load the kernels of others.
  LoadsCode = 1,
  /// It calls the C API, which both libraries have.
  Interface = 2,
  OnCpu = 4,
  /// It needs the record of heap blocks.
  OfHeap = 8
};

/// What the symbols of an input, or of a library behind one, say of it.
struct FileSymbols {
  std::string Path;
  unsigned OfRuntime = 0;
  /// Clang's OpenMP code calls `__kmpc_` functions, which libgomp lacks.
  bool NeedsKmpc = false, HasKmpc = false;
  /// GCC's, LLVM's and Intel's runtimes all define `GOMP_parallel`.
  bool IsOpenMP = false;

  explicit FileSymbols(StringRef File) : Path(File) {
    forEachObject(Path, [&](MemoryBufferRef Object) { read(Object); });
    // An OpenMP runtime loads only its own plugins.
    if (IsOpenMP)
      OfRuntime &= ~LoadsCode;
    // The allocator's hooks work only if the program itself names the runtime.
    if (sys::path::filename(Path) == "liboffloadcc.so.1")
      OfRuntime = OfHeap;
    // A library that cannot be found could do anything.
    if (Path.empty())
      OfRuntime = LoadsCode;
  }

private:
  void note(StringRef Symbol, bool Undefined) {
    (Undefined ? NeedsKmpc : HasKmpc) |= Symbol.starts_with("__kmpc_");
    IsOpenMP |= !Undefined && Symbol == "GOMP_parallel";
    if (Undefined)
      OfRuntime |= StringSwitch<unsigned>(Symbol)
                       .Case("offloadcc_upload", OfHeap)
                       .Case("offloadcc_host_apart", OfHeap)
                       .Case("offloadcc_host_block_size", 0)
                       .Case("offloadcc_run", OnCpu)
                       .StartsWith("offloadcc_call", OnCpu)
                       .StartsWith("offloadcc_openmp_", OnCpu)
                       .StartsWith("offloadcc_", Interface)
                       .StartsWith("offloadThread", Interface)
                       .Case("dlopen", LoadsCode)
                       .Default(0);
  }

  void read(MemoryBufferRef Bytes) {
    using namespace object;
    if (identify_magic(Bytes.getBuffer()) == file_magic::bitcode) {
      if (auto Table = expectedToOptional(readIRSymtab(Bytes)))
        for (const irsymtab::Symbol &S : Table->TheReader.symbols())
          note(S.getName(), S.isUndefined());
      return;
    }
    auto Opened = expectedToOptional(createBinary(Bytes));
    const auto *Object =
        Opened ? dyn_cast<ELFObjectFileBase>(Opened->get()) : nullptr;
    if (!Object)
      return;
    for (const ELFSymbolRef &S : Object->isRelocatableObject()
                                     ? Object->symbols()
                                     : Object->getDynamicSymbolIterators())
      note(expectedToOptional(S.getName()).value_or(""),
           expectedToOptional(S.getSection()) == Object->section_end());
  }
};

/// The runtime for code whose own targets are not known.
StringLiteral defaultRuntime(const Options &Given) {
  return all_of(Given.Targets, [](const Target *T) { return T->isNative(); })
             ? CpuRuntime
             : FullRuntime;
}

/// The OpenMP runtime that is to serve the whole program: the user's libgomp if
/// that is enough, or else another that the link has, or else libomp.
StringRef chooseOpenMP(ArrayRef<FileSymbols> Files) {
  bool NeedsKmpc = any_of(
      Files, [](const FileSymbols &F) { return F.NeedsKmpc && !F.IsOpenMP; });
  for (bool HasKmpc : {NeedsKmpc, true})
    for (const FileSymbols &F : Files)
      if (F.IsOpenMP && F.HasKmpc == HasKmpc)
        return F.Path;
  return LibOmp;
}

} // namespace

std::vector<std::string> linkFlags(const Options &Given) {
  std::string Folder = installedPath("lib");
  std::vector<std::string> Flags = {"-L" + Folder};
  if (StringRef(Folder).contains(','))
    append_values(Flags, "-Xlinker", "-rpath", "-Xlinker", Folder);
  else
    Flags.push_back("-Wl,-rpath," + Folder);
  append_values(Flags, "-Wl,--push-state,--as-needed",
                defaultRuntime(Given).str(), LibOmp.str(), "-lstdc++", "-lm",
                "-Wl,--pop-state");
  for (const Target *T : Given.Targets)
    if (Needs Asked = T->needs(); !Asked.Libraries.empty()) {
      Flags.emplace_back("-Wl,--push-state,--no-as-needed");
      append_range(Flags, Asked.Libraries);
      Flags.emplace_back("-Wl,--pop-state");
    }
  return Flags;
}

size_t beforeCLibrary(ArrayRef<const char *> Arguments) {
  auto Last = find(reverse(Arguments), StringRef("-lc"));
  return Last == Arguments.rend() ? Arguments.size()
                                  : Arguments.rend() - Last - 1;
}

std::vector<std::string> withRuntimes(ArrayRef<const char *> Arguments,
                                      const LinkerInputs &Inputs,
                                      const Options &Given,
                                      DiagnosticPrinter &Printer) {
  std::vector<FileSymbols> Files;
  for (const LinkerInputs::File &Input : Inputs.Files)
    Files.emplace_back(Input.Path);
  for (const std::string &Path : findSharedDependencies(Inputs))
    Files.emplace_back(Path);
  unsigned Found = 0;
  for (const FileSymbols &F : Files)
    Found |= F.OfRuntime;
  auto Caller = find_if(
      Files, [](const FileSymbols &F) { return F.OfRuntime & ~LoadsCode; });
  if (Inputs.Static && Caller != Files.end())
    Printer.print({Diag::FileFault,
                   {},
                   Caller->Path,
                   "it needs offloadcc's runtime, which is a shared library; "
                   "link without -static or -static-pie, and follow "
                   "-Wl,-Bstatic with -Wl,-Bdynamic"});
  if (Inputs.Static)
    return {Arguments.begin(), Arguments.end()};

  // What is added before each argument, and after the last.
  std::vector<std::vector<std::string>> Added(Arguments.size() + 1);
  // Any other OpenMP runtime is left only what the chosen one lacks, and else
  // is not loaded: under OMP_PROC_BIND, loading libgomp binds the process to
  // one core.
  std::string OpenMP = chooseOpenMP(Files).str();
  for (auto [Input, Symbols] : zip_first(Inputs.Files, Files))
    if (Symbols.IsOpenMP && Symbols.Path != OpenMP) {
      append_values(Added[Input.Argument], "--push-state", "--no-as-needed",
                    "-Bdynamic", OpenMP, "--pop-state", "--push-state",
                    "--as-needed");
      Added[Input.LastArgument + 1].emplace_back("--pop-state");
    }

  size_t Ours = beforeCLibrary(Arguments);
  if (Found) {
    std::string Folder = installedPath("lib");
    if (StringRef(Folder).contains(':')) {
      Diagnostic Unnamed(Diag::FileFault, {}, Folder,
                         "a run path cannot hold a colon, so the program will "
                         "not find the runtime there");
      Unnamed.Level = Severity::Warning;
      Printer.print(Unnamed);
    }
    StringRef Runtime = Found & OfHeap  ? FullRuntime
                        : Found & OnCpu ? CpuRuntime
                                        : defaultRuntime(Given);
    append_values(Added[Ours], "-rpath", Folder, "--push-state", "--as-needed",
                  "-Bdynamic", Runtime.str(), OpenMP, "--pop-state");
  }
  std::vector<std::string> Result;
  for (auto [At, Argument] : enumerate(Arguments)) {
    append_range(Result, Added[At]);
    // The C library's allocator would win over the runtime's if it came first.
    if (!Found || At >= Ours || StringRef(Argument) != "-lc")
      Result.emplace_back(Argument);
  }
  append_range(Result, Added.back());
  return Result;
}

} // namespace offloadcc
