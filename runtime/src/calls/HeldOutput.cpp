#include "calls/HeldOutput.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <new>
#include <vector>

namespace offloadcc::runtime {

static std::recursive_mutex StreamsLock;

static std::vector<HeldOutput *> &streams() {
  static auto *const Instance = new std::vector<HeldOutput *>;
  return *Instance;
}

HeldOutput::HeldOutput() : Stream(open_memstream(&Bytes, &Size)) {
  if (!Stream)
    throw std::bad_alloc();
  const std::scoped_lock Guard(StreamsLock);
  streams().push_back(this);
}

HeldOutput::~HeldOutput() {
  {
    const std::scoped_lock Guard(StreamsLock);
    std::erase(streams(), this);
  }
  std::fclose(Stream);
  std::free(Bytes);
}

Printed HeldOutput::contents() const {
  const std::scoped_lock Guard(StreamsLock);
  flockfile(Stream);
  std::fflush(Stream);
  Printed All{{Bytes, Size}, Others};
  funlockfile(Stream);
  return All;
}

std::ostream *cxxStreamOf(Outlet To) {
  // A static constructor of the program may print before ours have run.
  static const auto *const Streams = new std::ios_base::Init;
  (void)Streams;
  return To == Outlet::Cout   ? &std::cout
         : To == Outlet::Cerr ? &std::cerr
         : To == Outlet::Clog ? &std::clog
                              : nullptr;
}

void deliver(std::FILE *Output, Outlet To, std::string_view Text,
             bool Flushes) {
  const std::scoped_lock Guard(StreamsLock);
  const auto Held = std::ranges::find(streams(), Output, &HeldOutput::stream);
  const bool Waits = Held != streams().end();
  if (std::ostream *Cxx = cxxStreamOf(To); Cxx && !Waits) {
    Cxx->write(Text.data(), std::ssize(Text));
    if (Flushes)
      Cxx->flush();
    return;
  }
  std::FILE *File = To == Outlet::Stderr && !Waits ? stderr : Output;
  flockfile(File);
  if (Waits && To != Outlet::Stdout) {
    const auto Begin = static_cast<size_t>(std::ftell(File));
    (*Held)->Others.push_back({To, Begin, Begin + Text.size()});
  }
  std::fwrite(Text.data(), 1, Text.size(), File);
  if (Flushes)
    std::fflush(File);
  funlockfile(File);
}

void Printed::deliverTo(std::FILE *Output) const {
  const std::string_view All = Text;
  size_t Done = 0;
  for (const auto &[To, Begin, End] : Others) {
    deliver(Output, Outlet::Stdout, All.substr(Done, Begin - Done));
    deliver(Output, To, All.substr(Begin, End - Begin));
    Done = End;
  }
  deliver(Output, Outlet::Stdout, All.substr(Done));
}

void releaseHeldOutput() {
  const std::scoped_lock Guard(StreamsLock);
  for (const HeldOutput *Each : streams())
    Each->contents().deliverTo(stdout);
  streams().clear();
}

} // namespace offloadcc::runtime
