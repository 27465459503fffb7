// What a target is: a list of passes, and a printer.

#ifndef OFFLOADCC_TARGET_TARGET_H
#define OFFLOADCC_TARGET_TARGET_H

#include "offloadcc/Transforms/Passes.h"
#include <functional>
#include <map>
#include <memory>

namespace offloadcc {

struct TargetOptions {
  /// The folder that holds `offloadcc/device`.
  std::string Headers;
  VectorOptions Vectors;
  /// The source is for users to build or launch by themselves, so exported
  /// kernels keep their names, and the globals that it uses are defined.
  bool Standalone = false;
};

/// C that is built beside a native target's source, with flags of its own.
struct CompanionSource {
  /// For --save-temps, with its dot.
  std::string Extension;
  std::string Source;
  std::vector<std::string> Flags;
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

class Target {
public:
  virtual ~Target() = default;

  virtual llvm::StringRef name() const = 0;
  /// The context whose guarded code it takes.
  virtual llvm::StringRef context() const { return "cpu_serial"; }
  /// The image's format, such as "opencl-c". It is "native" for C that is built
  /// with the host's code and works on the host's memory.
  virtual llvm::StringRef format() const = 0;
  /// For --save-temps, with its dot.
  virtual std::string extension() const = 0;
  bool isNative() const { return format() == "native"; }

  /// Takes entries that have passed `checkEntries`, and rules out those that it
  /// cannot express. Afterwards the roots are, for a native target, the
  /// functions that its variants call, and otherwise host functions.
  virtual TargetCode compile(Module &M, const TargetOptions &Options,
                             Report &Out) const = 0;
};

class TargetRegistry {
public:
  /// Starts with the targets that are built in.
  TargetRegistry();

  void add(std::unique_ptr<Target> T) { Targets.push_back(std::move(T)); }
  const Target *find(llvm::StringRef Name) const;
  std::string names() const;

private:
  std::vector<std::unique_ptr<Target>> Targets;
};

/// Runs passes, and the verifier after each.
void runPasses(Module &M, llvm::ArrayRef<std::function<void()>> Passes);

/// What every target starts with. It finds the errors of the language.
void checkEntries(Module &M, Report &Out);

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
