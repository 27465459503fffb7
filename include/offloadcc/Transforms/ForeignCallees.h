// A foreign callee stands for all that an indirect call may lead to outside the
// IR. It takes the call's first operand last. Its key is the address of the
// symbol that such pointers or objects come from, until the link finds that
// this has no IR either, and makes the key zero.

#ifndef OFFLOADCC_TRANSFORMS_FOREIGNCALLEES_H
#define OFFLOADCC_TRANSFORMS_FOREIGNCALLEES_H

#include "llvm/ADT/StringRef.h"

namespace offloadcc {

/// The family of the foreign callees for the calls of that name.
inline std::string foreignFamily(llvm::StringRef Calls) {
  return "foreign " + Calls.str();
}

} // namespace offloadcc

#endif
