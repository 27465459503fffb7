#include "opencl/OpenCLQueue.h"

#include "Error.h"
#include "HostPages.h"

#include <algorithm>
#include <map>
#include <utility>

namespace offloadcc::runtime {
namespace {

struct Kernel {
  cl_kernel Handle;
  size_t GroupSize;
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
  void write(uint64_t Offset, uint64_t Size, const void *From) override {
    check(openCL().clEnqueueWriteBuffer(Commands, Buffer, CL_FALSE, Offset,
                                        Size, From, 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }
  void read(uint64_t Offset, uint64_t Size, void *Into) override {
    OFFLOADCC_OPENCL_CALL(clEnqueueReadBuffer, Commands, Buffer, CL_FALSE,
                          Offset, Size, Into, 0, nullptr, nullptr);
  }
  void launch(const Launch &Work) override;
  void wait() override { OFFLOADCC_OPENCL_CALL(clFinish, Commands); }

private:
  /// For the calls at which a driver may first allocate the buffer.
  void check(cl_int Status, const char *Function) const;
  const Kernel &findKernel(Program Code, const char *Name);

  cl_context Context;
  cl_device_id Id;
  bool IsGpu;
  cl_command_queue Commands;
  cl_mem Buffer = nullptr;
  uint64_t BufferSize = 0;
  /// A CPU driver's own allocation could share a mapping with the program's
  /// data, and each arena would then contain the one before.
  HostPages Backing;
  /// A kernel object holds its arguments, so each queue needs its own.
  std::map<Program, std::map<std::string, Kernel, std::less<>>> Kernels;
};

} // namespace

void OpenCLQueue::check(cl_int Status, const char *Function) const {
  if (Status == CL_MEM_OBJECT_ALLOCATION_FAILURE)
    throw Error("out of device memory: cannot allocate " +
                std::to_string(BufferSize) + " bytes");
  checkOpenCL(Status, Function);
}

void OpenCLQueue::allocate(uint64_t Size) {
  if (Buffer)
    OFFLOADCC_OPENCL_CALL(clReleaseMemObject, std::exchange(Buffer, nullptr));
  BufferSize = Size;
  Backing.resize(IsGpu ? 0 : Size);
  cl_int Status = CL_SUCCESS;
  Buffer = openCL().clCreateBuffer(
      Context, CL_MEM_READ_WRITE | (IsGpu ? 0 : CL_MEM_USE_HOST_PTR), Size,
      Backing.bytes().data(), &Status);
  check(Status, "clCreateBuffer");
}

const Kernel &OpenCLQueue::findKernel(Program Code, const char *Name) {
  auto &OfProgram = Kernels[Code];
  if (const auto Found = OfProgram.find(Name); Found != OfProgram.end())
    return Found->second;
  cl_int Status = CL_SUCCESS;
  cl_kernel Handle =
      openCL().clCreateKernel(static_cast<cl_program>(Code), Name, &Status);
  if (Status == CL_INVALID_KERNEL_NAME)
    throw Error("the device image has no kernel '" + std::string(Name) + "'");
  checkOpenCL(Status, "clCreateKernel");
  size_t Most = 0;
  OFFLOADCC_OPENCL_CALL(clGetKernelWorkGroupInfo, Handle, Id,
                        CL_KERNEL_WORK_GROUP_SIZE, sizeof Most, &Most, nullptr);
  // One size for all counts, since a CPU driver compiles anew for each. It is
  // small there, so that a few hundred heavy iterations still fill the cores.
  return OfProgram[Name] = {Handle, std::min<size_t>(Most, IsGpu ? 256 : 64)};
}

void OpenCLQueue::launch(const Launch &Work) {
  const Kernel &Code = findKernel(Work.Code, Work.Kernel);
  cl_uint Index = 0;
  OFFLOADCC_OPENCL_CALL(clSetKernelArg, Code.Handle, Index++, sizeof(cl_mem),
                        static_cast<const void *>(&Buffer));
  for (const offloadcc_argument &Argument : Work.Arguments)
    OFFLOADCC_OPENCL_CALL(clSetKernelArg, Code.Handle, Index++, Argument.size,
                          Argument.value);

  // Some drivers count work-items in 32 bits.
  constexpr uint64_t MostItems = 1 << 30;
  const size_t Group = Work.Count == 1 ? 1 : Code.GroupSize;
  const size_t Items =
      Work.IsThreadCount
          ? Work.Count
          : (std::min(Work.Count, MostItems) + Group - 1) / Group * Group;
  check(openCL().clEnqueueNDRangeKernel(
            Commands, Code.Handle, 1, nullptr, &Items,
            Items % Group ? nullptr : &Group, 0, nullptr, nullptr),
        "clEnqueueNDRangeKernel");
}

std::unique_ptr<Queue> createOpenCLQueue(cl_context Context, cl_device_id Id,
                                         bool IsGpu) {
  return std::make_unique<OpenCLQueue>(Context, Id, IsGpu);
}

} // namespace offloadcc::runtime
