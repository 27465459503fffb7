#include "opencl/OpenCLQueue.h"

#include "Error.h"
#include "image/Schedule.h"
#include "memory/HostPages.h"
#include "opencl/OpenCLFaults.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <deque>
#include <map>
#include <optional>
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
};

class OpenCLQueue final : public Queue {
public:
  OpenCLQueue(cl_context Context, cl_device_id Id, bool IsGpu)
      : Context(Context), Id(Id), IsGpu(IsGpu) {
    cl_int Status = CL_SUCCESS;
    Commands = openCL().clCreateCommandQueue(Context, Id, 0, &Status);
    checkOpenCL(Status, "clCreateCommandQueue");
  }

  void allocate(uint64_t Size) override;
  void grow(uint64_t Size, uint64_t Kept) override;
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
  void wait() override;

private:
  /// For the calls at which a driver may first allocate the buffer.
  void check(cl_int Status, const char *Function) const;
  const Kernel &findKernel(const Program &Code, const char *Name);
  /// Forgets the launches that have ended, and throws if one has failed.
  void retireLaunches();

  cl_context Context;
  cl_device_id Id;
  bool IsGpu;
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

void OpenCLQueue::allocate(uint64_t Size) { grow(Size, 0); }

/// If memory runs out, the old buffer stays.
void OpenCLQueue::grow(uint64_t Size, uint64_t Kept) {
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
static size_t mostItemsOnStack(const Image &Code, const char *Kernel) {
  constexpr size_t StackBytes = 1 << 20;
  const std::string_view Text = Code.get("private." + std::string(Kernel));
  size_t Bytes = 0;
  std::from_chars(Text.data(), Text.data() + Text.size(), Bytes);
  return Bytes ? std::bit_floor(std::max<size_t>(StackBytes / Bytes, 1))
               : SIZE_MAX;
}

const Kernel &OpenCLQueue::findKernel(const Program &Code, const char *Name) {
  auto &OfProgram = Kernels[&Code];
  if (const auto Found = OfProgram.find(Name); Found != OfProgram.end())
    return Found->second;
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
  const Image &Keys = Code.Description;
  const size_t OnStack = IsGpu ? SIZE_MAX : mostItemsOnStack(Keys, Name);
  const std::string Twin(Keys.get("once." + std::string(Name)));
  const Kernel *Once = Twin.empty() ? nullptr : &findKernel(Code, Twin.c_str());
  return OfProgram[Name] = {
             Handle, std::min(Most, OnStack), OnStack < Most, Once,
             static_cast<size_t>(scheduled(Keys, Name, "group_size"))};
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
  const size_t Items =
      Work.IsThreadCount
          ? Work.Count
          : (std::min(Work.Count, MostItems) + Group - 1) / Group * Group;
  while (Code.HasLargeVariables && Items % Group != 0)
    --Group;
  retireLaunches();
  if (!IsGpu && !Running)
    Running.emplace();
  cl_event Event = nullptr;
  const cl_int Status = openCL().clEnqueueNDRangeKernel(
      Commands, Code.Handle, 1, nullptr, &Items,
      Items % Group ? nullptr : &Group, 0, nullptr, &Event);
  // From here on, a lack of resources is the kernel's and not the buffer's.
  HasLaunched = true;
  check(Status, "clEnqueueNDRangeKernel");
  Launches.push_back(Event);
}

[[noreturn]] static void reportFault(cl_int Status) {
  throw Error("OpenCL: a kernel failed with " + describeOpenCLStatus(Status));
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
void OpenCLQueue::wait() {
  const cl_int Status = openCL().clFinish(Commands);
  Running.reset();
  if (Status < 0 && HasLaunched && Status != CL_MEM_OBJECT_ALLOCATION_FAILURE &&
      Status != CL_OUT_OF_HOST_MEMORY)
    reportFault(Status);
  check(Status, "clFinish");
  retireLaunches();
  HasLaunched = false;
}

std::unique_ptr<Queue> createOpenCLQueue(cl_context Context, cl_device_id Id,
                                         bool IsGpu) {
  return std::make_unique<OpenCLQueue>(Context, Id, IsGpu);
}

} // namespace offloadcc::runtime
