#include "calls/AsynchronousBlocks.h"

#include "Error.h"
#include "calls/Caller.h"
#include "calls/HeldOutput.h"
#include "calls/Worker.h"
#include "memory/Stacks.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <unistd.h>

namespace offloadcc::runtime {
namespace {

struct Block {
  void (*Glue)(void **);
  /// A copy, since a library may be unloaded before its block is reported.
  std::string Location;
  pid_t Process = getpid();
  std::vector<std::byte> Copies;
  std::vector<void *> Arguments;
  Caller Inherited;
  HeldOutput Output;
  /// The floating-point environment of the thread that launched it.
  std::fenv_t Arithmetic;
  /// The floating-point flags that go to the thread that joins it.
  int Raised = 0;
  std::unique_ptr<Worker> Runner;
};

struct Registry {
  std::mutex Lock;
  /// Those not yet joined.
  std::map<uint64_t, std::unique_ptr<Block>> Blocks;
  uint64_t LastNumber = 0;
  unsigned Running = 0;
  std::condition_variable Finished;

  Block &find(uint64_t Number, const char *Function);
};

/// The main thread's destructors run before any exit handler. Those of drivers
/// must not run under a block, whether or not a static destructor joins it.
struct ExitWatch {
  ExitWatch() = default;
  ExitWatch(const ExitWatch &) = delete;
  ExitWatch &operator=(const ExitWatch &) = delete;
  ~ExitWatch();
};

} // namespace

static std::atomic<bool> Exiting, EverUsed;

static Registry &registry() {
  static auto *const Instance = new Registry;
  return *Instance;
}

bool isExiting() { return Exiting; }

Block &Registry::find(uint64_t Number, const char *Function) {
  if (const auto Found = Blocks.find(Number); Found != Blocks.end())
    return *Found->second;
  throw Error(std::string(Function) + " is given " +
              (Number && Number <= LastNumber
                   ? "the handle of a block that has already been joined"
                   : formatAddress(Number) + ", which is no block's handle"));
}

ExitWatch::~ExitWatch() {
  // A block may be waiting for something that the host will never do.
  constexpr std::chrono::seconds Patience(10);
  Exiting = true;
  Registry &All = registry();
  std::unique_lock Guard(All.Lock);
  All.Finished.wait_for(Guard, Patience, [&] {
    return !All.Running || std::ranges::none_of(All.Blocks, [](auto &Each) {
      return Each.second->Process == getpid();
    });
  });
}

/// Runs after the program's own destructors, which may still join.
[[gnu::destructor]] static void reportUnjoined() {
  if (!EverUsed)
    return;
  std::string Report;
  {
    const std::scoped_lock Guard(registry().Lock);
    for (const auto &[Number, Each] : registry().Blocks)
      if (Each->Process == getpid())
        Report += (Report.empty() ? "" : "\noffloadcc: error: ") +
                  Each->Location + ": this block was never " +
                  (Each->Runner ? "" : "started or ") +
                  "joined; give its handle to offloadThreadJoin";
  }
  try {
    if (!Report.empty()) {
      std::fflush(nullptr);
      throw LocatedError(Report);
    }
  } catch (const Error &) {
    exitWithCurrentError(nullptr);
  }
}

static void copyArguments(Block &Into, void **Arguments,
                          std::span<const uint64_t> Sizes) {
  constexpr uint64_t WidestAlignment = 4096;
  const auto AlignmentOf = [&](uint64_t Size) {
    return std::min(Size & -Size, WidestAlignment);
  };
  size_t Room = 0;
  for (const uint64_t Size : Sizes)
    Room += Size + AlignmentOf(Size);
  Into.Copies.resize(Room);
  std::byte *Next = Into.Copies.data();
  for (const uint64_t Size : Sizes) {
    void *Argument = *Arguments++;
    if (Size) {
      Next += -toAddress(Next) % AlignmentOf(Size);
      Argument = std::memcpy(Next, Argument, Size);
      Next += Size;
    }
    Into.Arguments.push_back(Argument);
  }
}

uint64_t createBlock(void (*Glue)(void **), void **Arguments,
                     std::span<const uint64_t> Sizes, const char *Location,
                     const void *Frame) {
  EverUsed = true;
  if (gettid() == getpid()) {
    static thread_local const ExitWatch Watch;
  }
  auto New = std::make_unique<Block>();
  New->Glue = Glue;
  New->Location = Location;
  std::fegetenv(&New->Arithmetic);
  copyArguments(*New, Arguments, Sizes);
  New->Inherited = {caller().ThreadCount, New->Output.stream(), {}};
  // The thread may end before the block, if the block uses none of its stack.
  if (const Span Stack = ownStack(); Stack.contains(toAddress(Frame)))
    New->Inherited.LauncherFrames = {toAddress(Frame), Stack.End,
                                     Span::MayFault};
  Registry &All = registry();
  const std::scoped_lock Guard(All.Lock);
  All.Blocks[++All.LastNumber] = std::move(New);
  return All.LastNumber;
}

void startBlock(uint64_t Number) {
  Registry &All = registry();
  const std::scoped_lock Guard(All.Lock);
  Block &Waiting = All.find(Number, "offloadThreadStart");
  if (Waiting.Runner)
    return;
  try {
    Waiting.Runner = Worker::start([&Waiting, &All] {
      caller() = Waiting.Inherited;
      std::fesetenv(&Waiting.Arithmetic);
      std::feclearexcept(FE_ALL_EXCEPT);
      Waiting.Glue(Waiting.Arguments.data());
      Waiting.Raised = std::fetestexcept(FE_ALL_EXCEPT);
      const std::scoped_lock Last(All.Lock);
      --All.Running;
      All.Finished.notify_all();
    });
  } catch (const Error &Failure) {
    throw LocatedError(Waiting.Location + ": " + Failure.what());
  }
  ++All.Running;
}

void joinBlock(uint64_t Number) {
  std::unique_ptr<Block> Joined;
  {
    Registry &All = registry();
    const std::scoped_lock Guard(All.Lock);
    const Block &Found = All.find(Number, "offloadThreadJoin");
    if (!Found.Runner)
      throw LocatedError(
          Found.Location +
          ": this suspended block is joined before it is "
          "started; give its handle to offloadThreadStart first");
    Joined = std::move(All.Blocks.extract(Number).mapped());
  }
  Worker::finish(std::move(Joined->Runner));
  fesetexcept(Joined->Raised);
  Joined->Output.contents().deliverTo(stdout);
}

} // namespace offloadcc::runtime
