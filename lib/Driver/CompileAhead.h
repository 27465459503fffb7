#ifndef OFFLOADCC_LIB_DRIVER_COMPILEAHEAD_H
#define OFFLOADCC_LIB_DRIVER_COMPILEAHEAD_H

#include "ImageOptions.h"
#include "offloadcc/Link/Images.h"

namespace offloadcc {

/// Gives an image a compiled form for each architecture of its target.
void compileAhead(Image &I, const ImageOptions &Given,
                  const TargetOptions &ForTargets, DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
