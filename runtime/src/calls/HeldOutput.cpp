#include "calls/HeldOutput.h"

#include <cstdlib>
#include <mutex>
#include <new>
#include <vector>

namespace offloadcc::runtime {

static std::mutex StreamsLock;

static std::vector<const HeldOutput *> &streams() {
  static auto *const Instance = new std::vector<const HeldOutput *>;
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

std::string HeldOutput::text() const {
  flockfile(Stream);
  std::fflush(Stream);
  std::string Text(Bytes, Size);
  funlockfile(Stream);
  return Text;
}

void HeldOutput::print() const {
  const std::string Text = text();
  std::fwrite(Text.data(), 1, Text.size(), stdout);
}

void releaseHeldOutput() {
  const std::scoped_lock Guard(StreamsLock);
  for (const HeldOutput *Each : streams())
    Each->print();
  streams().clear();
}

} // namespace offloadcc::runtime
