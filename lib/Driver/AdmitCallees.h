// The indirect callees that the link step adds must not cost an entry that has
// code already any of its targets.

#ifndef OFFLOADCC_LIB_DRIVER_ADMITCALLEES_H
#define OFFLOADCC_LIB_DRIVER_ADMITCALLEES_H

#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// The module without those of its callees, from the index `First` on, with
/// which the target would refuse one of `Entries`. Each gets a warning.
std::shared_ptr<Module> admitCallees(std::shared_ptr<Module> M, size_t First,
                                     const llvm::StringSet<> &Entries,
                                     const Target &T,
                                     const TargetOptions &Options,
                                     DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
