// Times a block with 400 maps against the same steps in OpenCL written by hand.
// Neither pays for compiling or for allocating buffers.

#define CL_TARGET_OPENCL_VERSION 120
#include "clock.h"

#include <CL/cl.h>
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <vector>

using Array = std::vector<double>;
constexpr long Length = 1 << 17;
constexpr int Steps = 200;

static void relax(const double *From, double *To, const double *Source, long I,
                  long N) {
  To[I] = (I == 0 || I == N - 1)
              ? 0
              : 0.5 * (From[I - 1] + From[I + 1]) + Source[I];
}

static double automatic(Array &U, Array &V, Array &Source) {
  double Total = 0, Peak = 0;
  __blockingoffload {
    for (int Step = 0; Step < Steps; ++Step) {
      VECTORIZE_OVER(I, Length);
      relax(U.data(), V.data(), Source.data(), I, Length);
      END_VECTORIZE;
      VECTORIZE_OVER(I, Length);
      relax(V.data(), U.data(), Source.data(), I, Length);
      END_VECTORIZE;
    }
    VECTORIZE_OVER(I, Length);
    Total += U[I];
    Peak = std::max(Peak, U[I]);
    END_VECTORIZE;
  }
  return Total + Peak;
}

static void check(cl_int Status) {
  if (Status == CL_SUCCESS)
    return;
  std::fprintf(stderr, "OpenCL gives the error %d\n", Status);
  std::exit(1);
}

/// On the first device, which the script has offloadcc use too.
class ByHand {
public:
  ByHand(const char *Text, const char *Kernel) {
    cl_platform_id Platform;
    cl_device_id Device;
    cl_int Status;
    check(clGetPlatformIDs(1, &Platform, nullptr));
    check(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, nullptr));
    cl_context Context =
        clCreateContext(nullptr, 1, &Device, nullptr, nullptr, &Status);
    check(Status);
    Queue = clCreateCommandQueue(Context, Device, 0, &Status);
    cl_program Program =
        clCreateProgramWithSource(Context, 1, &Text, nullptr, &Status);
    check(clBuildProgram(Program, 1, &Device, "", nullptr, nullptr));
    Relax = clCreateKernel(Program, Kernel, &Status);
    check(Status);
    for (cl_mem &Buffer : Buffers) {
      Buffer =
          clCreateBuffer(Context, CL_MEM_READ_WRITE, Size, nullptr, &Status);
      check(Status);
    }
  }

  double run(Array &U, Array &V, const Array &Source, size_t Group) {
    check(clEnqueueWriteBuffer(Queue, Buffers[0], CL_FALSE, 0, Size, U.data(),
                               0, nullptr, nullptr));
    check(clEnqueueWriteBuffer(Queue, Buffers[2], CL_FALSE, 0, Size,
                               Source.data(), 0, nullptr, nullptr));
    const size_t Items = Length;
    check(clSetKernelArg(Relax, 2, sizeof(cl_mem), &Buffers[2]));
    check(clSetKernelArg(Relax, 3, sizeof Length, &Length));
    for (int Half = 0; Half < 2 * Steps; ++Half) {
      check(clSetKernelArg(Relax, 0, sizeof(cl_mem), &Buffers[Half % 2]));
      check(clSetKernelArg(Relax, 1, sizeof(cl_mem), &Buffers[1 - (Half % 2)]));
      check(clEnqueueNDRangeKernel(Queue, Relax, 1, nullptr, &Items,
                                   Group ? &Group : nullptr, 0, nullptr,
                                   nullptr));
    }
    check(clEnqueueReadBuffer(Queue, Buffers[1], CL_FALSE, 0, Size, V.data(), 0,
                              nullptr, nullptr));
    check(clEnqueueReadBuffer(Queue, Buffers[0], CL_TRUE, 0, Size, U.data(), 0,
                              nullptr, nullptr));
    double Total = 0, Peak = 0;
    for (const double Value : U) {
      Total += Value;
      Peak = std::max(Peak, Value);
    }
    return Total + Peak;
  }

private:
  static constexpr size_t Size = Length * sizeof(double);
  cl_command_queue Queue;
  cl_kernel Relax;
  cl_mem Buffers[3];
};

/// The arguments are the number of rounds, the text of heat.cl and a kernel in
/// it.
int main(int, char **Arguments) {
  Array U(Length), V(Length), Source(Length);
  for (long I = 0; I < Length; ++I)
    Source[I] = (I % 64) / 64.0;
  ByHand Manual(Arguments[2], Arguments[3]);
  Best Ours, Theirs;
  for (int Round = std::atoi(Arguments[1]); Round > 0; --Round) {
    double Found = 0, Expected = 0;
    // The hand-written program gets the best of three group sizes.
    for (const size_t Group : {0, 64, 256}) {
      U.assign(Length, 0);
      Ours.time([&] { Found = automatic(U, V, Source); });
      U.assign(Length, 0);
      Theirs.time([&] { Expected = Manual.run(U, V, Source, Group); });
      if (!(std::abs(Found - Expected) <= 1e-9 * Expected)) {
        std::fprintf(stderr, "%.17g is not %.17g\n", Found, Expected);
        return 1;
      }
    }
  }
  std::printf("%.9f %.9f %.9f %.9f\n", Ours.Wall, Theirs.Wall, Ours.Cpu,
              Theirs.Cpu);
}
