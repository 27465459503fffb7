// Making one module of a file's entries and all that they reach in a program.

#ifndef OFFLOADCC_LINK_MERGE_H
#define OFFLOADCC_LINK_MERGE_H

#include "offloadcc/Link/Program.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace offloadcc {

/// What some entries reach in one context. It points into the units' modules.
struct Closure {
  std::vector<Function *> Roots;
  llvm::SetVector<Function *> Functions;
  /// The body that a call leads to, where that is not the callee's own: one in
  /// another file, or the one copy of an inline function.
  llvm::DenseMap<const Function *, Function *> Bodies;
  /// Why an external function has no body.
  llvm::DenseMap<const Function *, std::string> Missing;
  /// Those of them that are weak, and that the program does not have.
  llvm::DenseSet<const Function *> Optional;
  /// The external functions that a CPU must leave to the host's code: the
  /// program has that, but no IR or some that is refused.
  llvm::SetVector<const Function *> OnHost;
  /// Of the globals of each symbol, the one that tells most.
  llvm::MapVector<llvm::StringRef, Global> Globals;
  /// Those that the entries' own file could build come first.
  std::vector<IndirectCallee> Callees;
  size_t OwnCallees = 0;
  /// About callees that could not be added.
  Diagnostics Warnings;
  /// The units that give code, and the modules that it comes from.
  llvm::MapVector<const Module *, const LinkedUnit *> Sources;
  bool CallsIndirectly = false;
  /// It differs from what the entries' own file could build.
  bool Extends = false;
  /// Another context might give another closure.
  bool DependsOnContext = false;
};

/// Takes from archives what the entries need. That may add callees, so ask
/// again until the program no longer grows.
Closure findClosure(Program &Whole, LinkedUnit &Unit,
                    const llvm::StringSet<> &Entries, llvm::StringRef Context);

/// A call that has no body to lead to is left to a refusal, or if its callee
/// is optional, to a failure at run time.
std::unique_ptr<Module> merge(const Closure &Reached);

} // namespace offloadcc

#endif
