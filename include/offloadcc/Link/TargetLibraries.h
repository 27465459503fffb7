#ifndef OFFLOADCC_LINK_TARGETLIBRARIES_H
#define OFFLOADCC_LINK_TARGETLIBRARIES_H

#include "offloadcc/Link/LinkerInputs.h"

namespace offloadcc {

/// The linker's arguments that the images in the objects and archives ask
/// for, as Needs::Libraries. Any other file is passed over.
std::vector<std::string> targetLibraries(const LinkerInputs &Inputs);

} // namespace offloadcc

#endif
