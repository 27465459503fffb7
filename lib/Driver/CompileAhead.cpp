#include "CompileAhead.h"
#include "Error.h"
#include "cuda/CudaCompiler.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using offloadcc::runtime::cuda::Compiler;

namespace offloadcc {

static std::string nameOf(int Capability) {
  return "sm_" + std::to_string(Capability);
}

void compileAhead(Image &I, ArrayRef<std::string> Architectures,
                  DiagnosticPrinter &Printer) {
  for (const std::string &Architecture : Architectures) {
    try {
      const Compiler Nvrtc;
      auto Known = map_range(Nvrtc.capabilities(), nameOf);
      if (!is_contained(Known, StringRef(Architecture).rtrim("af").str())) {
        Printer.print({Diag::UnknownArchitecture,
                       {},
                       Architecture,
                       runtime::cuda::versionText(Nvrtc.version()),
                       join(Known, ", ")});
        continue;
      }
      auto [Cubin, Ptx] =
          Nvrtc.compile(I.Code.Source, join(I.Code.Flags, " "), Architecture);
      I.Compiled.push_back({"cubin", Architecture, Nvrtc.version(), Cubin});
      I.Compiled.push_back({"ptx", Architecture, Nvrtc.version(), Ptx});
    } catch (const runtime::Error &Failure) {
      Printer.print(
          {Diag::CompileAheadFailed, {}, Architecture, Failure.what()});
      return;
    }
  }
}

} // namespace offloadcc
