#include "Error.h"

#include "calls/HeldOutput.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>

namespace offloadcc::runtime {

static void report(const offloadcc_entry *Entry, const char *Text) {
  if (Entry)
    std::fprintf(stderr, "offloadcc: error: %s: in '%s': %s\n", Entry->location,
                 Entry->name, Text);
  else
    std::fprintf(stderr, "offloadcc: error: %s\n", Text);
}

void exitWithCurrentError(const offloadcc_entry *Entry) {
  // Never unlocked: when several threads fail, only the first one speaks.
  static std::recursive_mutex Speaker;
  Speaker.lock();

  const std::ios_base::Init Streams;
  releaseHeldOutput();
  std::cout.flush();
  std::fflush(stdout);
  try {
    throw;
  } catch (const ProgramExit &Asked) {
    (Asked.Abrupt ? std::_Exit : std::exit)(Asked.Status);
  } catch (const LocatedError &Failure) {
    report(nullptr, Failure.what());
  } catch (const std::bad_alloc &) {
    report(Entry, "out of host memory");
  } catch (const std::exception &Failure) {
    report(Entry, Failure.what());
  }
  std::fflush(stderr);
  // Exit handlers would pull drivers from under the threads that still run.
  std::_Exit(1);
}

std::string formatAddress(uint64_t Address) {
  char Text[24];
  std::snprintf(Text, sizeof Text, "0x%" PRIx64, Address);
  return Text;
}

} // namespace offloadcc::runtime
