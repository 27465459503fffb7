// The place of this process among those that an MPI launcher started. It comes
// from the launcher's variables, so the runtime needs no MPI library.

#ifndef OFFLOADCC_RUNTIME_PROCESS_RANK_H
#define OFFLOADCC_RUNTIME_PROCESS_RANK_H

#include <algorithm>
#include <string>
#include <string_view>

namespace offloadcc::runtime {

/// Among the processes on this machine. Zero without a launcher.
unsigned localRank();

/// Turns a list of equally good devices so that this rank's comes first.
template <typename List> void rotateByRank(List &Devices) {
  if (!Devices.empty())
    std::ranges::rotate(Devices,
                        Devices.begin() + (localRank() % Devices.size()));
}

/// The file of this rank, where all ranks are given one path: `trace.json`
/// becomes `trace.rank3.json`. The path itself if there is only one process.
std::string pathOfRank(std::string_view Path);

} // namespace offloadcc::runtime

#endif
