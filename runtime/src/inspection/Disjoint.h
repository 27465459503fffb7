#ifndef OFFLOADCC_RUNTIME_INSPECTION_DISJOINT_H
#define OFFLOADCC_RUNTIME_INSPECTION_DISJOINT_H

#include <cstdint>

namespace offloadcc::runtime {

/// The positions of the bytes that one iteration may touch. It is empty unless
/// it ends after it begins, and unknown if either end is INT64_MIN.
struct Touched {
  int64_t Begin, End;
};

/// Whether all ranges are known, and no stored range of one iteration overlaps
/// any range of another. Each of the groups has `Count` ranges, one for each
/// iteration, and the first `Written` groups are stores. Also false if `Ranges`
/// is null, or there is no memory to find out.
bool areDisjoint(const Touched *Ranges, int64_t Count, int64_t Groups,
                 int64_t Written);

} // namespace offloadcc::runtime

#endif
