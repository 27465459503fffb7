#include "opencl/OpenCLQueue.h"

#include "Error.h"
#include "device/Features.h"
#include "image/Schedule.h"
#include "memory/HostPages.h"
#include "opencl/OpenCLFaults.h"
#include "opencl/OpenCLStack.h"
#include "process/DriverCall.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <sys/mman.h>
#include <utility>
#include <vector>

namespace offloadcc::runtime {
namespace {

struct Kernel {
  cl_kernel Handle;
  size_t LargestGroup;
  /// Then the driver must not choose a group's size.
  bool HasLargeVariables;
  /// Its twin for a launch with a thread for each iteration, if it has one.
  const Kernel *Once = nullptr;
  /// What the map's schedule asks for, or zero.
  size_t Group = 0;
  /// If not zero, its threads work in groups of a power of two up to this.
  size_t MostMembers = 0;
  /// The shapes of its launches so far; see `isNewShape`.
  mutable std::set<std::pair<size_t, size_t>> Shapes = {};
};

class OpenCLQueue final : public Queue {
public:
  OpenCLQueue(const Device &Owner, cl_context Context, cl_device_id Id)
      : Owner(Owner), Context(Context), Id(Id) {
    cl_int Status = CL_SUCCESS;
    Commands = openCL().clCreateCommandQueue(Context, Id, 0, &Status);
    checkOpenCL(Status, "clCreateCommandQueue");
  }

  void allocate(uint64_t Size) override { grow(Size, 0); }
  void grow(uint64_t Size, uint64_t Kept) override {
    callDriver([&] { replaceBuffer(Size, Kept); });
  }
  void write(uint64_t Offset, uint64_t Size, const void *From) override {
    check(openCL().clEnqueueWriteBuffer(Commands, Buffer, CL_FALSE, Offset,
                                        Size, From, 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }
  void read(uint64_t Offset, uint64_t Size, void *Into) override {
    check(openCL().clEnqueueReadBuffer(Commands, Buffer, CL_FALSE, Offset, Size,
                                       Into, 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
  }
  void launch(const Launch &Work) override;
  void wait() override { endWait(openCL().clFinish(Commands)); }

private:
  /// For the calls at which a driver may first allocate the buffer.
  void check(cl_int Status, const char *Function) const;
  void replaceBuffer(uint64_t Size, uint64_t Kept);
  const Kernel &findKernel(const Program &Code, const char *Name);
  Kernel createKernel(const Program &Code, const char *Name);
  /// A group of zero leaves its size to the driver.
  void enqueue(const Kernel &Code, size_t Items, size_t Group);
  void endWait(cl_int Status);
  [[noreturn]] void reportFault(cl_int Status) const;
  /// Forgets the launches that have ended, and throws if one has failed.
  void retireLaunches();

  const Device &Owner;
  cl_context Context;
  cl_device_id Id;
  bool IsGpu = Owner.isGpu();
  bool IsOclgrind = isOclgrind(Id);
  bool HasWatchdog = hasWatchdog(Id);
  cl_command_queue Commands;
  /// Those that are not known to have ended, the oldest first.
  std::deque<cl_event> Launches;
  /// Since the last wait.
  bool HasLaunched = false;
  std::optional<KernelsRunningHere> Running;
  cl_mem Buffer = nullptr;
  uint64_t BufferSize = 0;
  /// A CPU driver's own allocation could share a mapping with the program's
  /// data, and each arena would then contain the one before.
  std::unique_ptr<HostPages> Backing;
  /// A kernel object holds its arguments, so each queue needs its own.
  std::map<const Program *, std::map<std::string, Kernel, std::less<>>> Kernels;
};

} // namespace

void OpenCLQueue::check(cl_int Status, const char *Function) const {
  // Once a kernel has run, the second status can also be its fault.
  if (Status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
      (Status == CL_OUT_OF_RESOURCES && !HasLaunched))
    throw OutOfDeviceMemory(
        "out of device memory: cannot allocate " + std::to_string(BufferSize) +
        " bytes on '" + deviceText(Id, CL_DEVICE_NAME) + "', which has " +
        std::to_string(deviceInfo<cl_ulong>(Id, CL_DEVICE_GLOBAL_MEM_SIZE)) +
        " in all");
  checkOpenCL(Status, Function);
}

/// If memory runs out, the old buffer stays.
void OpenCLQueue::replaceBuffer(uint64_t Size, uint64_t Kept) {
  if (Buffer && !Kept)
    OFFLOADCC_OPENCL_CALL(clReleaseMemObject, std::exchange(Buffer, nullptr));
  BufferSize = Size;
  auto Pages = std::make_unique<HostPages>();
  Pages->resize(IsGpu ? 0 : Size);
  // A kernel that streams through small pages waits for their translation.
  madvise(Pages->bytes().data(), Pages->bytes().size(), MADV_HUGEPAGE);
  cl_int Status = CL_SUCCESS;
  cl_mem New = openCL().clCreateBuffer(
      Context, CL_MEM_READ_WRITE | (IsGpu ? 0 : CL_MEM_USE_HOST_PTR), Size,
      Pages->bytes().data(), &Status);
  check(Status, "clCreateBuffer");
  if (Kept) {
    Status = openCL().clEnqueueCopyBuffer(Commands, Buffer, New, 0, 0, Kept, 0,
                                          nullptr, nullptr);
    if (Status == CL_SUCCESS)
      Status = openCL().clFinish(Commands);
    OFFLOADCC_OPENCL_CALL(clReleaseMemObject,
                          Status == CL_SUCCESS ? Buffer : New);
    check(Status, "clEnqueueCopyBuffer");
  }
  Buffer = New;
  Backing = std::move(Pages);
}

/// A device may allow fewer work-items along one dimension than in a group.
static size_t longestRow(cl_device_id Id) {
  std::vector<size_t> Sizes(
      deviceInfo<cl_uint>(Id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
  OFFLOADCC_OPENCL_CALL(clGetDeviceInfo, Id, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                        Sizes.size() * sizeof(size_t), Sizes.data(), nullptr);
  return Sizes.at(0);
}

/// A CPU driver keeps the variables of a whole group on the stack of one
/// thread.
static size_t mostItemsOnStack(size_t Bytes) {
  constexpr size_t StackBytes = 1 << 20;
  return Bytes ? std::bit_floor(std::max<size_t>(StackBytes / Bytes, 1))
               : SIZE_MAX;
}

const Kernel &OpenCLQueue::findKernel(const Program &Code, const char *Name) {
  auto &OfProgram = Kernels[&Code];
  if (const auto Found = OfProgram.find(Name); Found != OfProgram.end())
    return Found->second;
  return OfProgram[Name] = askDriver([&] { return createKernel(Code, Name); });
}

Kernel OpenCLQueue::createKernel(const Program &Code, const char *Name) {
  const Image &Keys = Code.Description;
  const bool HasStack = !Keys.get("stack." + std::string(Name)).empty();
  const uint64_t Private =
      Keys.privateBytes(Name) + (HasStack ? stackBytes(Id) : 0);
  requirePrivateMemory(Owner, Name, Private);
  cl_int Status = CL_SUCCESS;
  const auto &Built = static_cast<const OpenCLProgram &>(Code);
  cl_kernel Handle = openCL().clCreateKernel(Built.Handle, Name, &Status);
  if (Status == CL_INVALID_KERNEL_NAME)
    throw Error("the device image has no kernel '" + std::string(Name) + "'");
  checkOpenCL(Status, "clCreateKernel");
  size_t Most = 0;
  OFFLOADCC_OPENCL_CALL(clGetKernelWorkGroupInfo, Handle, Id,
                        CL_KERNEL_WORK_GROUP_SIZE, sizeof Most, &Most, nullptr);
  Most = std::min(Most, longestRow(Id));
  const size_t OnStack = IsGpu ? SIZE_MAX : mostItemsOnStack(Private);
  const std::string Twin(Keys.get("once." + std::string(Name)));
  const Kernel *Once = Twin.empty() ? nullptr : &findKernel(Code, Twin.c_str());
  return {Handle,
          std::min(Most, OnStack),
          OnStack < Most,
          Once,
          static_cast<size_t>(scheduled(Keys, Name, "group_size")),
          Keys.groupSize(Name)};
}

/// A driver may compile for each shape of launch. PoCL does so for each size of
/// group, and again for 65,535 work-items or more.
static bool isNewShape(const Kernel &Code, size_t Items, size_t Group) {
  return Code.Shapes.insert({Group, Group ? std::bit_width(Items + 1) : Items})
      .second;
}

void OpenCLQueue::launch(const Launch &Work) {
  // Some drivers count work-items in 32 bits.
  constexpr uint64_t MostItems = 1 << 30;
  const Kernel &Striding = findKernel(Work.Code, Work.Kernel);
  const Kernel &Code =
      Striding.Once && Work.Count <= MostItems ? *Striding.Once : Striding;
  cl_uint Index = 0;
  OFFLOADCC_OPENCL_CALL(clSetKernelArg, Code.Handle, Index++, sizeof(cl_mem),
                        static_cast<const void *>(&Buffer));
  for (const offloadcc_argument &Argument : Work.Arguments)
    OFFLOADCC_OPENCL_CALL(clSetKernelArg, Code.Handle, Index++, Argument.size,
                          Argument.value);

  // Few sizes for all counts, since a CPU driver compiles anew for each. There
  // a small one lets a few hundred heavy iterations still fill the cores.
  const bool IsLarge = IsGpu || (!Work.IsThreadCount && Work.Count >= 1 << 15);
  const size_t Usual = Work.Count == 1 ? 1 : IsLarge ? 256 : 64;
  size_t Group =
      std::min(Code.LargestGroup, Striding.Group ? Striding.Group : Usual);
  size_t Items =
      Work.IsThreadCount
          ? Work.Count
          : (std::min(Work.Count, MostItems) + Group - 1) / Group * Group;
  if (Code.MostMembers) {
    // A CPU would run the members one after the other. Oclgrind is to see them
    // as a GPU has them.
    Group = IsGpu || IsOclgrind
                ? std::bit_floor(std::min(Code.LargestGroup, Code.MostMembers))
                : 1;
    Items = Work.Count / Code.MostMembers * Group;
  }
  while (Code.HasLargeVariables && Items % Group != 0)
    --Group;
  retireLaunches();
  if (!IsGpu && !Running)
    Running.emplace();
  if (Items % Group != 0)
    Group = 0;
  const auto Enqueue = [&] { enqueue(Code, Items, Group); };
  // Oclgrind starts threads for each launch, when that is waited for.
  if (!IsOclgrind && !isNewShape(Code, Items, Group))
    return Enqueue();
  cl_int Status = CL_SUCCESS;
  const auto Finish = [&] { Status = openCL().clFinish(Commands); };
  if (IsOclgrind)
    callDriver([&] {
      Enqueue();
      Finish();
    });
  else
    callDriver(Enqueue, Finish);
  endWait(Status);
}

void OpenCLQueue::enqueue(const Kernel &Code, size_t Items, size_t Group) {
  cl_event Event = nullptr;
  const cl_int Status = openCL().clEnqueueNDRangeKernel(
      Commands, Code.Handle, 1, nullptr, &Items, Group ? &Group : nullptr, 0,
      nullptr, &Event);
  // From here on, a lack of resources is the kernel's and not the buffer's.
  HasLaunched = true;
  check(Status, "clEnqueueNDRangeKernel");
  Launches.push_back(Event);
}

void OpenCLQueue::reportFault(cl_int Status) const {
  // The status does not tell a launch that was stopped from one that faulted.
  throw KernelFailure("OpenCL: a kernel failed with " +
                      describeOpenCLStatus(Status) +
                      (HasWatchdog ? WatchdogAdvice : ""));
}

void OpenCLQueue::retireLaunches() {
  for (; !Launches.empty(); Launches.pop_front()) {
    cl_int Status = CL_COMPLETE;
    OFFLOADCC_OPENCL_CALL(clGetEventInfo, Launches.front(),
                          CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof Status,
                          &Status, nullptr);
    if (Status < 0)
      reportFault(Status);
    if (Status != CL_COMPLETE)
      return;
    OFFLOADCC_OPENCL_CALL(clReleaseEvent, Launches.front());
  }
}

/// The specification reports a kernel's fault through its own event alone,
/// while some drivers fail the wait instead.
void OpenCLQueue::endWait(cl_int Status) {
  Running.reset();
  if (Status < 0 && HasLaunched && Status != CL_MEM_OBJECT_ALLOCATION_FAILURE &&
      Status != CL_OUT_OF_HOST_MEMORY)
    reportFault(Status);
  check(Status, "clFinish");
  retireLaunches();
  HasLaunched = false;
}

std::unique_ptr<Queue> createOpenCLQueue(const Device &Owner,
                                         cl_context Context, cl_device_id Id) {
  return std::make_unique<OpenCLQueue>(Owner, Context, Id);
}

} // namespace offloadcc::runtime
