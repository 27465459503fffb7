// mmap and its kin, which record what the program maps. The C library maps its
// own heap and stacks without coming through here.

#include "memory/Mappings.h"
#include "memory/OwnAllocations.h"

#include <cstdarg>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace offloadcc::runtime;

static uint64_t endOfPages(uint64_t Begin, size_t Size) {
  const uint64_t Page = getpagesize();
  return Begin + ((Size + Page - 1) / Page * Page);
}

static void *replaceRecord(long Result, size_t Size, bool IsReadable) {
  if (Result != -1) {
    forgetMapping(Result, endOfPages(Result, Size));
    if (IsReadable && !OwnAllocations::isActive())
      recordMapping(Result, endOfPages(Result, Size));
  }
  return toPointer(Result);
}

extern "C" {

void *mmap(void *Hint, size_t Size, int Access, int Flags, int File,
           off_t Offset) noexcept {
  return replaceRecord(syscall(SYS_mmap, Hint, Size, long{Access}, long{Flags},
                               long{File}, Offset),
                       Size, (Access & (PROT_READ | PROT_WRITE)) != 0);
}

void *mmap64(void *Hint, size_t Size, int Access, int Flags, int File,
             off64_t Offset) noexcept {
  return mmap(Hint, Size, Access, Flags, File, Offset);
}

int munmap(void *Start, size_t Size) noexcept {
  // Once the pages are gone, another thread may map and record them.
  forgetMapping(toAddress(Start), endOfPages(toAddress(Start), Size));
  return static_cast<int>(syscall(SYS_munmap, Start, Size));
}

void *mremap(void *Start, size_t OldSize, size_t Size, int Flags,
             ...) noexcept {
  va_list Rest;
  va_start(Rest, Flags);
  void *Destination = (Flags & MREMAP_FIXED) ? va_arg(Rest, void *) : nullptr;
  va_end(Rest);

  const uint64_t Begin = toAddress(Start);
  forgetMapping(Begin, endOfPages(Begin, OldSize));
  const long Result =
      syscall(SYS_mremap, Start, OldSize, Size, long{Flags}, Destination);
  if (Result == -1 && Begin)
    recordMapping(Begin, endOfPages(Begin, OldSize));
  return replaceRecord(Result, Size, true);
}
}
