#ifndef OFFLOADCC_RUNTIME_TRACE_SUMMARY_H
#define OFFLOADCC_RUNTIME_TRACE_SUMMARY_H

#include "trace/Trace.h"

namespace offloadcc::runtime {

/// Whether OFFLOADCC_SUMMARY asks for a table of kernels at the program's end.
bool wantsSummary();

/// Counts one event of the trace.
void summarise(Origin From, std::string_view Category, uint64_t Nanoseconds,
               uint64_t Bytes, bool InOrder);

} // namespace offloadcc::runtime

#endif
