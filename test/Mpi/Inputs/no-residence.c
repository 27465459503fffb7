// For the sequential program, which has no device and no runtime.
#include <offloadcc/runtime.h>

void offloadcc_begin_residence(const void *start, size_t size, offloadcc_residence kind) {}
void offloadcc_end_residence(const void *start) {}
