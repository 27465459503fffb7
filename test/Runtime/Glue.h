#ifndef OFFLOADCC_TEST_GLUE_H
#define OFFLOADCC_TEST_GLUE_H

// Hand-written host glue for the kernels in Inputs.

#include "offloadcc/abi.h"

#include <functional>
#include <string>
#include <vector>

namespace offloadcc::test {

struct Node {
  Node *Next = nullptr;
  int64_t Value = 0;
};

using Body = std::function<void(offloadcc_region *)>;

/// An image for "opencl" or "cuda" that lives as long as the process. Message 0
/// is a format for one number, and message 1 a failure.
offloadcc_image *makeImage(const std::string &Target,
                           const std::string &Source);

/// The image of the kernels in Inputs.
offloadcc_image *testImage(const std::string &Target);

/// Calls an entry that has no parameters to capture.
void call(const offloadcc_entry &Entry, void **Arguments = nullptr);

/// Runs the body as an entry built for OpenCL and CUDA.
void runRegion(const Body &Run);
void runRegion(const Body &Run, offloadcc_image *OpenCL, offloadcc_image *Cuda);

inline constexpr int64_t Unbounded = OFFLOADCC_UNBOUNDED;

/// Makes the allocation with this number, which must be the next, and copies
/// all of it in. An `Extent` of zero leaves its size to the runtime.
void copyIn(offloadcc_region *Region, uint32_t Number, const void *Pointer,
            uint64_t Extent, const char *Name, uint32_t Flags = 0);
/// The same, and copies out what the device changes.
void copyInAndOut(offloadcc_region *Region, uint32_t Number,
                  const void *Pointer, uint64_t Extent, const char *Name,
                  uint32_t Flags = 0);

template <typename... Scalars>
void launch(offloadcc_region *Region, const char *Kernel, int64_t Count,
            const Scalars &...Values) {
  const std::vector<offloadcc_argument> Arguments = {
      {&Values, sizeof Values}...};
  offloadcc_launch(Region, Kernel, Count, Arguments.size(), Arguments.data());
}

/// Adds one to each value on the device, leaving the extent to the runtime.
void increment(int *Values, int64_t Count);

/// The same for the first nodes of a list.
void incrementList(Node *First, int64_t Count);

} // namespace offloadcc::test

#endif
