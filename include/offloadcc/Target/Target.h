// What a target is. Those that are built in and those of plugins are alike, and
// docs/plugins.md walks through one. Plugins are compiled against this, so a
// change to a class here needs a new version in Plugin.h.

#ifndef OFFLOADCC_TARGET_TARGET_H
#define OFFLOADCC_TARGET_TARGET_H

#include "offloadcc/Analysis/Requirements.h"
#include "offloadcc/IR/Schedule.h"
#include "offloadcc/Transforms/PassOptions.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <map>
#include <memory>

namespace llvm::json {
class Object;
} // namespace llvm::json

namespace offloadcc {

struct TargetOptions {
  /// The folder that holds `offloadcc/device`.
  std::string Headers;
  VectorOptions Vectors;
  /// The source is for users to build or launch by themselves, so exported
  /// kernels keep their names, and the globals that it uses are defined.
  bool Standalone = false;
  /// The bytes of constant tables in a GPU's source. A device has 64 KiB of
  /// constant memory for certain, and its compiler needs some of it.
  uint64_t ConstantLimit = 48 << 10;
  /// Debug information is wanted, and is to name the user's lines.
  bool SourceLines = false;
  /// An object may be used as any type, as under -fno-strict-aliasing.
  bool AnyTypeAliases = false;
  /// As under -O0, the source keeps every call that the author wrote.
  bool Unoptimised = false;
  llvm::raw_ostream *PrintAfterEachPass = nullptr;
};

/// C that is built into the object beside a target's source, with flags of its
/// own.
struct CompanionSource {
  /// For --save-temps, with its dot.
  std::string Extension;
  std::string Source;
  std::vector<std::string> Flags;
  /// Then the user's options for the target's compiler apply to it too.
  bool HoldsKernels = false;
};

/// The device code of one file for one target.
struct TargetCode {
  std::string Source;
  /// The texts that the code refers to by number.
  std::vector<std::string> Messages;
  /// For the compiler of the source.
  std::vector<std::string> Flags;
  /// What else the runtime must know, as keys of the image.
  std::map<std::string, std::string> Properties;
  /// The lowest version of the image format that can express it.
  unsigned Version = 1;
  std::vector<CompanionSource> Companions;
};

/// A number that users can set for each map, with OFFLOADCC_SCHEDULE.
struct Property {
  std::string Name;
  /// Always allowed, so it can stand for "as the target sees fit".
  int64_t Default = 0;
  int64_t Least = 1, Most = INT32_MAX;
  bool PowerOfTwo = false;
};

/// What a dispatcher is told of a map.
struct MapToDispatch {
  Location Loc;
  /// The name of the index.
  llvm::StringRef Index;
  /// An i64 that costs nothing to read twice. It may be negative.
  const Expr *Count;
  /// The names of the variables that iterations use, sorted.
  std::vector<std::string> Arguments;
  Schedule Properties;
  /// Then it is a launch: each of the launch's threads runs what is emitted.
  /// Otherwise one thread does, in an iteration of another map.
  bool IsOutermost;
  /// Emits the iteration of an index. It may be used any number of times.
  llvm::function_ref<void(const Expr *)> Iteration;
};

/// What a target's code needs. An object that has no code for the target gets
/// none of it. Files are looked for in the target's folder.
struct Needs {
  /// Files whose text comes before the source.
  std::vector<std::string> Includes;
  /// For the compiler of the source.
  std::vector<std::string> Flags;
  /// For the linker. The object records them.
  std::vector<std::string> Libraries;
  /// A file of C that defines the runtime's device, as <offloadcc/device.h>
  /// describes. It is built into the object. Empty if a library has the device.
  std::string Device;
  std::vector<std::string> DeviceFlags;
};

class TargetRegistry;

/// Only the name has no default. The defaults describe a device that has its
/// own memory, and whose kernels are C that is built with the program.
class Target {
public:
  virtual ~Target() = default;

  //--- 1. The schedule

  /// An identifier.
  virtual llvm::StringRef name() const = 0;
  virtual std::vector<Property> properties() const { return {}; }
  /// Whether a map's iterations run one by one, from first to last. Then nests
  /// are not collapsed, and reductions are left as they were written.
  virtual bool runsInOrder() const { return false; }
  /// What a device's language can express.
  virtual Abilities abilities() const { return {}; }

  //--- 2. Data operations. The device performs them, and says which block.

  virtual Redundancy redundancy() const { return {}; }
  /// Emits a data operation into the glue. For an Allocate, CopyIn or CopyOut,
  /// `Request` asks the runtime for it, before the first launch. A Free follows
  /// the last, and its `Request` does nothing: the runtime frees all anyway.
  virtual void emitTransfer(Builder &B, const Stmt &Transfer,
                            const Expr *Request) const;

  //--- 3. The dispatcher

  /// Emits a map as a loop. By default the threads of a launch stride over it.
  virtual void dispatch(Builder &B, const MapToDispatch &Map) const;

  //--- 4. The transform

  /// What about a map the target cannot express, or the empty string.
  virtual std::string objectionTo(const Stmt &Map) const { return ""; }
  /// The context whose guarded code it takes.
  virtual llvm::StringRef context() const { return "cpu_serial"; }
  /// The image's format, such as "opencl-c". Two are C that is built with the
  /// host's code: "native" works on the host's memory, "linked-c" on an arena.
  virtual llvm::StringRef format() const { return "linked-c"; }
  /// For --save-temps, with its dot.
  virtual std::string extension() const { return "." + name().str() + ".c"; }
  bool isNative() const { return format() == "native"; }
  /// Takes entries whose maps have their verdicts and schedules, and
  /// rules out those that it cannot express. Afterwards the roots are, for a
  /// native target, the functions that its variants call, and otherwise host
  /// functions.
  virtual TargetCode compile(Module &M, const TargetOptions &Options,
                             Report &Out) const;

  //--- 5. Serialisers

  /// Raise it when what `save` writes changes its meaning.
  virtual unsigned savedVersion() const { return 1; }
  virtual llvm::json::Object save(const Schedule &Values) const;
  /// `Version` is at most `savedVersion()`. The result is checked afterwards.
  virtual llvm::Expected<Schedule> load(const llvm::json::Object &Saved,
                                        unsigned Version) const;
  /// Checks loaded IR, which has passed the checks that hold for all targets.
  virtual llvm::Error verifyLoaded(const Module &M) const {
    return llvm::Error::success();
  }

  //--- 6. What its code needs

  virtual Needs needs() const { return {}; }
  /// More flags for the compiler of the source, if the user gave -O0 or -g.
  virtual std::vector<std::string> flagsFor(bool Unoptimised,
                                            bool Debug) const {
    return {};
  }
  /// Whether a file's entries are spread over several images, which pays if
  /// the device compiles each one when it is first launched.
  virtual bool splits() const { return false; }

  /// The pipeline "schedule", `compile`, and then what `needs` asks for.
  TargetCode build(Module &M, const TargetOptions &Options, Report &Out) const;

  /// Where its plugin lies. Empty for a target that is built in.
  llvm::StringRef folder() const;
  const TargetRegistry &registry() const { return *Registry; }

private:
  friend TargetRegistry;
  const TargetRegistry *Registry = nullptr;
  std::string Plugin;
};

class TargetRegistry {
public:
  /// Starts with the targets that are built in.
  TargetRegistry();
  ~TargetRegistry();

  /// What a plugin calls. A fault is reported when the plugin has returned.
  void add(std::unique_ptr<Target> T);

  Diagnostics loadPlugin(llvm::StringRef File);

  /// A name that nothing has registered is looked for among the plugins that
  /// ship with the compiler.
  const Target *find(llvm::StringRef Name) const;
  /// With those that ship.
  std::string names() const;
  /// Those that are built in or come from `loadPlugin`.
  std::vector<const Target *> registered() const;

private:
  struct State;
  std::unique_ptr<State> Self;
};

/// Gives each map the target's own schedule, and rules out the entries with a
/// map that has a bad setting or does not suit the target.
void applySchedule(Module &M, const Target &T, Report &Out);

/// What is wrong with a value of a property, if anything.
std::optional<Diagnostic> checkProperty(const Target &T, llvm::StringRef Name,
                                        int64_t Value, Location Loc);

/// What every target starts with. It finds the errors of the language, apart
/// from those of maps.
void checkEntries(Module &M, const Target &T, Report &Out);

/// Runs a pass or a pipeline, by the name that `offloadcc-opt --passes` takes.
void runPasses(llvm::StringRef Name, Module &M, const Target &T,
               const TargetOptions &Options, Report &Out);

/// The text of one of the runtime's headers, for generated source to hold.
std::string supportCode(const TargetOptions &Options, llvm::StringRef File);

/// The function through which the runtime runs an entry on one target. It takes
/// the addresses of the entry's arguments.
Function *makeVariant(Module &M, Function &Entry, llvm::StringRef TargetName);
std::string variantSymbol(llvm::StringRef EntrySymbol,
                          llvm::StringRef TargetName);

/// A function with an exported entry's own name and parameters, and no body
/// yet.
Function *makeExported(Builder &B, const Function &Entry);

} // namespace offloadcc

#endif
