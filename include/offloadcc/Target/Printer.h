// The printer that all targets of the C family share. It decides nothing: what
// a dialect cannot say must be gone before it runs.

#ifndef OFFLOADCC_TARGET_PRINTER_H
#define OFFLOADCC_TARGET_PRINTER_H

#include "offloadcc/IR/IR.h"
#include <functional>
#include <memory>

namespace offloadcc {

struct TargetOptions;

struct Dialect {
  /// Names that are taken, besides those of C and C++.
  bool (*IsReserved)(llvm::StringRef) = nullptr;
  /// Names that are free for anything but a function with C linkage.
  bool (*IsTakenSymbol)(llvm::StringRef) = nullptr;
  llvm::StringRef Restrict = "restrict";
  /// What stands before a pointee or variable of each space.
  llvm::StringRef Outer, Constant, Shared;
  llvm::StringRef SharedVariable, ConstantVariable = "static const ";
  /// If set, takes the place of `ConstantVariable`, and must also be const.
  std::function<llvm::StringRef(const Global &)> PlaceConstant;
  llvm::StringRef Function = "static ", InlinedFunction = "static ", Kernel,
                  ExportedKernel;
  /// Aggregates are written as in C++, and not as compound literals.
  bool Cxx = false;
  /// `sin` takes a float too, and there is no `sinf`.
  bool OverloadedMath = false;
  /// The library's functions need prototypes, which the printer writes.
  bool Prototypes = false;
  /// No option makes signed arithmetic wrap, so it must go through unsigned.
  bool SpellsWrapping = false;
  /// printf knows `l` as its only length for 64 bits.
  bool PlainLongFormats = false;
  /// Directives give each line the place in the user's source that it is from.
  bool SourceLines = false;
  /// A `_Float16` or a `long double` is held as its bits, and a 128-bit integer
  /// as a `ulong2`.
  bool HalvesAreBits = false, PairsWords = false;
  /// If set, what stands before a function that takes a group's memory.
  llvm::StringRef SharingFunction;
};

/// Prints the code of one or more modules into one source file.
class SourcePrinter {
public:
  explicit SourcePrinter(const Dialect &D);
  ~SourcePrinter();

  /// Says, for a global that lives on the host, whether to define it here.
  using DefinesGlobal = llvm::function_ref<bool(const Global &)>;
  /// Prints the roots and all that they call, but not what they launch.
  void print(Module &M, llvm::ArrayRef<Function *> Roots,
             DefinesGlobal Defines);
  /// Declares a global, or defines it weakly, and the same for those it names.
  void print(Module &M, const Global &G, DefinesGlobal Defines);
  /// All that was printed, after the support code, types and prototypes that it
  /// needs.
  std::string finish(const TargetOptions &Options);

private:
  class Impl;
  std::unique_ptr<Impl> Self;
};

/// A string literal of C that holds exactly these bytes.
std::string quoted(llvm::StringRef Text);

} // namespace offloadcc

#endif
