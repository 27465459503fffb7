#ifndef OFFLOADCC_RUNTIME_CAPTURE_REPLAY_H
#define OFFLOADCC_RUNTIME_CAPTURE_REPLAY_H

// A replay runs inside the program or library that was captured, which has the
// code for every target, but in place of its constructors and `main`.

#include "capture/Capture.h"

namespace offloadcc::runtime {

/// Whether OFFLOADCC_REPLAY names a file.
bool isReplaying();

/// Makes the captured call with `Run`, and reports how the outputs compare. The
/// process ends with status 0 if they agree and 2 if they do not.
[[noreturn]] void replay(Runner Run);

} // namespace offloadcc::runtime

#endif
