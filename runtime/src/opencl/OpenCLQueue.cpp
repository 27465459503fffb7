#include "opencl/OpenCLQueue.h"

#include "Error.h"
#include "image/Schedule.h"
#include "memory/HostPages.h"
#include "opencl/OpenCLFaults.h"

#include <algorithm>
#include <map>
#include <optional>
#include <sys/mman.h>
#include <utility>

namespace offloadcc::runtime {
namespace {

struct Kernel {
  cl_kernel Handle;
  size_t LargestGroup;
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
  const Kernel &findKernel(Program Code, const char *Name);

  cl_context Context;
  cl_device_id Id;
  bool IsGpu;
  cl_command_queue Commands;
  /// Since the last wait.
  cl_event LastLaunch = nullptr;
  std::optional<KernelsRunningHere> Running;
  cl_mem Buffer = nullptr;
  uint64_t BufferSize = 0;
  /// A CPU driver's own allocation could share a mapping with the program's
  /// data, and each arena would then contain the one before.
  std::unique_ptr<HostPages> Backing;
  /// A kernel object holds its arguments, so each queue needs its own.
  std::map<Program, std::map<std::string, Kernel, std::less<>>> Kernels;
};

} // namespace

void OpenCLQueue::check(cl_int Status, const char *Function) const {
  // Once a kernel has run, the second status can also be its fault.
  if (Status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
      (Status == CL_OUT_OF_RESOURCES && !LastLaunch))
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

const Kernel &OpenCLQueue::findKernel(Program Code, const char *Name) {
  auto &OfProgram = Kernels[Code];
  if (const auto Found = OfProgram.find(Name); Found != OfProgram.end())
    return Found->second;
  cl_int Status = CL_SUCCESS;
  const auto &Built = *static_cast<const OpenCLProgram *>(Code);
  cl_kernel Handle = openCL().clCreateKernel(Built.Handle, Name, &Status);
  if (Status == CL_INVALID_KERNEL_NAME)
    throw Error("the device image has no kernel '" + std::string(Name) + "'");
  checkOpenCL(Status, "clCreateKernel");
  size_t Most = 0;
  OFFLOADCC_OPENCL_CALL(clGetKernelWorkGroupInfo, Handle, Id,
                        CL_KERNEL_WORK_GROUP_SIZE, sizeof Most, &Most, nullptr);
  const std::string Twin(Built.Description.get("once." + std::string(Name)));
  const Kernel *Once = Twin.empty() ? nullptr : &findKernel(Code, Twin.c_str());
  return OfProgram[Name] = {Handle, Most, Once,
                            static_cast<size_t>(scheduled(Built.Description,
                                                          Name, "group_size"))};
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
  const size_t Group =
      std::min(Code.LargestGroup, Striding.Group ? Striding.Group : Usual);
  const size_t Items =
      Work.IsThreadCount
          ? Work.Count
          : (std::min(Work.Count, MostItems) + Group - 1) / Group * Group;
  if (LastLaunch)
    OFFLOADCC_OPENCL_CALL(clReleaseEvent, std::exchange(LastLaunch, nullptr));
  if (!IsGpu && !Running)
    Running.emplace();
  const cl_int Status = openCL().clEnqueueNDRangeKernel(
      Commands, Code.Handle, 1, nullptr, &Items,
      Items % Group ? nullptr : &Group, 0, nullptr, &LastLaunch);
  // Here this status says that the kernel needs more than the device has.
  if (Status == CL_OUT_OF_RESOURCES)
    checkOpenCL(Status, "clEnqueueNDRangeKernel");
  check(Status, "clEnqueueNDRangeKernel");
}

/// The specification reports a kernel's fault through its event alone, while
/// some drivers fail the wait instead.
void OpenCLQueue::wait() {
  cl_int Status = openCL().clFinish(Commands);
  Running.reset();
  if (!LastLaunch || Status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
      Status == CL_OUT_OF_HOST_MEMORY) {
    check(Status, "clFinish");
    return;
  }
  if (Status == CL_SUCCESS)
    OFFLOADCC_OPENCL_CALL(clGetEventInfo, LastLaunch,
                          CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof Status,
                          &Status, nullptr);
  if (Status < 0)
    throw Error("OpenCL: a kernel failed with " + describeOpenCLStatus(Status));
  OFFLOADCC_OPENCL_CALL(clReleaseEvent, std::exchange(LastLaunch, nullptr));
}

std::unique_ptr<Queue> createOpenCLQueue(cl_context Context, cl_device_id Id,
                                         bool IsGpu) {
  return std::make_unique<OpenCLQueue>(Context, Id, IsGpu);
}

} // namespace offloadcc::runtime
