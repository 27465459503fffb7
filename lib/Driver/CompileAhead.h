#ifndef OFFLOADCC_LIB_DRIVER_COMPILEAHEAD_H
#define OFFLOADCC_LIB_DRIVER_COMPILEAHEAD_H

#include "offloadcc/Link/Images.h"

namespace offloadcc {

/// Gives an image of CUDA source a cubin and PTX for each architecture.
void compileAhead(Image &I, llvm::ArrayRef<std::string> Architectures,
                  DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
