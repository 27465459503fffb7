#ifndef OFFLOADCC_LIB_DRIVER_PLANJOBS_H
#define OFFLOADCC_LIB_DRIVER_PLANJOBS_H

#include "Options.h"

namespace offloadcc {

/// Has Clang's driver turn its share of the arguments into jobs, and runs
/// those. Returns false after an error.
bool planAndRunJobs(const Options &Given, bool IsCxx,
                    DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
