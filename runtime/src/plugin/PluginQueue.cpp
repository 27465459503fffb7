#include "plugin/PluginQueue.h"

#include "Error.h"
#include "image/Schedule.h"
#include "process/CallerState.h"

#include <algorithm>
#include <map>
#include <utility>

namespace offloadcc::runtime {
namespace {

class PluginQueue final : public Queue {
public:
  explicit PluginQueue(const offloadcc_device &Table) : Table(Table) {}

  void allocate(uint64_t Size) override { grow(Size, 0); }
  void grow(uint64_t Size, uint64_t Kept) override;
  void write(uint64_t Offset, uint64_t Size, const void *From) override {
    forEachPiece({Offset, Offset + Size}, [&](offloadcc_piece Piece) {
      start(OFFLOADCC_DEFERS_COPY_IN,
            Table.copy_in(Arena, Piece,
                          static_cast<const std::byte *>(From) +
                              (Piece.offset - Offset)));
    });
  }
  void read(uint64_t Offset, uint64_t Size, void *Into) override {
    forEachPiece({Offset, Offset + Size}, [&](offloadcc_piece Piece) {
      start(OFFLOADCC_DEFERS_COPY_OUT,
            Table.copy_out(Arena, Piece,
                           static_cast<std::byte *>(Into) +
                               (Piece.offset - Offset)));
    });
  }
  void launch(const Launch &Work) override;
  void wait() override {
    if (std::exchange(IsBusy, false))
      checkPlugin(Table, Table.wait(Arena));
  }

  bool tracksVariables() const override { return true; }
  void occupy(Span Offsets, const std::string &Name) override;
  void vacate(const std::vector<Span> &Kept) override;

private:
  struct Occupant {
    uint64_t Begin;
    std::string Name;
  };

  void start(uint32_t Operation, const char *Failure) {
    checkPlugin(Table, Failure);
    IsBusy |= (Table.defers & Operation) != 0;
  }

  /// Cuts offsets where their occupant changes.
  template <typename Visitor> void forEachPiece(Span Offsets, Visitor Visit) {
    for (uint64_t At = Offsets.Begin; At < Offsets.End;) {
      const auto Next = ByEnd.upper_bound(At);
      const bool IsInside = Next != ByEnd.end() && Next->second.Begin <= At;
      const uint64_t End =
          Next == ByEnd.end()
              ? Offsets.End
              : std::min(Offsets.End,
                         IsInside ? Next->first : Next->second.Begin);
      Visit({IsInside ? Next->second.Name.c_str() : nullptr, At, End - At});
      At = End;
    }
  }

  const offloadcc_device &Table;
  void *Arena = nullptr;
  bool IsBusy = false;
  std::map<uint64_t, Occupant> ByEnd;
};

} // namespace

void checkPlugin(const offloadcc_device &Table, const char *Failure) {
  if (Failure)
    throw Error(std::string(Table.target) + ": " + Failure);
}

void PluginQueue::grow(uint64_t Size, uint64_t Kept) {
  if (Arena && !Kept)
    Table.destroy_arena(std::exchange(Arena, nullptr));
  const BlockedSignals InItsThreads;
  void *New = Table.create_arena(Size);
  if (!New)
    throw OutOfDeviceMemory("out of device memory: cannot allocate " +
                            std::to_string(Size) + " bytes on '" +
                            Table.target + "'");
  void *Old = std::exchange(Arena, New);
  if (!Kept)
    return;
  // By way of the host, which saves every device a copy of its own.
  std::vector<std::byte> Bytes(Kept);
  Arena = Old;
  start(OFFLOADCC_DEFERS_COPY_OUT,
        Table.copy_out(Old, {nullptr, 0, Kept}, Bytes.data()));
  wait();
  Table.destroy_arena(Old);
  Arena = New;
  start(OFFLOADCC_DEFERS_COPY_IN,
        Table.copy_in(New, {nullptr, 0, Kept}, Bytes.data()));
  wait();
}

void PluginQueue::occupy(Span Offsets, const std::string &Name) {
  forEachPiece(Offsets, [&](offloadcc_piece Piece) {
    if (Piece.name)
      return;
    ByEnd[Piece.offset + Piece.size] = {Piece.offset, Name};
    if (Table.allocate)
      Table.allocate(Arena, {Name.c_str(), Piece.offset, Piece.size});
  });
}

void PluginQueue::vacate(const std::vector<Span> &Kept) {
  std::erase_if(ByEnd, [&](const auto &Each) {
    const auto &[End, Who] = Each;
    if (overlapsAny(Kept, {Who.Begin, End}))
      return false;
    if (Table.release)
      Table.release(Arena, {Who.Name.c_str(), Who.Begin, End - Who.Begin});
    return true;
  });
}

void PluginQueue::launch(const Launch &Work) {
  const auto &Code = static_cast<const PluginProgram &>(Work.Code);
  const offloadcc_kernel *Linked = Code.Linked;
  while (Linked && Linked->name &&
         std::string_view(Linked->name) != Work.Kernel)
    ++Linked;
  if (Linked && !Linked->name)
    throw Error("the device image has no kernel '" + std::string(Work.Kernel) +
                "'");

  std::vector<void *> Arguments;
  std::vector<uint64_t> Sizes;
  for (const offloadcc_argument &Argument : Work.Arguments) {
    Arguments.push_back(const_cast<void *>(Argument.value));
    Sizes.push_back(Argument.size);
  }
  std::vector<int64_t> Properties;
  for (const auto &[Name, Value] : scheduleOf(Code.Description, Work.Kernel))
    Properties.push_back(Value);
  const offloadcc_work Described{
      .kernel = Work.Kernel,
      .program = Code.Compiled,
      .code = Linked ? Linked->code : nullptr,
      .count = Work.Count,
      .exact = Work.IsThreadCount,
      .argument_count = static_cast<uint32_t>(Arguments.size()),
      .arguments = Arguments.data(),
      .argument_sizes = Sizes.data(),
      .properties = Properties.empty() ? nullptr : Properties.data()};
  std::optional<BlockedSignals> InItsThreads;
  if (Table.defers & OFFLOADCC_DEFERS_LAUNCH)
    InItsThreads.emplace();
  start(OFFLOADCC_DEFERS_LAUNCH, Table.launch(Arena, &Described));
}

std::unique_ptr<Queue> createPluginQueue(const offloadcc_device &Table) {
  return std::make_unique<PluginQueue>(Table);
}

} // namespace offloadcc::runtime
