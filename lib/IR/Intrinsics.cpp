#include "offloadcc/IR/Intrinsics.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace offloadcc {

static llvm::ArrayRef<IntrinsicInfo> intrinsics() {
  using enum IntrinsicInfo::Trait;
  static constexpr IntrinsicInfo All[] = {
      {"", 0, ""},
      {"", Acts | OfThread | InSource, ""},
#define INTRINSIC(Id, Spelling, Traits, Support) {Spelling, Traits, Support},
#include "offloadcc/IR/Intrinsics.def"
  };
  return All;
}

const IntrinsicInfo &infoOf(Intrinsic Id) {
  return intrinsics()[to_underlying(Id)];
}

Intrinsic intrinsicSpelled(StringRef Name) {
  for (auto [I, Each] : enumerate(intrinsics())) {
    StringRef Start = Each.Spelling;
    if (Start.consume_back("*") ? Name.starts_with(Start)
                                : !Start.empty() && Name == Start)
      return static_cast<Intrinsic>(I);
  }
  return Intrinsic::Foreign;
}

} // namespace offloadcc
