// Device code inside objects, in LLVM's OffloadBinary container.

#ifndef OFFLOADCC_LINK_IMAGES_H
#define OFFLOADCC_LINK_IMAGES_H

#include "offloadcc/Target/Target.h"
#include "llvm/Support/Error.h"

namespace offloadcc {

/// What a vendor's compiler made of an image's source.
struct CompiledForm {
  std::string Format;
  std::string Architecture;
  /// That compiler's version, as its driver counts them.
  int Toolkit;
  std::string Bytes;
};

/// The device code of one file, compiled for one target.
struct Image {
  const Target *For;
  std::unique_ptr<Module> IR;
  TargetCode Code;
  /// The host's reading of the entries that it holds.
  std::vector<const Function *> Entries;
  std::vector<CompiledForm> Compiled;
};

/// The container for an image, and then one for each compiled form. That of a
/// native target only describes it.
std::string packImage(const Image &I);

/// Describes the images in an object, an archive, a library or a program.
llvm::Error listImages(llvm::StringRef Path, llvm::raw_ostream &Out);

} // namespace offloadcc

#endif
