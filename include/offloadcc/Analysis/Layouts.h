#ifndef OFFLOADCC_ANALYSIS_LAYOUTS_H
#define OFFLOADCC_ANALYSIS_LAYOUTS_H

#include "offloadcc/Analysis/Report.h"

namespace offloadcc {

/// Rules out the entries whose parameters or globals, or the data behind them,
/// another context lays out otherwise than the host.
void checkLayouts(Module &Device, const Module &Host, llvm::StringRef Context,
                  Report &Out);

} // namespace offloadcc

#endif
