#include "cuda/CudaCode.h"

#include "Error.h"
#include "cuda/CudaCompiler.h"
#include "image/DiskCache.h"
#include "image/ImageChoice.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace offloadcc::runtime::cuda {
namespace {

/// The outcome of the one attempt to load NVRTC for a kind of card.
struct CompilerSearch {
  std::optional<Compiler> Found;
  std::string WhyNot;
};

} // namespace

static const CompilerSearch &searchForCompiler(int Capability) {
  static std::mutex Lock;
  static auto &Searches = *new std::map<int, CompilerSearch>;
  const std::scoped_lock Guard(Lock);
  const auto [Search, IsNew] = Searches.try_emplace(Capability);
  try {
    // The driver cannot load the output of a later major version.
    if (IsNew)
      Search->second.Found.emplace(driverVersion() / 1000, Capability);
  } catch (const Error &Failure) {
    Search->second.WhyNot = Failure.what();
  }
  return Search->second;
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

/// The best comes first.
static std::vector<const Image *> embeddedFor(const Image &Code,
                                              int Capability) {
  std::vector<const Image *> Forms;
  for (const Image &Form : Code.compiled())
    if (mayUse(Form) && fits(Form, Capability))
      Forms.push_back(&Form);
  std::ranges::sort(Forms, std::greater(), [](const Image *Form) {
    return std::pair(Form->get("format") == "cubin",
                     numberIn(Form->get("architecture")));
  });
  return Forms;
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

static std::string whySourceIsUseless(const Image &Code, int Capability) {
  if (!mayUse(Code))
    return whySourceIsBarred(Code);
  const CompilerSearch &Search = searchForCompiler(Capability);
  return Search.Found ? "" : describeMisfit(Code, Capability) + Search.WhyNot;
}

std::string whyNoCodeFor(const Image &Code, int Capability) {
  return embeddedFor(Code, Capability).empty()
             ? whySourceIsUseless(Code, Capability)
             : "";
}

/// PTX must be followed by a zero, and a cubin be aligned, as in a string.
static Module loadModule(const std::string &Bytes) {
  char Log[4096] = "";
  JitOption Options[] = {JitErrorLog, JitErrorLogSize};
  void *Values[] = {Log, toPointer(sizeof Log)};
  Module Loaded = nullptr;
  try {
    OFFLOADCC_CUDA_CALL(cuModuleLoadDataEx, &Loaded, Bytes.data(),
                        std::size(Options), Options, Values);
  } catch (const Error &Failure) {
    throw Error(Failure.what() + std::string(*Log ? "\n" : "") + Log);
  }
  return Loaded;
}

static void loadSource(CudaProgram &Result, int Capability) {
  const Image &Code = Result.Description;
  if (const std::string Reason = whySourceIsUseless(Code, Capability);
      !Reason.empty())
    throw Error(Reason);
  const std::optional<Compiler> &Nvrtc = searchForCompiler(Capability).Found;
  const int Known = Nvrtc->bestFor(Capability);
  // The driver finishes the work for a device that is newer than NVRTC.
  const bool IsNative = Known == Capability;
  const std::string Architecture =
      (IsNative ? "sm_" : "compute_") + std::to_string(Known);
  const std::string Options = optionsFor(Code);
  const CacheEntry Entry(Options,
                         {"cuda-c", Architecture, versionText(driverVersion()),
                          Nvrtc->identity(), Code.payload()});
  if (const std::optional<std::string> Kept = Entry.read()) {
    try {
      Result.Handle = loadModule(*Kept);
      Result.Origin = "cache";
      return;
    } catch (const Error &Failure) {
      Result.noteRefusal("cache", Failure.what());
    }
  }
  const Compiler::Output Made =
      Nvrtc->compile(Code.payload(), Options, Architecture);
  const std::string &Bytes = IsNative ? Made.Cubin : Made.Ptx;
  Entry.write(Bytes);
  Result.Handle = loadModule(Bytes);
}

CudaProgram loadProgram(const Image &Code, int Capability) {
  Code.requireFormat("cuda-c");
  CudaProgram Result{{Code}};
  const std::vector<const Image *> Forms = embeddedFor(Code, Capability);
  for (const Image *Form : Forms) {
    try {
      Result.Handle = loadModule(std::string(Form->payload()));
      Result.Origin = Form->get("format");
      return Result;
    } catch (const Error &Failure) {
      if (Form == Forms.back() && !whySourceIsUseless(Code, Capability).empty())
        throw;
      Result.noteRefusal(Form->get("format"), Failure.what());
    }
  }
  loadSource(Result, Capability);
  return Result;
}

} // namespace offloadcc::runtime::cuda
