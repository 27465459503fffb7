// Addresses as a base and an offset, and whether two accesses may meet.

#ifndef OFFLOADCC_ANALYSIS_ADDRESS_H
#define OFFLOADCC_ANALYSIS_ADDRESS_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// A field, an element or a sum of a pointer lies `Count` times `Bytes` past
/// `From`. A field has no `Count`.
struct Step {
  const Expr *From, *Count;
  uint64_t Bytes;

  /// The count, if it is a literal.
  std::optional<int64_t> times() const { return Count ? Count->asInt() : 1; }
};

inline std::optional<Step> stepTo(const Expr *E) {
  if (E->K == Op::Field)
    return Step{E->operand(0), nullptr,
                E->operand(0)->Ty->Fields[E->Member].Offset};
  if (E->K == Op::Index)
    return Step{E->operand(0), E->operand(1), E->Ty->Size};
  if (E->K == Op::Offset)
    return Step{E->operand(0), E->operand(1), E->Ty->Element->Size};
  return std::nullopt;
}

/// Each analysis has its own kind of base. One that converts to false is not
/// known.
template <typename BaseKind> struct Address {
  BaseKind Base{};
  std::optional<int64_t> Offset;

  bool isExact() const { return Base && Offset; }
  bool operator==(const Address &) const = default;

  Address advanced(std::optional<int64_t> Count, uint64_t Bytes) const {
    if (!Offset || !Count || !llvm::isInt<32>(*Count) ||
        !llvm::isUInt<31>(Bytes) || !llvm::isInt<62>(*Offset))
      return {Base, std::nullopt};
    return {Base, *Offset + (*Count * static_cast<int64_t>(Bytes))};
  }
};

/// A read or a write, with what is known of it.
struct Access {
  const Type *Ty;
  /// The base is whatever identifies an object or a pointer.
  Address<const void *> At = {};
  /// The base is a whole variable or global.
  bool IsWhole = false;
  /// The base is a `restrict` pointer.
  bool IsRestrict = false;
};

/// Whether C lets an object be accessed as both types. `void` is any type.
bool typesMayAlias(const Type *A, const Type *Other);

/// Whether two accesses may touch one byte. Types count only if `ByTypes`.
bool mayAlias(const Access &A, const Access &Other, bool ByTypes);

} // namespace offloadcc

#endif
