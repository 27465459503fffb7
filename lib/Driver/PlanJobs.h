#ifndef OFFLOADCC_LIB_DRIVER_PLANJOBS_H
#define OFFLOADCC_LIB_DRIVER_PLANJOBS_H

#include "Options.h"

namespace offloadcc {

/// Has Clang's driver turn the arguments into jobs, and runs those. `Given` was
/// read from them. Returns false after an error.
bool planAndRunJobs(llvm::ArrayRef<const char *> Arguments,
                    const Options &Given, bool IsCxx,
                    DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
