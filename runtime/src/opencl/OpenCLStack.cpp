#include "opencl/OpenCLStack.h"

#include "Error.h"

#include <charconv>
#include <cstdlib>
#include <pthread.h>

namespace offloadcc::runtime {

static std::string_view chosenStack() {
  const char *Given = std::getenv("OFFLOADCC_OPENCL_STACK");
  return Given ? Given : "";
}

/// A CPU driver runs a work-item on the stack of an ordinary thread.
static uint64_t roomInThread() {
  size_t Size = 0;
  pthread_attr_t Usual;
  pthread_attr_init(&Usual);
  pthread_attr_getstacksize(&Usual, &Size);
  pthread_attr_destroy(&Usual);
  return Size / 4 * 3;
}

uint64_t stackBytes(cl_device_id Id) {
  const bool IsCpu = !isGpuDevice(Id) || isOclgrind(Id);
  const std::string Given(chosenStack());
  if (Given.empty())
    return IsCpu ? 64 << 10 : 16 << 10;
  int32_t Bytes = 0;
  const char *End = Given.data() + Given.size();
  const auto Parsed = std::from_chars(Given.data(), End, Bytes);
  if (Parsed.ec != std::errc() || Parsed.ptr != End || Bytes <= 0)
    throw Error("OFFLOADCC_OPENCL_STACK is '" + Given +
                "', which is not a positive number of bytes below 2 GiB");
  if (IsCpu && static_cast<uint64_t>(Bytes) > roomInThread())
    throw Error("OFFLOADCC_OPENCL_STACK is " + Given +
                ", but the threads of a CPU driver have room for only " +
                std::to_string(roomInThread()) +
                " bytes; raise that with 'ulimit -s'");
  return Bytes;
}

bool needsChosenStack(const Image &Code) {
  return !Code.get("recursive").empty() && !chosenStack().empty();
}

} // namespace offloadcc::runtime
