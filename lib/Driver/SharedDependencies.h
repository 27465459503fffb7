#ifndef OFFLOADCC_LIB_DRIVER_SHAREDDEPENDENCIES_H
#define OFFLOADCC_LIB_DRIVER_SHAREDDEPENDENCIES_H

#include "offloadcc/Link/LinkerInputs.h"

namespace offloadcc {

/// The paths of what the shared libraries of a link bring with them, at any
/// depth. That of a library which cannot be found is empty.
std::vector<std::string> findSharedDependencies(const LinkerInputs &Inputs);

} // namespace offloadcc

#endif
