#include "trace/Trace.h"

#include "Error.h"
#include "calls/Caller.h"
#include "process/Rank.h"
#include "process/WholeFile.h"
#include "trace/Summary.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <mutex>
#include <unistd.h>
#include <utility>

namespace offloadcc::runtime {

static const char *tracePath() {
  static const std::string *const Path = [] {
    const char *Given = std::getenv("OFFLOADCC_TRACE");
    return new std::string(Given && *Given ? pathOfRank(Given) : "");
  }();
  return Path->c_str();
}

static bool writesTrace() { return *tracePath() != 0; }

bool isTracing() {
  static const bool Tracing = writesTrace() || wantsSummary();
  return Tracing;
}

static std::atomic<uint64_t> NotesByWorkers;

void noteInOrder() {
  if (!isTracing())
    return;
  if (caller().Calls != 0)
    caller().RunsInOrder = true;
  else
    ++NotesByWorkers;
}

/// The length of the well-formed multi-byte character at the start, or zero.
static size_t multiByteLength(std::string_view Text) {
  const auto Lead = static_cast<unsigned char>(Text[0]);
  const size_t Length = std::countl_one(Lead);
  if (Length < 2 || Length > 4 || Length > Text.size())
    return 0;
  uint32_t Code = Lead & (0x7fU >> Length);
  for (const unsigned char Byte : Text.substr(1, Length - 1)) {
    if ((Byte & 0xc0) != 0x80)
      return 0;
    Code = (Code << 6) | (Byte & 0x3f);
  }
  constexpr uint32_t Least[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool IsSurrogate = Code >= 0xd800 && Code <= 0xdfff;
  return Code < Least[Length] || Code > 0x10ffff || IsSurrogate ? 0 : Length;
}

std::string quoteJson(std::string_view Text) {
  std::string Result = "\"";
  while (!Text.empty()) {
    const auto Byte = static_cast<unsigned char>(Text[0]);
    size_t Length = multiByteLength(Text);
    if (Length) {
      Result += Text.substr(0, Length);
    } else if (Byte < 0x20 || Byte >= 0x80 || Byte == '"' || Byte == '\\') {
      char Escape[8];
      std::snprintf(Escape, sizeof Escape, "\\u%04x",
                    Byte < 0x80 ? Byte : 0xfffd);
      Result += Escape;
    } else {
      Result += Text[0];
    }
    Text.remove_prefix(Length ? Length : 1);
  }
  return Result + '"';
}

[[noreturn]] static void refuseTrace(int Fault) {
  throw Error("cannot write the trace '" + std::string(tracePath()) +
              "': " + std::strerror(Fault));
}

static void append(const std::string &Event) {
  static std::mutex Lock;
  const std::scoped_lock Guard(Lock);
  static const int File = [] {
    const int Opened =
        open(tracePath(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (Opened < 0)
      refuseTrace(errno);
    return Opened;
  }();
  // After a fork, several processes append. A file system may have no locks.
  struct flock Whole{};
  Whole.l_type = F_WRLCK;
  fcntl(File, F_SETLKW, &Whole);

  constexpr std::string_view Closing = "\n]}\n";
  const off_t End =
      std::max<off_t>(lseek(File, 0, SEEK_END) - std::ssize(Closing), 0);
  std::string Text = (End ? ",\n" : "{\"traceEvents\": [\n") + Event;
  Text += Closing;
  if (const int Fault = writeAt(File, End, Text)) {
    // What is there stays a whole trace.
    if (ftruncate(File, End) == 0 && End)
      writeAt(File, End, Closing);
    refuseTrace(Fault);
  }
  Whole.l_type = F_UNLCK;
  fcntl(File, F_SETLK, &Whole);
}

static uint64_t now() {
  return std::chrono::nanoseconds(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

/// Built from integers, since the locale may have a decimal comma.
static std::string microseconds(uint64_t Nanoseconds) {
  return std::to_string(Nanoseconds / 1000) + "." +
         std::to_string(1000 + (Nanoseconds % 1000)).substr(1);
}

TraceEvent::TraceEvent(std::string_view Category, std::string_view Name,
                       Origin From, const char *Location)
    : Category(Category), From(From),
      Fields(
          "\"cat\": " + quoteJson(Category) + ", \"name\": " + quoteJson(Name) +
          ", \"args\": {\"target\": " + quoteJson(From.Target) +
          ", \"entry\": " + quoteJson(From.Entry) +
          ", \"location\": " + quoteJson(Location ? Location : From.Location)),
      WorkersNotes(NotesByWorkers), StartNanoseconds(now()) {}

void TraceEvent::add(std::string_view Key, uint64_t Value) {
  if (Key == "bytes")
    Bytes = Value;
  Fields += ", " + quoteJson(Key) + ": " + std::to_string(Value);
}

void TraceEvent::add(std::string_view Key, std::string_view Text) {
  Fields += ", " + quoteJson(Key) + ": " + quoteJson(Text);
}

void TraceEvent::finish(bool IsOnHost) {
  const uint64_t Duration = now() - StartNanoseconds;
  const bool InOrder =
      Category == "launch" && (std::exchange(caller().RunsInOrder, false) ||
                               (IsOnHost && WorkersNotes != NotesByWorkers));
  if (InOrder)
    Fields += ", \"in_order\": true";
  if (wantsSummary())
    summarise(From, Category, Duration, Bytes, InOrder);
  if (!writesTrace())
    return;
  append("{" + Fields +
         "}, \"ph\": \"X\", \"ts\": " + microseconds(StartNanoseconds) +
         ", \"dur\": " + microseconds(Duration) +
         ", \"pid\": " + std::to_string(getpid()) +
         ", \"tid\": " + std::to_string(gettid()) + "}");
}

} // namespace offloadcc::runtime
