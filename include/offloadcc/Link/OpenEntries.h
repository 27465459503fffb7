// The entries whose device code is not settled until the program is linked.

#ifndef OFFLOADCC_LINK_OPENENTRIES_H
#define OFFLOADCC_LINK_OPENENTRIES_H

#include "offloadcc/IR/Diagnostics.h"
#include "offloadcc/IR/IR.h"

namespace offloadcc {

struct OpenEntries {
  /// The symbols of those that call functions of other files.
  llvm::StringSet<> Incomplete;
  /// The symbols of those with indirect calls, to which other files may add
  /// callees.
  llvm::StringSet<> Extensible;
  /// What is wrong with an incomplete one in every context, whatever it is
  /// linked with.
  Diagnostics Errors;

  bool contains(const Function &Entry) const {
    return Incomplete.contains(Entry.Symbol) ||
           Extensible.contains(Entry.Symbol);
  }
};

/// Takes the different readings of one file.
OpenEntries findOpenEntries(llvm::ArrayRef<const Module *> Readings);

} // namespace offloadcc

#endif
