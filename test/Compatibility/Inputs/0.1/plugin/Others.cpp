// Between them, these targets override each function of Target.

#include "offloadcc/Target/Plugin.h"
#include "llvm/Support/JSON.h"

using namespace offloadcc;

namespace {

/// Never copies `y` in. Its device is that of printf, which poisons memory.
struct Forgetful : Target {
  llvm::StringRef name() const override { return "forgetful"; }
  void emitTransfer(Builder &B, const Stmt &Transfer, const Expr *Request) const override {
    const Variable *Root = Transfer.operand(0)->Var;
    if (Transfer.K != Stmt::CopyIn || !Root || Root->Name != "y")
      B.evaluate(Request);
    if (Root && Root->Name == "x" && (Transfer.K == Stmt::Allocate || Transfer.K == Stmt::Free))
      B.evaluate(B.named(Op::Native, "forgetful_watch", B.Types.voidType(),
                         {Transfer.operand(0), B.i64(Transfer.K == Stmt::Free)}));
  }
  bool runsInOrder() const override { return true; }
  void dispatch(Builder &B, const MapToDispatch &Map) const override {
    Variable *Index = B.variable(Map.Index, B.Types.i64());
    B.emitCountedLoop(Index, B.i64(0), Map.Count, B.i64(1),
                      B.collect([&] { Map.Iteration(B.use(Index)); }));
  }
  llvm::StringRef context() const override { return "cpu_serial"; }
  std::string extension() const override { return ".forgets.c"; }
  Needs needs() const override {
    return {.Includes = {}, .Device = "device/forgetful.c", .DeviceFlags = {"-O0"}};
  }
};

/// Its source is compiled at run time, by a device in a library.
struct Vendor : Target {
  llvm::StringRef name() const override { return "vendor"; }
  bool splits() const override { return true; }
  std::vector<std::string> flagsFor(bool Unoptimised, bool Debug) const override {
    return {Debug ? "-DVENDOR_DEBUG" : "-DVENDOR_RELEASE"};
  }
  llvm::StringRef format() const override { return "vendor-c"; }
  std::vector<Property> properties() const override {
    return {{.Name = "width", .Default = 4, .Most = 64, .PowerOfTwo = true},
            {.Name = "depth", .Default = 1}};
  }
  Redundancy redundancy() const override { return {false, false, false}; }
  std::string objectionTo(const Stmt &Map) const override {
    return contains(Map.Bodies[0], Stmt::Switch) ? "a switch in a map" : "";
  }

  // Version 1 saved the width in bits.
  unsigned savedVersion() const override { return 2; }
  llvm::json::Object save(const Schedule &Values) const override {
    return llvm::json::Object{{"shape", {Values.at("width"), Values.at("depth")}}};
  }
  llvm::Expected<Schedule> load(const llvm::json::Object &Saved, unsigned Version) const override {
    const llvm::json::Array *Shape = Saved.getArray("shape");
    if (!Shape || Shape->size() != 2)
      return llvm::createStringError("expected a shape");
    return Schedule{{"width", (*Shape)[0].getAsInteger().value_or(0) / (Version == 1 ? 8 : 1)},
                    {"depth", (*Shape)[1].getAsInteger().value_or(0)}};
  }
  llvm::Error verifyLoaded(const Module &M) const override {
    return M.Wraps ? llvm::createStringError("vendor cannot wrap") : llvm::Error::success();
  }

  Needs needs() const override {
    return {.Flags = {"-DFROM_THE_PLUGIN"},
            .Libraries = {"-L" + folder().str(), "-Wl,-rpath," + folder().str(), "-lvendor"}};
  }
};

/// Prints a language of its own, by the two steps that the manual names.
struct OwnLanguage : Target {
  llvm::StringRef name() const override { return "own_language"; }
  llvm::StringRef format() const override { return "own-c"; }
  TargetCode compile(Module &M, const TargetOptions &Options, Report &Out) const override {
    TargetCode Code;
    legaliseForGpu(M, *this, Abilities{.Recursion = false}, Options, Code, Out);
    Code.Source = printKernels(M, Dialect{.Outer = "__far ", .Kernel = "__task "}, Options);
    return Code;
  }
};

/// Works on the host's memory, so it has no device.
struct InPlace : Target {
  llvm::StringRef name() const override { return "in_place"; }
  llvm::StringRef format() const override { return "native"; }
  TargetCode compile(Module &M, const TargetOptions &Options, Report &Out) const override {
    runPasses("cpu_serial", M, *this, Options, Out);
    SourcePrinter Printer({.Prototypes = true});
    Printer.print(M, M.Roots, [](const Global &) { return false; });
    return {.Source = supportCode(Options, "device/cpu.h") + Printer.finish(Options)};
  }
};

} // namespace

OFFLOADCC_PLUGIN(Registry) {
  Registry.add(std::make_unique<Forgetful>());
  Registry.add(std::make_unique<Vendor>());
  Registry.add(std::make_unique<InPlace>());
  Registry.add(std::make_unique<OwnLanguage>());
}
