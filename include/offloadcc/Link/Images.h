// Device code inside objects, in LLVM's OffloadBinary container.
// docs/images.md has the format.

#ifndef OFFLOADCC_LINK_IMAGES_H
#define OFFLOADCC_LINK_IMAGES_H

#include "offloadcc/Target/Target.h"
#include "llvm/Support/Error.h"
#include <variant>

namespace offloadcc {

/// An integer, or an array of bytes.
using PropertyValue = std::variant<uint32_t, std::string>;
/// By the name of the set, which has no dot, and then of the property.
using PropertySets =
    std::map<std::string, std::map<std::string, PropertyValue>>;

/// What another compiler made of an image's source.
struct CompiledForm {
  std::string Format;
  std::string Architecture;
  /// Says what can load it.
  std::map<std::string, std::string> Keys;
  std::string Bytes;
};

/// The device code of some of a file's entries, compiled for one target.
struct Image {
  const Target *For;
  std::unique_ptr<Module> IR;
  TargetCode Code;
  /// The host's reading of the entries that it holds.
  std::vector<const Function *> Entries;
  std::vector<CompiledForm> Compiled;
  std::vector<std::string> LinkFlags;
  PropertySets Sets;
  /// What its C, and the glue, may use of the CPU.
  std::vector<std::string> CpuFeatures;
  /// Among the file's images for this target, from one.
  unsigned Number = 1;

  /// Sets its intermediate files apart from those of the others.
  std::string infix() const {
    return Number == 1 ? "" : "." + std::to_string(Number);
  }
};

/// The container for an image, and then one for each compiled form. That of a
/// native target only describes it.
std::string packImage(const Image &I);

/// Describes the images in an object, an archive, a library or a program.
llvm::Error listImages(llvm::StringRef Path, llvm::raw_ostream &Out);

} // namespace offloadcc

#endif
