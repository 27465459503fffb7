#include "cuda/CudaCode.h"

#include "Error.h"
#include "cuda/CudaCompiler.h"
#include "image/DiskCache.h"
#include "image/ImageChoice.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

namespace offloadcc::runtime::cuda {
namespace {

/// The outcome of the one attempt to load NVRTC.
struct CompilerSearch {
  std::optional<Compiler> Found;
  std::string WhyNot;
};

} // namespace

static const CompilerSearch &searchForCompiler() {
  static const CompilerSearch &Search = *[] {
    try {
      // The driver cannot load the output of a later major version.
      return new CompilerSearch{Compiler(driverVersion() / 1000), ""};
    } catch (const Error &Failure) {
      return new CompilerSearch{std::nullopt, Failure.what()};
    }
  }();
  return Search;
}

/// The first number in a text such as "sm_90a", or zero.
static int numberIn(std::string_view Text) {
  const size_t Start = std::min(Text.find_first_of("0123456789"), Text.size());
  int Number = 0;
  std::from_chars(Text.data() + Start, Text.data() + Text.size(), Number);
  return Number;
}

static bool fits(const Image &Form, int Capability) {
  const std::string_view Architecture = Form.get("architecture");
  const int Needed = numberIn(Architecture);
  const int Toolkit = numberIn(Form.get("toolkit"));
  const bool IsSameFamily = Needed / 10 == Capability / 10;
  if (Needed > Capability ||
      (Architecture.ends_with('a') && Needed != Capability) ||
      (Architecture.ends_with('f') && !IsSameFamily))
    return false;
  if (Form.get("format") == "cubin")
    return IsSameFamily && Toolkit / 1000 <= driverVersion() / 1000;
  return Form.get("format") == "ptx" && Toolkit <= driverVersion();
}

static const Image *bestEmbedded(const Image &Code, int Capability) {
  const auto Rank = [](const Image &Form) {
    return std::pair(Form.get("format") == "cubin",
                     numberIn(Form.get("architecture")));
  };
  const Image *Best = nullptr;
  for (const Image &Form : Code.compiled())
    if (mayUse(Form) && fits(Form, Capability) &&
        (!Best || Rank(Form) > Rank(*Best)))
      Best = &Form;
  return Best;
}

/// The newest capability that NVRTC knows and the device can run, or zero.
static int bestKnown(const Compiler &Nvrtc, int Capability) {
  const std::vector<int> &Known = Nvrtc.capabilities();
  const auto After = std::ranges::upper_bound(Known, Capability);
  return After == Known.begin() ? 0 : *std::prev(After);
}

static std::string describeMisfit(const Image &Code, int Capability) {
  if (Code.compiled().empty())
    return "";
  std::string Built;
  for (const Image &Form : Code.compiled())
    if (Form.get("format") == "cubin")
      Built += std::string(Form.get("architecture")) + ", ";
  return "the code compiled ahead of time, for " + Built + "with CUDA " +
         versionText(numberIn(Code.compiled().front().get("toolkit"))) +
         ", does not fit an sm_" + std::to_string(Capability) +
         " with a driver of CUDA " + versionText(driverVersion()) + "; and ";
}

std::string whyNoCodeFor(const Image &Code, int Capability) {
  if (bestEmbedded(Code, Capability))
    return "";
  if (!mayUse(Code))
    return whySourceIsBarred(Code);
  const CompilerSearch &Search = searchForCompiler();
  if (!Search.Found)
    return describeMisfit(Code, Capability) + Search.WhyNot;
  if (!bestKnown(*Search.Found, Capability))
    return "the device is sm_" + std::to_string(Capability) +
           ", which is too old for this NVRTC; name an earlier one in "
           "OFFLOADCC_NVRTC";
  return "";
}

Binary codeFor(const Image &Code, int Capability, bool Afresh) {
  Code.requireFormat("cuda-c");
  if (const Image *Embedded = bestEmbedded(Code, Capability))
    return {std::string(Embedded->payload()), Embedded->get("format")};
  const std::optional<Compiler> &Nvrtc = searchForCompiler().Found;
  const int Known = Nvrtc ? bestKnown(*Nvrtc, Capability) : 0;
  if (!Nvrtc || !Known || !mayUse(Code))
    throw Error(whyNoCodeFor(Code, Capability));
  // The driver finishes the work for a device that is newer than NVRTC.
  const bool IsNative = Known == Capability;
  const std::string Architecture =
      (IsNative ? "sm_" : "compute_") + std::to_string(Known);
  const std::string Options = optionsFor(Code);
  const CacheEntry Entry(Options,
                         {"cuda-c", Architecture, versionText(driverVersion()),
                          Nvrtc->identity(), Code.payload()});
  if (std::optional<std::string> Kept = Afresh ? std::nullopt : Entry.read())
    return {std::move(*Kept), "cache"};
  const Compiler::Output Made =
      Nvrtc->compile(Code.payload(), Options, Architecture);
  const std::string &Bytes = IsNative ? Made.Cubin : Made.Ptx;
  Entry.write(Bytes);
  return {Bytes, "cuda-c"};
}

} // namespace offloadcc::runtime::cuda
