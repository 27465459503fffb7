// The entries whose device code is not settled until the program is linked.

#ifndef OFFLOADCC_LINK_OPENENTRIES_H
#define OFFLOADCC_LINK_OPENENTRIES_H

#include "offloadcc/IR/Diagnostics.h"
#include "offloadcc/IR/IR.h"

namespace offloadcc {

struct OpenEntries {
  /// The symbols of those that cannot be built without other files.
  llvm::StringSet<> Incomplete;
  /// The symbols of those to which other files may add callees or targets.
  llvm::StringSet<> Extensible;
  /// What is wrong with an incomplete one in every context, whatever it is
  /// linked with.
  Diagnostics Errors;

  bool contains(const Function &Entry) const {
    return Incomplete.contains(Entry.Symbol) ||
           Extensible.contains(Entry.Symbol);
  }
};

/// Takes the different readings of one file. If `NeedsAll` is not set, an entry
/// can do without the readings in which it calls other files.
OpenEntries findOpenEntries(llvm::ArrayRef<const Module *> Readings,
                            bool NeedsAll);

/// Takes out the indirect callees that need other files. The link step adds
/// them again, so they are worth no warning.
void removeCalleesOfOtherFiles(Module &M);

} // namespace offloadcc

#endif
