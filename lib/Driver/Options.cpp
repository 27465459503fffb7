#include "Options.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc {

constexpr StringLiteral DefaultTargets = "cpu_openmp,opencl,cuda";

void printHelp(raw_ostream &Out, const TargetRegistry &Registry) {
  Out << R"(usage: offloadcc [options] files...

Compiles C and C++ as cc does, and builds kernels and offload blocks for several
targets. Options that are not listed here go to Clang.

  --offload-targets=A,B       build for these targets (default: )"
      << DefaultTargets << R"()
  --offload-arch=A,B          also compile ahead of time, for sm_90 and the like,
                              gfx90a and the like, spirv64, or opencl[:DEVICE]
  --offload-split=auto|per_kernel|per_source|off
                              how kernels are grouped into images
  --offload-compile-options=TARGET=OPTIONS
  --offload-link-options=TARGET=OPTIONS
                              pass these to the compiler of a target's code
  --offload-plugin=FILE       load a target plugin
  --offload-math=vector|exact allow FMA and vector math (default), or keep the
                              bits of the scalar program on a CPU
  --offload-simd-macro=NAME   loops that this macro writes are independent
  --offload-context=cpu_serial
                              every target reads the context guards as the
                              host does
  --offload-constant-limit=BYTES
                              the constant tables that a GPU's source may hold
  --emit-source=TARGET        write one target's source, and stop
  --emit-host                 write the host glue, and stop
  --emit-ir                   write the IR, and stop
  --save-temps                keep every intermediate file, beside the output
  --list-images FILE...       describe the device code in objects and programs
  --print-libs                print the flags that link our objects
  -Rpass=offload              remark on duplicates, tags and vectorisation

Targets: )"
      << Registry.names() << '\n';
}

/// One of Clang's options, with the arguments after it that are its values.
static ArrayRef<const char *> firstClangOption(ArrayRef<const char *> Rest) {
  // No option has more values.
  Rest = Rest.take_front(5);
  unsigned End = 0;
  clang::getDriverOptTable().ParseOneArg(
      opt::InputArgList(Rest.begin(), Rest.end()), End,
      opt::Visibility(clang::options::ClangOption));
  return Rest.take_front(End);
}

Options parseOptions(ArrayRef<const char *> Arguments,
                     const TargetRegistry &Registry,
                     DiagnosticPrinter &Printer) {
  Options Result;
  StringRef Targets = DefaultTargets, Emitted;
  for (size_t At = 0; At < Arguments.size(); ++At) {
    StringRef Raw = Arguments[At];
    auto [Name, Value] = Raw.split('=');
    Options::Action Act = StringSwitch<Options::Action>(Name)
                              .Case("--emit-source", Options::EmitSource)
                              .Case("--emit-host", Options::EmitHost)
                              .Case("--emit-ir", Options::EmitIR)
                              .Case("--list-images", Options::ListImages)
                              .Case("--print-libs", Options::PrintLibs)
                              .Case("--help", Options::Help)
                              .Case("--version", Options::Version)
                              .Default(Options::Build);
    bool Valid = true;
    if (Act != Options::Build) {
      Result.Act = Act;
      Result.ActionOption = Name;
      Emitted = Value;
      Valid =
          Value.empty() != (Act == Options::EmitSource) && !Value.contains(',');
    } else if (Name == "--offload-targets") {
      Targets = Value;
      Result.TargetsAreNamed = true;
      Valid = !Value.trim(',').empty();
    } else if (Result.Images.parse(Name, Value, Printer)) {
      continue;
    } else if (Name == "--offload-math") {
      Result.ExactMath = Value == "exact";
      Valid = Value == "exact" || Value == "vector";
    } else if (Name == "--offload-simd-macro") {
      Result.SimdMacros.push_back(Value.str());
      Valid = !Value.empty();
    } else if (Name == "--offload-context") {
      Valid = Result.SerialContext = Value == "cpu_serial";
    } else if (Name == "--offload-constant-limit") {
      Valid = !Value.getAsInteger(10, Result.ConstantLimit.emplace());
    } else if (Name == "--save-temps" || Name == "-save-temps") {
      Result.SaveTemps = true;
    } else if (Name.starts_with("--offload-")) {
      // Clang has options of these names, which mean something else.
      Printer.print({Diag::ReservedWord, {}, Name});
    } else {
      Printer.ShowRemarks |= Name == "-Rpass" && Regex(Value).match("offload");
      Printer.ShowWarnings &= Name != "-w";
      if (Raw == "-Werror" || Raw == "-Wno-error")
        Printer.WarningsAreErrors = Name == "-Werror";
      Result.Images.observe(Raw);
      ArrayRef<const char *> Whole = firstClangOption(Arguments.slice(At));
      At += Whole.size() - 1;
      if (Raw != "-Rpass=offload" && !Name.starts_with("--rocm-"))
        append_range(Result.ForClang, Whole);
    }
    if (!Valid)
      Printer.print({Diag::BadOptionValue, {}, Value, Name});
  }

  if (Result.Act == Options::EmitSource) {
    Targets = Emitted;
    Result.TargetsAreNamed = true;
  }
  SmallVector<StringRef> Names;
  SplitString(Targets, Names, ",");
  for (StringRef Name : Names) {
    const Target *T = Registry.find(Name);
    if (!T)
      Printer.print({Diag::UnknownTarget, {}, Name, Registry.names()});
    else if (!is_contained(Result.Targets, T))
      Result.Targets.push_back(T);
  }
  // These two show what comes before any binary.
  if (Result.Act == Options::EmitSource || Result.Act == Options::EmitIR) {
    Result.Images.Architectures.clear();
    Result.Images.Split = ImageOptions::Never;
  }
  Result.Images.check(Result.Targets, Registry, Printer);
  return Result;
}

} // namespace offloadcc
