// Lanes that lie a few elements apart, as the reds of pixels do, are moved as
// whole vectors and shuffled.

#include "Widener.h"

using namespace llvm;

namespace offloadcc {

/// AVX-512 shuffles two registers at once, and so can afford the longer step.
constexpr int64_t MaxShortStep = 6, MaxStepOfAnyCpu = 4;

int64_t Widener::shortStep(const Type *Element, int64_t Stride) {
  auto Size = static_cast<int64_t>(Element->Size);
  return !mask() && Lanes % 4 == 0 && !Element->isBool() && Stride > Size &&
                 Stride % Size == 0 &&
                 Stride <= Size * (Options.Bytes == 64 && Size >= 4
                                       ? MaxShortStep
                                       : MaxStepOfAnyCpu)
             ? Stride / Size
             : 0;
}

const Expr *Widener::loadEvery(const Type *Element, const Expr *First,
                               int64_t Step, int64_t Which, int64_t Last) {
  return typed(Intrinsic::Load, vectorOf(Element),
               {spelled(Lanes), spelled(Step), spelled(Which),
                spelled(Step - 1 - Last), First},
               "_every");
}

/// Neighbours load the same vectors, which the C compiler then loads once.
const Expr *Widener::loadAmong(const Neighbours::Cell &Wanted, int64_t Step) {
  auto Size = static_cast<int64_t>(Wanted.Place->Ty->Size);
  const Neighbours::Cell *First = &Wanted;
  auto ForEachAlike = [&](auto F) {
    for (const Neighbours::Cell &C : Now->Cells)
      if (C.isNear(Wanted) && std::cmp_equal(C.Place->Ty->Size, Size) &&
          (C.Offset - Wanted.Offset) % Size == 0)
        F(C);
  };
  ForEachAlike([&](const Neighbours::Cell &C) {
    if (C.Offset <= First->Offset && Wanted.Offset - C.Offset < Step * Size)
      First = &C;
  });
  int64_t Which = (Wanted.Offset - First->Offset) / Size, Last = Which;
  ForEachAlike([&](const Neighbours::Cell &C) {
    Last = std::clamp((C.Offset - First->Offset) / Size, Last, Step - 1);
  });
  return loadEvery(Wanted.Place->Ty, B.addressOf(place(First->Place)), Step,
                   Which, Last);
}

/// Makes the waiting stores that start at a cell, if they leave no gaps.
bool Widener::storeWoven(const Neighbours::Cell &First) {
  auto Size = static_cast<int64_t>(First.Place->Ty->Size);
  int64_t Step =
      shortStep(First.Place->Ty, Facts.addressShape(First.Place).Stride);
  SmallVector<const Expr *> Vectors;
  for (int64_t K = 0; K < Step; ++K) {
    auto Next = find_if(Now->Waiting, [&](const Neighbours::Cell &C) {
      return C.isNear(First) && C.Offset == First.Offset + (K * Size) &&
             std::cmp_equal(C.Place->Ty->Size, Size);
    });
    if (Next == Now->Waiting.end())
      return false;
    Vectors.push_back(Next->Stored);
  }
  if (Vectors.empty())
    return false;
  Vectors.resize(MaxShortStep, Vectors.back());
  Vectors.insert(Vectors.begin(), {spelled(Lanes), spelled(Step),
                                   B.addressOf(place(First.Place))});
  B.evaluate(
      B.intrinsic(Intrinsic::Store, Types.voidType(), Vectors, "_woven"));
  erase_if(Now->Waiting, [&](const Neighbours::Cell &C) {
    return is_contained(Vectors, C.Stored);
  });
  return true;
}

} // namespace offloadcc
