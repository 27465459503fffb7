#ifndef OFFLOADCC_LIB_TRANSFORMS_LAUNCHES_HOISTLOADS_H
#define OFFLOADCC_LIB_TRANSFORMS_LAUNCHES_HOISTLOADS_H

#include "offloadcc/IR/Builder.h"

namespace offloadcc {

/// Has the host read the pointers and scalars that an entry loads from fixed
/// places in outer memory and never changes, such as a vector's start and end.
/// The device then takes them as arguments: it translates no address to use
/// them, and what they point to is a root with transfers of its own.
///
/// Returns the Peek statements that define them, which must come before the
/// entry's body. Needs parameters that are scalars and are never assigned.
Block hoistLoads(Builder &B, Function &Entry, bool KeepsCalls);

} // namespace offloadcc

#endif
