#ifndef OFFLOADCC_IR_VERIFIER_H
#define OFFLOADCC_IR_VERIFIER_H

#include "offloadcc/IR/IR.h"
#include "llvm/Support/Error.h"

namespace offloadcc {

/// What IR holds only between certain passes. Each pass says which of these it
/// cannot take, and which it leaves none of.
struct Constructs {
  enum Bit : uint8_t {
#define CONSTRUCT(Id, Description) Id##Bit,
#include "offloadcc/IR/Constructs.def"
  };
  enum Kind : uint32_t {
#define CONSTRUCT(Id, Description) Id = 1U << Id##Bit,
#include "offloadcc/IR/Constructs.def"
  };
  uint32_t Bits = 0;

  /// The first of `Wanted` that is among these, in words. Empty if none is.
  llvm::StringRef describeAny(uint32_t Wanted) const;
};

/// Checks operand counts, types, scopes and jumps. `Found` gets the constructs
/// in all that M's roots reach.
llvm::Error verify(const Module &M, Constructs *Found = nullptr);

/// Whether IR is valid and as the frontend leaves it, with nothing that only
/// passes make.
bool isAsLowered(const Module &M);

/// Whether an atomic update may have this operator and type.
bool isAtomicOn(Combiner By, const Type *Ty);

} // namespace offloadcc

#endif
