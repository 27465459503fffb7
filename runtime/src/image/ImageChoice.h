// What the user's variables say about compiling an image.

#ifndef OFFLOADCC_RUNTIME_IMAGE_IMAGECHOICE_H
#define OFFLOADCC_RUNTIME_IMAGE_IMAGECHOICE_H

#include "image/Image.h"

#include <string>

namespace offloadcc::runtime {

/// The image's options to compile and link, then OFFLOADCC_<TARGET>_OPTIONS.
std::string optionsFor(const Image &Code);

/// Whether OFFLOADCC_IMAGE_FORMAT allows this image or compiled form. With no
/// format named, options in the variable leave only the source.
bool mayUse(const Image &Form);

/// Why the source must not be compiled, or the empty string.
std::string whySourceIsBarred(const Image &Code);

} // namespace offloadcc::runtime

#endif
