#include "plugin/PluginDevice.h"

#include "Error.h"
#include "image/ImageChoice.h"
#include "plugin/PluginQueue.h"
#include "process/CallerState.h"
#include "process/Notes.h"
#include "process/Rank.h"

namespace offloadcc::runtime {
namespace {

class PluginDevice final : public Device {
public:
  explicit PluginDevice(const offloadcc_device &Table) : Table(Table) {}

  std::string name() const override { return Table.target; }
  bool isGpu() const override { return false; }
  bool hasDriver() const override { return false; }
  bool roundsAsCaller(const Image &Code) const override {
    return Code.get("format") == "linked-c" &&
           !(Table.defers & OFFLOADCC_DEFERS_LAUNCH);
  }
  uint64_t largestBuffer() const override {
    return Table.largest_arena ? Table.largest_arena : uint64_t(1) << 47;
  }
  Program *compile(const Image &Source) override;
  std::unique_ptr<Queue> createQueue() override {
    return createPluginQueue(Table);
  }

private:
  const offloadcc_device &Table;
};

} // namespace

static const offloadcc_kernel *linkedKernels(std::string_view Image) {
  for (const void *Object : notedObjects(OFFLOADCC_NOTE_KERNELS))
    if (const auto *Kernels = static_cast<const offloadcc_kernels *>(Object);
        Kernels->image == Image) {
      keepLoaded(Object);
      return Kernels->list;
    }
  throw Error("the kernels of the image were left out of the link");
}

Program *PluginDevice::compile(const Image &Source) {
  auto Result = std::make_unique<PluginProgram>(PluginProgram{{Source}});
  if (Source.get("format") == "linked-c")
    Result->Linked = linkedKernels(Source.get("linked"));
  else if (!Table.compile)
    Source.requireFormat("linked-c");
  const BlockedSignals InItsThreads;
  if (Table.compile)
    checkPlugin(Table,
                Table.compile(Source.payload().data(), Source.payload().size(),
                              optionsFor(Source).c_str(), &Result->Compiled));
  return Result.release();
}

static const offloadcc_device &findPluginDevice(std::string_view Target) {
  for (const void *Object : notedObjects(OFFLOADCC_NOTE_DEVICE)) {
    // Every version starts with these two fields.
    const auto &Table = *static_cast<const offloadcc_device *>(Object);
    if (!Table.target || Table.target != Target)
      continue;
    if (Table.version != OFFLOADCC_DEVICE_VERSION)
      throw Error("its device has version " + std::to_string(Table.version) +
                  ", and this runtime has version " +
                  std::to_string(OFFLOADCC_DEVICE_VERSION));
    if (!Table.create_arena || !Table.destroy_arena || !Table.copy_in ||
        !Table.copy_out || !Table.launch || (Table.defers && !Table.wait))
      throw Error("its device lacks a function that is not optional");
    keepLoaded(Object);
    return Table;
  }
  throw Error("neither the program nor its libraries hold a device for it");
}

Device *openPluginDevice(std::string_view Target,
                         std::optional<unsigned> Index) {
  const offloadcc_device &Table = findPluginDevice(Target);
  const BlockedSignals InItsThreads;
  const WithoutTraps Arithmetic;
  const unsigned Count = Table.count ? Table.count() : 1;
  if (Count == 0)
    throw Error("it finds no device");
  const unsigned Number = Index.value_or(localRank() % Count);
  if (Number >= Count)
    throw Error("there is no device " + std::to_string(Number) +
                "; the last one is " + std::to_string(Count - 1));
  if (const char *Failure = Table.open ? Table.open(Number) : nullptr)
    throw Error(Failure);
  return new PluginDevice(Table);
}

} // namespace offloadcc::runtime
