#ifndef OFFLOADCC_RUNTIME_CPU_HOSTRUN_H
#define OFFLOADCC_RUNTIME_CPU_HOSTRUN_H

#include "offloadcc/abi.h"

namespace offloadcc::runtime {

/// In order of preference.
inline constexpr const char *HostTargets[] = {"cpu_openmp", "cpu_serial"};

/// Runs a variant in place, on the program's own memory.
void runOnHost(const offloadcc_entry &Entry, const offloadcc_variant &Variant,
               void **Arguments);

} // namespace offloadcc::runtime

#endif
