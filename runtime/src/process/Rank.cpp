#include "process/Rank.h"

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <optional>

namespace offloadcc::runtime {
namespace {

/// The variables that a launcher sets, or null for those that it lacks.
struct Launcher {
  const char *Rank, *Size, *LocalRank;
};

} // namespace

/// Slurm comes last, since mpirun inside a job passes on the job's variables.
/// Its size is that of a step, which a batch script's own commands lack.
static constexpr Launcher Launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_RANK"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
    {"PMI_RANK", "PMI_SIZE", "PMI_LOCAL_RANK"},
    {"PALS_RANKID", nullptr, "PALS_LOCAL_RANKID"},
    // ALPS has no local rank. It gives each machine consecutive ranks, so they
    // still take different devices.
    {"ALPS_APP_PE", nullptr, "ALPS_APP_PE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"}};

static std::optional<unsigned> numberIn(const char *Variable) {
  const char *Value = Variable ? std::getenv(Variable) : nullptr;
  const std::string_view Text = Value ? Value : "";
  unsigned Number = 0;
  const auto Parsed = std::from_chars(Text.begin(), Text.end(), Number);
  if (Parsed.ec != std::errc() || Parsed.ptr != Text.end())
    return std::nullopt;
  return Number;
}

unsigned localRank() {
  for (const Launcher &Each : Launchers)
    if (const auto Rank = numberIn(Each.LocalRank))
      return *Rank;
  return 0;
}

std::string pathOfRank(std::string_view Path) {
  for (const Launcher &Each : Launchers) {
    const auto Rank = numberIn(Each.Rank);
    if (!Rank)
      continue;
    if (Each.Size && numberIn(Each.Size).value_or(1) == 1)
      break;
    std::filesystem::path File(Path);
    // Ranks share a device, such as /dev/null.
    if (std::error_code Absent; std::filesystem::is_other(File, Absent))
      break;
    return File.replace_extension("rank" + std::to_string(*Rank) +
                                  File.extension().string());
  }
  return std::string(Path);
}

} // namespace offloadcc::runtime
