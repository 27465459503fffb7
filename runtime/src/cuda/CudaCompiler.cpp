#include "cuda/CudaCompiler.h"

#include "Error.h"
#include "cuda/CudaApi.h"

#include <algorithm>
#include <vector>

#define OFFLOADCC_NVRTC_CALL(Name, ...)                                        \
  checkCompiler(nvrtc().Name(__VA_ARGS__), #Name)

namespace offloadcc::runtime::cuda {

static void checkCompiler(CompilerStatus Result, const char *Call) {
  if (Result != Compiled)
    throw Error("NVRTC: " + std::string(Call) + " failed with error " +
                std::to_string(Result));
}

/// The newest architecture that NVRTC knows and the device can run.
static int bestArchitecture(int Capability) {
  int Count = 0;
  OFFLOADCC_NVRTC_CALL(nvrtcGetNumSupportedArchs, &Count);
  std::vector<int> Supported(Count);
  OFFLOADCC_NVRTC_CALL(nvrtcGetSupportedArchs, Supported.data());
  std::erase_if(Supported, [&](int Each) { return Each > Capability; });
  if (Supported.empty())
    throw Error("the device is sm_" + std::to_string(Capability) +
                ", which is too old for this NVRTC; name an earlier one in "
                "OFFLOADCC_NVRTC");
  return std::ranges::max(Supported);
}

static std::vector<std::string> splitOptions(std::string_view Text) {
  std::vector<std::string> Options;
  while (!Text.empty()) {
    const size_t Length = std::min(Text.find(' '), Text.size());
    if (Length)
      Options.emplace_back(Text.substr(0, Length));
    Text.remove_prefix(std::max<size_t>(Length, 1));
  }
  return Options;
}

static std::string take(Source Unit,
                        CompilerStatus (*GetSize)(Source, size_t *),
                        CompilerStatus (*Get)(Source, char *),
                        const char *What) {
  size_t Size = 0;
  checkCompiler(GetSize(Unit, &Size), What);
  std::string Bytes(Size, '\0');
  checkCompiler(Get(Unit, Bytes.data()), What);
  return Bytes;
}

std::string compileSource(const Image &Code, int Capability) {
  const CompilerApi &Api = nvrtc();
  const int Architecture = bestArchitecture(Capability);
  const bool IsNative = Architecture == Capability;
  std::vector<std::string> Options = splitOptions(Code.get("options"));
  Options.push_back(
      (IsNative ? "--gpu-architecture=sm_" : "--gpu-architecture=compute_") +
      std::to_string(Architecture));
  std::vector<const char *> Arguments(Options.size());
  std::ranges::transform(Options, Arguments.begin(),
                         [](const std::string &Each) { return Each.c_str(); });

  Source Unit = nullptr;
  OFFLOADCC_NVRTC_CALL(nvrtcCreateProgram, &Unit,
                       std::string(Code.payload()).c_str(), "image.cu", 0,
                       nullptr, nullptr);
  const CompilerStatus Result = Api.nvrtcCompileProgram(
      Unit, static_cast<int>(Arguments.size()), Arguments.data());
  if (Result != Compiled) {
    std::string Log = take(Unit, Api.nvrtcGetProgramLogSize,
                           Api.nvrtcGetProgramLog, "nvrtcGetProgramLog");
    Log.erase(Log.find_last_not_of(std::string_view("\0\n", 2)) + 1);
    throw Error("NVRTC refused the code (error " + std::to_string(Result) +
                "):\n" + Log);
  }
  std::string Binary = IsNative ? take(Unit, Api.nvrtcGetCUBINSize,
                                       Api.nvrtcGetCUBIN, "nvrtcGetCUBIN")
                                : take(Unit, Api.nvrtcGetPTXSize,
                                       Api.nvrtcGetPTX, "nvrtcGetPTX");
  OFFLOADCC_NVRTC_CALL(nvrtcDestroyProgram, &Unit);
  return Binary;
}

} // namespace offloadcc::runtime::cuda
