#include "device/Features.h"

#include "offloadcc/errors.h"

#include <algorithm>
#include <exception>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

namespace offloadcc::runtime {

/// An image from a later compiler may list others, which are left to the
/// device's own compiler.
static constexpr std::string_view DeviceFeatures[] = {"fp64", "fp16",
                                                      "atomic64", "subnormals"};

static std::string describeLack(std::string_view Feature,
                                const std::string &DeviceName) {
  return "feature not supported: " + std::string(Feature) + ", which " +
         DeviceName + " lacks";
}

MissingFeature::MissingFeature(std::string Feature,
                               const std::string &DeviceName,
                               const unsigned char *Container)
    : Error(describeLack(Feature, DeviceName)), Feature(std::move(Feature)),
      Container(Container) {}

/// The text outlives the exception, and the library that held the image.
static const char *keepText(std::string Text) {
  static std::mutex Lock;
  static auto &Kept = *new std::set<std::string>;
  const std::scoped_lock Guard(Lock);
  return Kept.insert(std::move(Text)).first->c_str();
}

static std::terminate_handler ProgramsHandler;

static void reportUncaught() {
  try {
    if (std::current_exception())
      throw;
  } catch (const feature_not_supported &) {
    exitWithCurrentError(nullptr);
  } catch (...) {
    ProgramsHandler();
  }
  ProgramsHandler();
}

void MissingFeature::throwToProgram(const offloadcc_entry &Entry) const {
  static std::once_flag Installed;
  std::call_once(Installed,
                 [] { ProgramsHandler = std::set_terminate(reportUncaught); });
  std::string Location = Entry.location;
  if (Container)
    Location = Image::embeddedAt(Container)
                   .bytes("needed_at", Feature + "@" + Location)
                   .value_or(Location);
  throw feature_not_supported(Location + ": in '" + Entry.name + "': " + what(),
                              keepText(Feature), keepText(Location));
}

static std::string_view firstLacking(const Device &Opened, const Image &Code) {
  for (const std::string_view Feature : DeviceFeatures)
    if (Code.number("requirements", Feature).value_or(0) &&
        !Opened.hasFeature(Feature))
      return Feature;
  return {};
}

static std::string nameInMessages(const Device &Opened) {
  return "device '" + Opened.name() + "'";
}

std::string whyFeaturesLack(const Device &Opened, const Image &Code) {
  const std::string_view Feature = firstLacking(Opened, Code);
  return Feature.empty() ? "" : describeLack(Feature, nameInMessages(Opened));
}

void requireFeatures(const Device &Opened, const offloadcc_variant &Variant) {
  const Image Code = Image::embeddedAt(Variant.image->container);
  Code.verify();
  if (const std::string_view Name = firstLacking(Opened, Code); !Name.empty())
    throw MissingFeature(std::string(Name), nameInMessages(Opened),
                         Variant.image->container);
}

void requirePrivateMemory(const Device &Where, std::string_view Kernel,
                          uint64_t Bytes) {
  if (Bytes > Where.mostPrivateBytes())
    throw Error("kernel '" + std::string(Kernel) + "' needs " +
                std::to_string(Bytes) +
                " bytes of private memory for each thread, and " +
                nameInMessages(Where) + " has " +
                std::to_string(Where.mostPrivateBytes()));
}

static std::map<std::string_view, bool> surveyCpu() {
  std::map<std::string_view, bool> Has;
#ifdef __x86_64__
  // A static constructor may get here before that of the compiler's library.
  __builtin_cpu_init();
#define OFFLOADCC_CPU_FEATURE(Name) Has[Name] = __builtin_cpu_supports(Name);
#include "CpuFeatures.def"
#endif
  return Has;
}

/// With no target, those of every target count.
static std::string firstLackingOnCpu(std::string_view Names,
                                     std::optional<std::string_view> Target) {
  const std::map<std::string_view, bool> Has = surveyCpu();
  std::istringstream Words{std::string(Names)};
  for (std::string Name; Words >> Name;) {
    if (const size_t Colon = Name.find(':');
        Colon != std::string::npos &&
        (!Target || Name.substr(0, Colon) == *Target))
      Name.erase(0, Colon + 1);
    if (const auto Known = Has.find(Name); Known != Has.end() && !Known->second)
      return Name;
  }
  return "";
}

void requireCpuFeatures(std::string_view Names, std::string_view Target) {
  if (const std::string Name = firstLackingOnCpu(Names, Target); !Name.empty())
    throw MissingFeature(Name, "this CPU", nullptr);
}

bool lacksCpuFeature(std::string_view Names) {
  return !firstLackingOnCpu(Names, std::nullopt).empty();
}

std::string cpuFeatures() {
  std::string Names;
  for (const auto &[Name, Present] : surveyCpu())
    if (Present)
      Names.append(Names.empty() ? "" : " ").append(Name);
  return Names;
}

bool hasFeature(const Device *Where, std::string_view Name) {
  if (std::ranges::count(DeviceFeatures, Name))
    return !Where || Where->hasFeature(Name);
  return !Where && surveyCpu()[Name];
}

} // namespace offloadcc::runtime
