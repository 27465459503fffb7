#ifndef OFFLOADCC_LIB_DRIVER_IMAGEOPTIONS_H
#define OFFLOADCC_LIB_DRIVER_IMAGEOPTIONS_H

#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// What `--offload-arch` names.
struct Architecture {
  enum Kind : uint8_t { Nvidia, Amd, Spirv, OpenCLDevice };
  Kind K;
  std::string Name;

  /// The target whose images are compiled for it.
  llvm::StringRef target() const { return K == Nvidia ? "cuda" : "opencl"; }
  bool operator==(const Architecture &) const = default;
};

/// How entries are grouped into images, and how those are to be compiled.
struct ImageOptions {
  /// `Off` still splits by requirement. `Never` is for emitted source.
  enum Splitting : uint8_t { Auto, PerKernel, PerSource, Off, Never };
  Splitting Split = Auto;
  /// To compile for ahead of time.
  std::vector<Architecture> Architectures;
  using FlagsByTarget = std::map<std::string, std::vector<std::string>>;
  /// The user's own.
  FlagsByTarget CompileFlags, LinkFlags;
  /// The host has `-O0`, or `-g`.
  bool Unoptimised = false, Debug = false;
  /// The host's options that start with `-m`.
  std::vector<std::string> MachineFlags;
  /// Those that tell Clang where AMD's device libraries are.
  std::vector<std::string> RocmFlags;

  /// Each returns false for a name that it does not know.
  bool addArchitecture(llvm::StringRef Name);
  bool setSplitting(llvm::StringRef Name);
  void check(llvm::ArrayRef<const Target *> Targets,
             const TargetRegistry &Registry, DiagnosticPrinter &Printer) const;

  /// What the compiler of a target's source gets beyond the target's own flags.
  std::vector<std::string> flagsFor(const Target &T) const;
  /// What the machine flags let a compiler use beyond plain x86-64: in all
  /// code, or with the user's own flags in that of a native target.
  std::vector<std::string> cpuFeatures(const Target *Native = nullptr) const;
};

} // namespace offloadcc

#endif
