#include "memory/HostRead.h"

#include "Error.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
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

static void readThroughKernel(Span From, char *Into) {
  const uint64_t Page = getpagesize();
  while (From.size()) {
    const iovec Local{Into, From.size()};
    const iovec Remote{toPointer(From.Begin), From.size()};
    const ssize_t Count = process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0);
    uint64_t Done = Count;
    if (Count <= 0) {
      if (errno != EFAULT)
        throw Error("cannot read the memory at " + formatAddress(From.Begin) +
                    ": " + std::strerror(errno) +
                    "; give its extent to offloadcc_register_memory");
      Done = std::min(From.size(), Page - (From.Begin % Page));
      std::memset(Into, 0, Done);
    }
    From.Begin += Done;
    Into += Done;
  }
}

void readHost(Span From, void *Into) {
  if (From.has(Span::MayFault))
    readThroughKernel(From, static_cast<char *>(Into));
  else
    readDirectly(toPointer<char>(From.Begin), From.size(),
                 static_cast<char *>(Into));
}

} // namespace offloadcc::runtime
