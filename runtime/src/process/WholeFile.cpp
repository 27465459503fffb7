#include "process/WholeFile.h"

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <random>
#include <sys/resource.h>
#include <unistd.h>

namespace offloadcc::runtime {

int writeAt(int Descriptor, uint64_t Offset, std::string_view Bytes) {
  rlimit Limit{};
  if (getrlimit(RLIMIT_FSIZE, &Limit) == 0 &&
      Offset + Bytes.size() > Limit.rlim_cur)
    return EFBIG;
  while (!Bytes.empty()) {
    const ssize_t Count = pwrite(Descriptor, Bytes.data(), Bytes.size(),
                                 static_cast<off_t>(Offset));
    if (Count < 0)
      return errno;
    Offset += Count;
    Bytes.remove_prefix(Count);
  }
  return 0;
}

int writeWholeFile(const std::string &Path, std::string_view Bytes,
                   mode_t Mode) {
  // Processes on several machines may share the folder, and their numbers.
  const std::string Draft = Path + "." + std::to_string(std::random_device()());
  const int Descriptor =
      open(Draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, Mode);
  if (Descriptor < 0)
    return errno;
  int Fault = writeAt(Descriptor, 0, Bytes);
  if (close(Descriptor) != 0 && !Fault)
    Fault = errno;
  if (!Fault && std::rename(Draft.c_str(), Path.c_str()) != 0)
    Fault = errno;
  if (Fault)
    unlink(Draft.c_str());
  return Fault;
}

} // namespace offloadcc::runtime
