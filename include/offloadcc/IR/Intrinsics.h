// What the compiler knows of native functions and values.

#ifndef OFFLOADCC_IR_INTRINSICS_H
#define OFFLOADCC_IR_INTRINSICS_H

#include "llvm/ADT/StringRef.h"

namespace offloadcc {

enum class Intrinsic : uint8_t {
  None,    ///< The expression is not native.
  Foreign, ///< A context's word or a plugin's function, which may do anything.
#define INTRINSIC(Id, Spelling, Traits, Support) Id,
#include "offloadcc/IR/Intrinsics.def"
};

struct IntrinsicInfo {
  enum Trait : uint16_t {
    /// A call must be neither dropped nor repeated.
    Acts = 1,
    /// It reads through its pointers, and does not write.
    Loads = 2,
    /// It asks which thread it is on, or waits for the others.
    OfThread = 4,
    /// It uses the head of the arena, which the runtime must then fill in.
    UsesHead = 8,
    /// The frontend may emit it.
    InSource = 16,
    /// The host can run it for a device, and has pointers as arena offsets.
    OnHost = 32,
    /// It acts only on the trace, which the program cannot see.
    Unseen = 64,
    /// The runtime answers it, so for a device only the host can run it. It is
    /// the whole operand of a Declare or an Evaluate, outside maps.
    OfRuntime = 128,
    /// It is a macro that may loop over lanes or registers.
    HasLoop = 256,
    /// All members of a group must reach it.
    Waits = 512,
    /// It allocates or frees a block, and touches no other memory.
    OfHeap = 1 << 12,
  };
  llvm::StringRef Spelling;
  unsigned Traits;
  /// The headers that define it, separated by spaces.
  llvm::StringRef Support;
};

const IntrinsicInfo &infoOf(Intrinsic Id);
Intrinsic intrinsicSpelled(llvm::StringRef Name);

} // namespace offloadcc

#endif
