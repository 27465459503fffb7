#include "device/TargetRequest.h"

#include "Error.h"

#include <charconv>
#include <cstdlib>
#include <utility>

namespace offloadcc::runtime {

static TargetRequest parseRequest() {
  const char *Value = std::getenv("OFFLOADCC_TARGET");
  const std::string Text = Value ? Value : "";
  TargetRequest Result{Text.substr(0, Text.find(':')), {}, {}};
  const char *End = Text.data() + Text.size();
  for (const char *Colon = Text.data() + Result.Target.size(); Colon != End;) {
    unsigned Number = 0;
    const auto Parsed = std::from_chars(Colon + 1, End, Number);
    const bool HasRoom =
        !Result.Index || (Result.Target == "opencl" && !Result.Platform);
    if (Result.Target.empty() || *Colon != ':' || Parsed.ec != std::errc() ||
        !HasRoom)
      throw Error("OFFLOADCC_TARGET is '" + Text +
                  "', which is not NAME or NAME:NUMBER, nor "
                  "opencl:PLATFORM:DEVICE");
    Result.Platform = std::exchange(Result.Index, Number);
    Colon = Parsed.ptr;
  }
  return Result;
}

const TargetRequest &request() {
  static const TargetRequest *const Parsed = new TargetRequest(parseRequest());
  return *Parsed;
}

} // namespace offloadcc::runtime
