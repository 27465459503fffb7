// The properties of a launched map, which its image holds as "schedule.KERNEL".

#ifndef OFFLOADCC_RUNTIME_IMAGE_SCHEDULE_H
#define OFFLOADCC_RUNTIME_IMAGE_SCHEDULE_H

#include "image/Image.h"

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace offloadcc::runtime {

/// In the order in which the target lists them. Empty if the kernel is no map.
std::vector<std::pair<std::string_view, int64_t>>
scheduleOf(const Image &Code, std::string_view Kernel);

/// Zero if the kernel has no such property.
int64_t scheduled(const Image &Code, std::string_view Kernel,
                  std::string_view Property);

} // namespace offloadcc::runtime

#endif
