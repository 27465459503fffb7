#include "trace/Summary.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <pthread.h>
#include <span>
#include <vector>

namespace offloadcc::runtime {
namespace {

struct Totals {
  uint64_t Launches = 0, InOrder = 0;
  uint64_t Running = 0, Copying = 0, Compiling = 0;
  uint64_t BytesIn = 0, BytesOut = 0;

  void add(const Totals &Other) {
    Launches += Other.Launches;
    InOrder += Other.InOrder;
    Running += Other.Running;
    Copying += Other.Copying;
    Compiling += Other.Compiling;
    BytesIn += Other.BytesIn;
    BytesOut += Other.BytesOut;
  }
};

/// The target, and the kernel with its location.
using Key = std::pair<std::string, std::string>;
using Row = std::pair<Key, Totals>;

} // namespace

static std::mutex RowsLock;

static std::map<Key, Totals> &rows() {
  static auto *const Instance = [] {
    // A child process reports only its own work.
    pthread_atfork([] { RowsLock.lock(); }, [] { RowsLock.unlock(); },
                   [] {
                     rows().clear();
                     RowsLock.unlock();
                   });
    return new std::map<Key, Totals>;
  }();
  return *Instance;
}

bool wantsSummary() {
  static const bool Wanted = [] {
    const char *Value = std::getenv("OFFLOADCC_SUMMARY");
    return Value && *Value && std::string_view(Value) != "0";
  }();
  return Wanted;
}

void summarise(Origin From, std::string_view Category, uint64_t Nanoseconds,
               uint64_t Bytes, bool InOrder) {
  std::string Kernel = From.Entry;
  if (const std::string_view Path = From.Location; !Path.empty())
    Kernel.append(" at ").append(Path.substr(Path.rfind('/') + 1));
  const std::scoped_lock Guard(RowsLock);
  Totals &Sum = rows()[{From.Target, Kernel}];
  if (Category == "launch") {
    ++Sum.Launches;
    Sum.InOrder += InOrder;
    Sum.Running += Nanoseconds;
  } else if (Category == "jit") {
    Sum.Compiling += Nanoseconds;
  } else if (Category == "h2d" || Category == "d2h") {
    Sum.Copying += Nanoseconds;
    (Category == "h2d" ? Sum.BytesIn : Sum.BytesOut) += Bytes;
  }
}

static std::string formatBytes(uint64_t Bytes) {
  if (Bytes < 1024)
    return std::to_string(Bytes) + " B";
  const char *Prefix = "KMGTPE";
  double Amount = static_cast<double>(Bytes) / 1024;
  for (; Amount >= 1024; Amount /= 1024)
    ++Prefix;
  char Text[16];
  std::snprintf(Text, sizeof Text, "%.1f %ciB", Amount, *Prefix);
  return Text;
}

static void printRow(const Row &Each) {
  const auto Milliseconds = [](uint64_t Nanoseconds) {
    return static_cast<double>(Nanoseconds) / 1e6;
  };
  const Totals &Sum = Each.second;
  std::string Kernel = Each.first.second;
  if (Sum.InOrder)
    Kernel += " (" + std::to_string(Sum.InOrder) + " in order)";
  std::fprintf(stderr, "%8" PRIu64 " %9.2f %8.2f %7.0f %10s %10s  %-10s  %s\n",
               Sum.Launches, Milliseconds(Sum.Running),
               Milliseconds(Sum.Copying), Milliseconds(Sum.Compiling),
               formatBytes(Sum.BytesIn).c_str(),
               formatBytes(Sum.BytesOut).c_str(), Each.first.first.c_str(),
               Kernel.c_str());
}

static Totals sumOf(std::span<const Row> Rows) {
  Totals Sum;
  for (const Row &Each : Rows)
    Sum.add(Each.second);
  return Sum;
}

/// Runs after the program's own destructors, which may still launch.
[[gnu::destructor]] static void printSummary() {
  if (!wantsSummary())
    return;
  const std::scoped_lock Guard(RowsLock);
  std::vector<Row> Rows(rows().begin(), rows().end());
  if (Rows.empty())
    return;
  std::ranges::sort(Rows, std::greater(), [](const Row &Each) {
    return Each.second.Running + Each.second.Copying;
  });
  std::fflush(stdout);
  std::fprintf(stderr, "%8s %9s %8s %7s %10s %10s  %-10s  %s\n", "launches",
               "run ms", "copy ms", "jit ms", "in", "out", "target", "kernel");
  constexpr size_t MostRows = 20;
  const size_t Shown = std::min(Rows.size(), MostRows);
  std::ranges::for_each(std::span(Rows).first(Shown), printRow);
  if (Shown < Rows.size())
    printRow({{"", std::to_string(Rows.size() - Shown) + " more"},
              sumOf(std::span(Rows).subspan(Shown))});
  printRow({{"", "total"}, sumOf(Rows)});
}

} // namespace offloadcc::runtime
