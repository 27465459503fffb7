#ifndef OFFLOADCC_RUNTIME_CAPTURE_CAPTURE_H
#define OFFLOADCC_RUNTIME_CAPTURE_CAPTURE_H

// A capture is of a whole call, with the host memory that it can use, since
// that alone means the same on every target.

#include "offloadcc/abi.h"

namespace offloadcc::runtime {

using Runner = void (*)(const offloadcc_entry *, void **);

/// Whether OFFLOADCC_CAPTURE names a file.
bool isCapturing();

/// Counts a call, and says whether it is the one that OFFLOADCC_CAPTURE_CALL
/// picks.
bool isCallToCapture(const offloadcc_entry &Entry);

/// Makes the call with `Run`, and writes the file. `CallerFrame` is where the
/// program's own stack frames end.
void captureCall(const offloadcc_signature &Signature, void **Arguments,
                 const void *CallerFrame, Runner Run);

} // namespace offloadcc::runtime

#endif
