#include "cuda/CudaCompiler.h"

#include "Error.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <sstream>

#define OFFLOADCC_NVRTC_CALL(Name, ...)                                        \
  checkCompiler(Api.Name(__VA_ARGS__), #Name)

namespace offloadcc::runtime::cuda {

static void checkCompiler(CompilerStatus Result, const char *Call) {
  if (Result != Compiled)
    throw Error("NVRTC: " + std::string(Call) + " failed with error " +
                std::to_string(Result));
}

/// The newest comes first.
static std::vector<std::string> possibleFiles(int NewestMajor) {
  // The toolkit's installer does not always tell the dynamic loader.
  std::vector<std::string> Folders = {""};
  for (const char *Toolkit : {pathInVariable("CUDA_HOME"),
                              pathInVariable("CUDA_PATH"), "/usr/local/cuda"})
    if (Toolkit)
      Folders.push_back(std::string(Toolkit) + "/lib64/");
  std::vector<std::string> Files;
  for (int Major = NewestMajor; Major >= 11; --Major) {
    // Every release from 11.2 to 11.8 has the one name.
    const std::string Name =
        "libnvrtc.so." + (Major == 11 ? "11.2" : std::to_string(Major));
    for (const std::string &Folder : Folders)
      Files.push_back(Folder + Name);
  }
  return Files;
}

Compiler::Compiler(int NewestMajor, int Capability) {
  const auto Refusal = [&] {
    return "the device is sm_" + std::to_string(Capability) +
           ", which is too old for NVRTC " + versionText(Version) +
           "; install an earlier one, or name it in OFFLOADCC_NVRTC";
  };
  if (const char *Named = pathInVariable("OFFLOADCC_NVRTC")) {
    load({Named, "NVRTC"});
    if (!bestFor(Capability))
      throw Error(Refusal());
    return;
  }
  std::string Reason =
      "cannot load NVRTC: found no libnvrtc.so of a version from 11.2 to " +
      std::to_string(NewestMajor) +
      "; install it, or name it in OFFLOADCC_NVRTC";
  for (const std::string &File : possibleFiles(NewestMajor))
    if (const auto Library = SharedLibrary::tryToLoad(File, "NVRTC")) {
      load(*Library);
      if (bestFor(Capability))
        return;
      Reason = Refusal();
    }
  throw Error(Reason);
}

int Compiler::bestFor(int Capability) const {
  const auto After = std::ranges::upper_bound(Capabilities, Capability);
  return After == Capabilities.begin() ? 0 : *std::prev(After);
}

void Compiler::load(const SharedLibrary &Library) {
#define OFFLOADCC_BIND(Name, ...) Library.bind(Api.Name, #Name);
  OFFLOADCC_NVRTC_FUNCTIONS(OFFLOADCC_BIND)
#undef OFFLOADCC_BIND
  int Major = 0;
  int Minor = 0;
  OFFLOADCC_NVRTC_CALL(nvrtcVersion, &Major, &Minor);
  Version = (1000 * Major) + (10 * Minor);
  std::error_code Unknown;
  Identity =
      std::to_string(Version) + " " + Library.file() + " " +
      std::to_string(std::filesystem::file_size(Library.file(), Unknown));
  // NVRTC opens this by its bare name, and does not look beside itself.
  SharedLibrary::tryToLoad(Library.folder() + "/libnvrtc-builtins.so." +
                               std::to_string(Major) + "." +
                               std::to_string(Minor),
                           "NVRTC");
  int Count = 0;
  OFFLOADCC_NVRTC_CALL(nvrtcGetNumSupportedArchs, &Count);
  Capabilities.resize(Count);
  OFFLOADCC_NVRTC_CALL(nvrtcGetSupportedArchs, Capabilities.data());
}

static std::string take(Source Unit,
                        CompilerStatus (*GetSize)(Source, size_t *),
                        CompilerStatus (*Get)(Source, char *),
                        const char *What) {
  size_t Size = 0;
  checkCompiler(GetSize(Unit, &Size), What);
  std::string Bytes(Size, '\0');
  if (Size)
    checkCompiler(Get(Unit, Bytes.data()), What);
  return Bytes;
}

Compiler::Output Compiler::compile(std::string_view Text,
                                   std::string_view Options,
                                   const std::string &Architecture) const {
  std::istringstream Line(std::string(Options) +
                          " --gpu-architecture=" + Architecture);
  const std::vector<std::string> Words(std::istream_iterator<std::string>(Line),
                                       {});
  std::vector<const char *> Arguments(Words.size());
  std::ranges::transform(Words, Arguments.begin(),
                         [](const std::string &Each) { return Each.c_str(); });

  Source Unit = nullptr;
  OFFLOADCC_NVRTC_CALL(nvrtcCreateProgram, &Unit, std::string(Text).c_str(),
                       "image.cu", 0, nullptr, nullptr);
  const CompilerStatus Result = Api.nvrtcCompileProgram(
      Unit, static_cast<int>(Arguments.size()), Arguments.data());
  if (Result != Compiled) {
    std::string Log = take(Unit, Api.nvrtcGetProgramLogSize,
                           Api.nvrtcGetProgramLog, "nvrtcGetProgramLog");
    Log.erase(Log.find_last_not_of(std::string_view("\0\n", 2)) + 1);
    throw Error("NVRTC refused the code (error " + std::to_string(Result) +
                "):\n" + Log);
  }
  Output Made{
      take(Unit, Api.nvrtcGetCUBINSize, Api.nvrtcGetCUBIN, "nvrtcGetCUBIN"),
      take(Unit, Api.nvrtcGetPTXSize, Api.nvrtcGetPTX, "nvrtcGetPTX")};
  OFFLOADCC_NVRTC_CALL(nvrtcDestroyProgram, &Unit);
  return Made;
}

} // namespace offloadcc::runtime::cuda
