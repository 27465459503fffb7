#include "memory/HostRead.h"

#include "Error.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace offloadcc::runtime {

/// Sixteen bytes of any type and alignment.
using Chunk [[gnu::vector_size(16), gnu::may_alias, gnu::aligned(1)]] =
    uint64_t;

[[gnu::no_sanitize("address", "thread")]] static void
readDirectly(const char *From, uint64_t Size, char *Into) {
  // The barriers keep the loops from becoming calls to memcpy, which sanitizers
  // intercept.
  uint64_t Done = 0;
  for (; Done + (2 * sizeof(Chunk)) <= Size; Done += 2 * sizeof(Chunk)) {
    const Chunk *Source = reinterpret_cast<const Chunk *>(From + Done);
    Chunk *Destination = reinterpret_cast<Chunk *>(Into + Done);
    Destination[0] = Source[0];
    Destination[1] = Source[1];
    asm volatile("" ::: "memory");
  }
  for (; Done < Size; ++Done) {
    Into[Done] = From[Done];
    asm volatile("" ::: "memory");
  }
}

/// The kernel reads the data for a pipe as the CPU would, but reports a fault
/// where the CPU would raise a signal.
static std::vector<Span> readThroughPipe(Span From, char *Into) {
  const auto Refuse = [&](int Fault) {
    throw Error("cannot read the memory at " + formatAddress(From.Begin) +
                ": " + std::strerror(Fault) +
                "; give its extent to offloadcc_register_memory");
  };
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC | O_NONBLOCK) != 0)
    Refuse(errno);
  const uint64_t Page = getpagesize();
  std::vector<Span> Unreadable;
  int Fault = 0;
  while (From.size() && !Fault) {
    // A fault spoils a whole page of the pipe, so its pages must match ours.
    const uint64_t InPage = std::min(From.size(), Page - (From.Begin % Page));
    long Done = syscall(SYS_write, Ends[1], From.Begin,
                        InPage == Page ? From.size() : InPage);
    if (Done < 0 && errno == EFAULT) {
      Done = static_cast<long>(InPage);
      std::memset(Into, 0, InPage);
      Unreadable.push_back({From.Begin, From.Begin + InPage});
    } else if (Done < 0 || read(Ends[0], Into, Done) != Done) {
      Fault = errno;
      Done = 0;
    }
    From.Begin += Done;
    Into += Done;
  }
  close(Ends[0]);
  close(Ends[1]);
  if (Fault)
    Refuse(Fault);
  coalesce(Unreadable);
  return Unreadable;
}

static std::vector<Span> readThroughKernel(Span From, char *Into) {
  while (From.size()) {
    const iovec Local{Into, From.size()};
    const iovec Remote{toPointer(From.Begin), From.size()};
    const ssize_t Done = process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0);
    // It copies once where a pipe copies twice, but needs pages that it can
    // pin, and a sandbox may deny it.
    if (Done <= 0)
      return readThroughPipe(From, Into);
    From.Begin += Done;
    Into += Done;
  }
  return {};
}

std::vector<Span> readHost(Span From, void *Into) {
  if (From.has(Span::MayFault))
    return readThroughKernel(From, static_cast<char *>(Into));
  readDirectly(toPointer<char>(From.Begin), From.size(),
               static_cast<char *>(Into));
  return {};
}

} // namespace offloadcc::runtime
