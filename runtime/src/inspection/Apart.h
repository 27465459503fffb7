#ifndef OFFLOADCC_RUNTIME_INSPECTION_APART_H
#define OFFLOADCC_RUNTIME_INSPECTION_APART_H

#include <cstdint>

namespace offloadcc::runtime {

/// Whether two host addresses certainly lie in different objects. The calling
/// thread's stack counts as one object, and so does the program's static data.
bool areApart(uint64_t Address, uint64_t Other);

/// Of the heap block that starts at an address, unless another ends there.
int64_t sizeOfBlockAt(uint64_t Address);

} // namespace offloadcc::runtime

#endif
