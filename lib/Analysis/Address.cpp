#include "offloadcc/Analysis/Address.h"

using namespace llvm;

namespace offloadcc {

bool typesMayAlias(const Type *A, const Type *Other) {
  if (!A->isAggregate() && Other->isAggregate())
    std::swap(A, Other);
  if (A->isArray())
    return typesMayAlias(A->Element, Other);
  if (A->isRecord())
    return any_of(A->Fields,
                  [&](const Field &F) { return typesMayAlias(F.Ty, Other); });
  auto IsAny = [](const Type *T) {
    return T->isVoid() || (T->isInt() && T->Size == 1);
  };
  return IsAny(A) || IsAny(Other) ||
         (A->K == Other->K && A->Size == Other->Size);
}

bool mayAlias(const Access &A, const Access &Other, bool ByTypes) {
  if (A.At.Base == Other.At.Base && A.At.isExact() && Other.At.isExact())
    return std::cmp_less(*A.At.Offset - *Other.At.Offset, Other.Ty->Size) &&
           std::cmp_less(*Other.At.Offset - *A.At.Offset, A.Ty->Size);
  if (A.At.Base && Other.At.Base && A.At.Base != Other.At.Base &&
      ((A.IsWhole && Other.IsWhole) || A.IsRestrict || Other.IsRestrict))
    return false;
  return !ByTypes || typesMayAlias(A.Ty, Other.Ty);
}

} // namespace offloadcc
