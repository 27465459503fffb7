#include "ImageOptions.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace offloadcc {

bool ImageOptions::addArchitecture(StringRef Name) {
  Architecture Named{Architecture::Nvidia, Name.str()};
  if (Name.starts_with("gfx") &&
      AMDGPU::parseArchAMDGCN(Name) != AMDGPU::GK_NONE)
    Named.K = Architecture::Amd;
  else if (Name == "spirv64")
    Named.K = Architecture::Spirv;
  else if (Regex("^opencl(:[0-9]{1,4}){0,2}$").match(Name))
    Named.K = Architecture::OpenCLDevice;
  else if (!Regex("^sm_[1-9][0-9]{1,2}[af]?$").match(Name))
    return false;
  if (!is_contained(Architectures, Named))
    Architectures.push_back(Named);
  return true;
}

bool ImageOptions::setSplitting(StringRef Name) {
  Split = StringSwitch<Splitting>(Name)
              .Case("auto", Auto)
              .Case("per_kernel", PerKernel)
              .Case("per_source", PerSource)
              .Case("off", Off)
              .Default(Never);
  return Split != Never;
}

void ImageOptions::check(ArrayRef<const Target *> Targets,
                         const TargetRegistry &Registry,
                         DiagnosticPrinter &Printer) const {
  for (const Architecture &Each : Architectures)
    if (!is_contained(Targets, Registry.find(Each.target())))
      Printer.print(
          {Diag::ArchitectureWithoutTarget, {}, Each.Name, Each.target()});
  // Options for a target that is left out are no error, so that one set of
  // flags can serve builds for different targets.
  for (const auto *Flags : {&CompileFlags, &LinkFlags})
    for (const std::string &Name : make_first_range(*Flags)) {
      const Target *T = Registry.find(Name);
      if (!T)
        Printer.print({Diag::UnknownTarget, {}, Name, Registry.names()});
      else if (Flags == &LinkFlags && T->isNative())
        Printer.print(
            {Diag::BadOptionValue, {}, Name, "--offload-link-options"});
    }
}

std::vector<std::string> ImageOptions::flagsFor(const Target &T) const {
  std::vector<std::string> Flags = T.flagsFor(Unoptimised, Debug);
  if (auto Own = CompileFlags.find(T.name().str()); Own != CompileFlags.end())
    append_range(Flags, Own->second);
  return Flags;
}

std::vector<std::string> ImageOptions::cpuFeatures(const Target *Native) const {
  std::vector<std::string> Flags = MachineFlags;
  if (Native)
    append_range(Flags, flagsFor(*Native));
  StringMap<bool> Enabled;
  auto Set = [&](StringRef Feature, bool On) {
    Enabled[Feature] = On;
    X86::updateImpliedFeatures(Feature, On, Enabled);
  };
  StringRef Cpu;
  for (StringRef Flag : Flags)
    if (Flag.consume_front("-march="))
      Cpu = Flag;
  SmallVector<StringRef> OfCpu;
  if (Cpu == "native")
    Enabled = sys::getHostCPUFeatures();
  else if (X86::parseArchX86(Cpu) != X86::CK_None)
    X86::getFeaturesForCPU(Cpu, OfCpu);
  for (StringRef Feature : OfCpu)
    Set(Feature, true);
  for (StringRef Flag : Flags) {
    bool Off = Flag.consume_front("-mno-");
    Flag.consume_front("-m");
    Set(Flag != "sse4" ? Flag : Off ? "sse4.1" : "sse4.2", !Off);
  }

  std::vector<std::string> Features;
#define OFFLOADCC_CPU_FEATURE(Name)                                            \
  if (Enabled.lookup(Name))                                                    \
    Features.emplace_back(Name);
#include "CpuFeatures.def"
  return Features;
}

} // namespace offloadcc
