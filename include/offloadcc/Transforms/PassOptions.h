// What a target chooses for the passes. Plugins see this, and not the passes.

#ifndef OFFLOADCC_TRANSFORMS_PASSOPTIONS_H
#define OFFLOADCC_TRANSFORMS_PASSOPTIONS_H

#include "llvm/TargetParser/Triple.h"

namespace offloadcc {

struct VectorOptions {
  /// The size of the CPU's vector registers.
  unsigned Bytes = 16;
  /// Every lane must get the bits that the scalar program would.
  bool Exact = false;
  /// The CPU has instructions that fuse a product and a sum.
  bool Fuses = false;
  /// No iteration may compute what the program would not, so no map gets lanes.
  bool Strict = false;
  /// The C compiler may round two copies of the same code differently.
  bool MayDiffer = false;
  /// The user chose no CPU, so code for newer ones may be added.
  bool AnyCpu = false;
  llvm::Triple::ArchType Architecture = llvm::Triple::x86_64;
};

/// When one data operation makes another redundant.
struct Redundancy {
  /// A copy in makes a copy out redundant, if no launch writes the bytes.
  bool UnwrittenCopyOut = true;
  /// A copy out makes a copy in redundant, if launches write every byte first.
  bool OverwrittenCopyIn = true;
  /// An operation on the bytes in use makes one on their allocation redundant.
  bool UnusedBytes = true;
};

} // namespace offloadcc

#endif
