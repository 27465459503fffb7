// The fields of a record and the elements of an array, alike.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MEMBERS_H
#define OFFLOADCC_LIB_TRANSFORMS_MEMBERS_H

#include "offloadcc/IR/Type.h"

namespace offloadcc {

inline uint64_t membersOf(const Type *T) {
  return T->isRecord() ? T->Fields.size() : T->Count;
}

inline int64_t offsetOfMember(const Type *T, uint64_t I) {
  return static_cast<int64_t>(T->isRecord() ? T->Fields[I].Offset
                                            : I * T->Element->Size);
}

} // namespace offloadcc

#endif
