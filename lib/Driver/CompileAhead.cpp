#include "BuildImages.h"
#include "Error.h"
#include "cuda/CudaCompiler.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using offloadcc::runtime::cuda::Compiler;

namespace offloadcc {

static std::string nameOf(int Capability) {
  return "sm_" + std::to_string(Capability);
}

static void compileCuda(Image &I, const std::string &Architecture,
                        DiagnosticPrinter &Printer) {
  try {
    const Compiler Nvrtc;
    auto Known = map_range(Nvrtc.capabilities(), nameOf);
    if (!is_contained(Known, StringRef(Architecture).rtrim("af").str())) {
      Printer.print({Diag::UnknownArchitecture,
                     {},
                     Architecture,
                     runtime::cuda::versionText(Nvrtc.version()),
                     join(Known, ", ")});
      return;
    }
    auto [Cubin, Ptx] = Nvrtc.compile(
        I.Code.Source, join(I.Code.Flags, " ") + " " + join(I.LinkFlags, " "),
        Architecture);
    std::map<std::string, std::string> Keys = {
        {"toolkit", std::to_string(Nvrtc.version())}};
    I.Compiled.push_back({"cubin", Architecture, Keys, Cubin});
    I.Compiled.push_back({"ptx", Architecture, Keys, Ptx});
  } catch (const runtime::Error &Failure) {
    Printer.print({Diag::CompileAheadFailed, {}, Architecture, Failure.what()});
  }
}

void compileAhead(Image &I, const ImageOptions &Given,
                  const TargetOptions &ForTargets, DiagnosticPrinter &Printer) {
  for (const Architecture &For : Given.Architectures) {
    if (Printer.hadErrors() || For.target() != I.For->name())
      continue;
    auto Add = [&](Expected<CompiledForm> Form) {
      if (Form)
        I.Compiled.push_back(std::move(*Form));
      else
        Printer.print({Diag::CompileAheadFailed, I.Entries.front()->Loc,
                       For.Name, toString(Form.takeError())});
    };
    switch (For.K) {
    case Architecture::Nvidia:
      compileCuda(I, For.Name, Printer);
      break;
    case Architecture::Amd:
      Add(compileToAmdhsa(I, For.Name, Given.RocmFlags, ForTargets));
      break;
    case Architecture::Spirv:
      Add(compileToSpirv(I));
      break;
    case Architecture::OpenCLDevice:
      Add(compileWithDriver(I, For.Name));
    }
  }
}

} // namespace offloadcc
