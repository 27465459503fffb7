#ifndef OFFLOADCC_RUNTIME_CAPTURE_SURVEY_H
#define OFFLOADCC_RUNTIME_CAPTURE_SURVEY_H

#include "region/Requests.h"

#include <functional>

namespace offloadcc::runtime {

/// Is given all that the glue has asked for, while the glue's frames are live.
/// What the host has read for the device is among it.
using Surveyor = std::function<void(Requests &, const void *GlueFrame)>;

/// Runs the glue of a device's variant up to its upload, which needs no device
/// and changes nothing. `CallerFrame` is where the program's own frames end.
void survey(const offloadcc_entry &Entry, const offloadcc_variant &Variant,
            void **Arguments, const void *CallerFrame, const Surveyor &Take);

/// Whether this thread is in `survey`.
bool isSurveying();

/// Takes the place of the upload, and returns from `survey`.
[[noreturn]] void endSurvey(Requests &Asked, const void *GlueFrame);

} // namespace offloadcc::runtime

#endif
