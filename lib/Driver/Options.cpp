#include "Options.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc {
namespace {

using opt::DefaultVis;
#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr opt::OptTable::Info OwnOptions[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

struct OptionTable : opt::GenericOptTable {
  OptionTable()
      : GenericOptTable(OptionStrTable, OptionPrefixesTable, OwnOptions) {}
};

constexpr StringLiteral DefaultTargets = "cpu_openmp,opencl,cuda";

struct OptionReader {
  TargetRegistry &Registry;
  DiagnosticPrinter &Printer;
  Options Result;
  StringRef Targets = DefaultTargets, Emitted;

  /// Returns false if the option does not take that value.
  bool apply(OptionId Id, StringRef Name, StringRef Value) {
    switch (Id) {
    case OPT_emit_source:
    case OPT_emit_host:
    case OPT_emit_ir:
    case OPT_list_images:
    case OPT_print_libs:
    case OPT_help:
    case OPT_version:
      Result.Action = Id;
      Result.ActionOption = Name;
      Emitted = Value;
      return Value.empty() != (Id == OPT_emit_source) && !Value.contains(',');
    case OPT_targets:
      Targets = Value;
      Result.TargetsAreNamed = true;
      return !Value.trim(',').empty();
    case OPT_arch:
      for (StringRef Each : split(Value, ','))
        if (!Result.Images.addArchitecture(Each))
          Printer.print({Diag::BadOptionValue, {}, Each, Name});
      return true;
    case OPT_split:
      return Result.Images.setSplitting(Value);
    case OPT_compile_options:
      return addFlags(Result.Images.CompileFlags, Value);
    case OPT_link_options:
      return addFlags(Result.Images.LinkFlags, Value);
    case OPT_plugin:
      if (!Value.empty())
        Printer.print(Registry.loadPlugin(Value));
      return !Value.empty();
    case OPT_math:
      Result.ExactMath = Value == "exact";
      return Value == "exact" || Value == "vector";
    case OPT_simd_macro:
      Result.SimdMacros.push_back(Value.str());
      return !Value.empty();
    case OPT_trust_maps:
      return Result.TrustsMaps = Value.empty();
    case OPT_parallel:
      return Result.Parallel = Value.empty();
    case OPT_context:
      return Result.SerialContext = Value == "cpu_serial";
    case OPT_constant_limit:
      return !Value.getAsInteger(10, Result.ConstantLimit.emplace());
    case OPT_save_temps:
      return Result.SaveTemps = true;
    case OPT_remarks:
      return Printer.ShowRemarks = true;
    case OPT_rocm_path:
    case OPT_rocm_other:
      Result.Images.RocmFlags.push_back((Name + "=" + Value).str());
      return true;
    default:
      Printer.print({Diag::ReservedWord, {}, Name});
      return true;
    }
  }

  static bool addFlags(ImageOptions::FlagsByTarget &Flags, StringRef Value) {
    auto [Target, List] = Value.split('=');
    if (Target.empty() || !Value.contains('='))
      return false;
    SmallVector<StringRef> Words;
    SplitString(List, Words);
    std::vector<std::string> &Known = Flags[Target.str()];
    Known.insert(Known.end(), Words.begin(), Words.end());
    return true;
  }

  void readOurs(OptionId Id, StringRef Spelled) {
    auto [Name, Value] = Spelled.split('=');
    if (!apply(Id, Name, Value))
      Printer.print({Diag::BadOptionValue, {}, Value, Name});
    // The link may run in another folder.
    if (SmallString<128> Path = Value;
        (Id == OPT_plugin || Id == OPT_rocm_path) &&
        !sys::fs::make_absolute(Path))
      Result.ForLink.push_back((Name + "=" + Path).str());
    else if (Id != OPT_save_temps)
      Result.ForLink.push_back(Spelled.str());
  }

  /// Some of Clang's options apply to device code and to our messages too.
  void observe(const opt::Arg &A, StringRef Spelled) {
    namespace flags = clang::options;
    const opt::Option &O = A.getOption();
    if (O.matches(flags::OPT_O_Group))
      Result.Images.Unoptimised = O.matches(flags::OPT_O0);
    else if (O.matches(flags::OPT_g_Group))
      Result.Images.Debug =
          !O.matches(flags::OPT_g0) && !O.matches(flags::OPT_ggdb0);
    else if (O.matches(flags::OPT_m_Group))
      Result.Images.MachineFlags.push_back(Spelled.str());
    else if (O.matches(flags::OPT_Rpass_EQ))
      Printer.ShowRemarks |= Regex(A.getValue()).match("offload");
    else if (O.matches(flags::OPT_w))
      Printer.ShowWarnings = false;
    else if (Spelled == "-Werror" || Spelled == "-Wno-error")
      Printer.WarningsAreErrors = Spelled == "-Werror";
  }

  /// Each option is looked up in our table and then in Clang's. So the value in
  /// `-MT --version` is passed over with its option.
  void read(ArrayRef<const char *> Arguments) {
    const opt::InputArgList List(Arguments.begin(), Arguments.end());
    const OptionTable Table;
    for (unsigned At = 0, End = 0; At < Arguments.size(); At = End) {
      unsigned Id = Table.ParseOneArg(List, End)->getOption().getID();
      if (Id != OPT_INPUT && Id != OPT_UNKNOWN) {
        readOurs(static_cast<OptionId>(Id), Arguments[At]);
        continue;
      }
      End = At;
      std::unique_ptr<opt::Arg> A = clang::getDriverOptTable().ParseOneArg(
          List, End, opt::Visibility(clang::options::ClangOption));
      if (A && A->getOption().matches(clang::options::OPT__DASH_DASH)) {
        // No tool that gets these files is to take one for an option.
        for (StringRef File : A->getValues())
          Result.ForClang.push_back(
              ((File.starts_with("-") && File != "-" ? "./" : "") + File)
                  .str());
        return;
      }
      if (A)
        observe(*A, Arguments[At]);
      append_range(Result.ForClang, Arguments.take_front(End).drop_front(At));
    }
  }
};

} // namespace

void printHelp(raw_ostream &Out, const TargetRegistry &Registry) {
  std::string Text;
  raw_string_ostream Table(Text);
  OptionTable().printHelp(Table, "", "");
  Out << R"(usage: offloadcc [options] files...

Compiles C and C++ as cc does, and builds kernels and offload blocks for several
targets. Options that are not listed here go to Clang.
)" << StringRef(Text).split("OPTIONS:").second
      << "\nTargets: " << Registry.names() << "\nDefault: " << DefaultTargets
      << '\n';
}

Options parseOptions(ArrayRef<const char *> Arguments, TargetRegistry &Registry,
                     DiagnosticPrinter &Printer, StringRef StoredIn) {
  OptionReader Reader{Registry, Printer};
  Reader.read(Arguments);
  Options Result = std::move(Reader.Result);
  bool EmitsSource = Result.Action == OPT_emit_source;
  Result.TargetsAreNamed |= EmitsSource;
  SmallVector<StringRef> Names;
  SplitString(EmitsSource ? Reader.Emitted : Reader.Targets, Names, ",");
  for (StringRef Name : Names) {
    const Target *T = Registry.find(Name);
    if (!T && !StoredIn.empty())
      Printer.print({Diag::PluginAbsent, {}, StoredIn, Name});
    else if (!T)
      Printer.print({Diag::UnknownTarget, {}, Name, Registry.names()});
    else if (!is_contained(Result.Targets, T))
      Result.Targets.push_back(T);
  }
  // These two show what comes before any binary.
  if (EmitsSource || Result.Action == OPT_emit_ir) {
    Result.Images.Architectures.clear();
    Result.Images.Split = ImageOptions::Never;
  }
  Result.Images.check(Result.Targets, Registry, Printer);
  return Result;
}

} // namespace offloadcc
