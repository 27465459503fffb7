// The runtime reads its variables once, so each case runs in a new process. By
// default it sees PoCL, and the stand-in for CUDA.

#include "../../runtime/src/cuda/CudaApi.h"
#include "Container.h"
#include "Glue.h"

#include <algorithm>
#include <cfenv>
#include <fstream>
#include <gtest/gtest.h>
#include <map>

using namespace offloadcc::test;
using Variables = std::map<std::string, std::string>;
using Names = std::vector<std::string>;

static const Names All = {"cpu_serial", "opencl", "cpu_openmp", "cuda"};
static const Variables::value_type NoDriver = {"OFFLOADCC_CUDA_DRIVER",
                                               "libabsent.so"};
static const Variables::value_type NoPlatform = {"OCL_ICD_VENDORS",
                                                 "/dev/null/"};

static Variables::value_type target(const char *Name) {
  return {"OFFLOADCC_TARGET", Name};
}
static Variables::value_type fault(const char *Name) {
  return {"STAND_IN_CUDA_FAULT", Name};
}

static Variables::value_type capability(const char *Number) {
  return {"STAND_IN_CUDA_CAPABILITY", Number};
}

static void expectExit(const Variables &Environment,
                       const std::function<void()> &Run, int Status,
                       const std::string &Message) {
  const auto Child = [&] {
    for (const auto &[Name, Value] : Environment)
      setenv(Name.c_str(), Value.c_str(), 1);
    Run();
    std::exit(testing::Test::HasFailure() ? 2 : 0);
  };
  EXPECT_EXIT(Child(), testing::ExitedWithCode(Status), Message);
}

template <size_t Index>
static void announce(offloadcc_region *Region, void **) {
  EXPECT_EQ(Region == nullptr, All[Index].starts_with("cpu"));
  std::fprintf(stderr, "ran on %s", All[Index].c_str());
}

static std::function<void()> builtFor(const Names &Built) {
  return [=] {
    offloadcc_variant Variants[] = {
        {"cpu_serial", nullptr, announce<0>},
        {"opencl", testImage("opencl"), announce<1>},
        {"cpu_openmp", nullptr, announce<2>},
        {"cuda", testImage("cuda"), announce<3>}};
    for (offloadcc_variant &Variant : Variants)
      if (std::ranges::count(Built, Variant.target) == 0)
        Variant.run = nullptr;
    const offloadcc_entry Entry = {OFFLOADCC_ABI_VERSION, 4, Variants, "f",
                                   "a\"b.c:1:2"};
    call(Entry);
  };
}

static void incrementSome() {
  for (const int Count : {3, 100000}) {
    std::vector<int> Values(Count);
    increment(Values.data(), Count);
    EXPECT_EQ(Values, std::vector<int>(Count, 1));
  }
}

TEST(Target, UnsetTakesTheBestThatIsUsable) {
  expectExit({}, builtFor(All), 0, "^ran on cuda$");
  expectExit({NoDriver, target("")}, builtFor(All), 0, "^ran on cpu_openmp$");
  expectExit({fault("no-device")}, builtFor({"cuda", "cpu_serial"}), 0,
             "^ran on cpu_serial$");
  expectExit({}, builtFor({"opencl"}), 0, "^ran on opencl$");
}

TEST(Target, NamedIsObeyed) {
  for (const std::string &Name : All)
    expectExit({target((Name + ":0").c_str())}, builtFor(All), 0,
               "^ran on " + Name + "$");
}

TEST(Target, NamedFailsWithTheReason) {
  const auto Expect = [](const Variables &Environment, const char *Reason) {
    expectExit(Environment, builtFor({"cpu_serial", "opencl", "cuda"}), 1,
               std::string("^offloadcc: error: a\"b.c:1:2: in 'f': .*") +
                   Reason);
  };
  Expect({target("metal")},
         "unknown target 'metal'.*cpu_openmp, cpu_serial, cuda, opencl");
  Expect({target("cpu_openmp")},
         "not built.*built for cpu_serial, opencl, cuda");
  Expect({target("opencl:x")}, "not NAME or NAME:NUMBER");
  Expect({target("cuda:0:0")}, "not NAME or NAME:NUMBER");
  Expect({target("opencl:0:0:0")}, "nor opencl:PLATFORM:DEVICE");
  Expect({target("cpu_serial:1")}, "only device 0");
  Expect({target("opencl:9")}, "no OpenCL device 9; the devices are 0 ");
  Expect({target("opencl"), NoPlatform}, "no OpenCL platform");
  Expect({target("cuda:2")}, "no CUDA device 2");
  Expect({target("cuda"), NoDriver},
         "cannot load the CUDA driver: libabsent.so");
  Expect({target("cuda"), {"OFFLOADCC_NVRTC", "libabsent.so"}},
         "cannot load NVRTC");
  Expect({target("cuda"), {"OFFLOADCC_CUDA_DRIVER", "libm.so.6"}},
         "too old: it lacks cu");
  Expect({target("cuda"), fault("old-driver")}, "too old: it has version 10.2");
  Expect({target("cuda"), fault("no-device")}, "finds no device");
}

TEST(Target, NoneUsableGivesEveryReason) {
  expectExit({NoDriver, NoPlatform}, builtFor({"opencl", "cuda"}), 1,
             "no target is available.*CUDA driver.*no OpenCL platform");
}

/// For an image that has these properties for the entry.
static std::function<void()> inEnvironment(int Rounding, int Traps,
                                           const Names &Properties) {
  return [=] {
    Variables Keys = {
        {"version", "1"}, {"target", "cuda"}, {"format", "cuda-c"}};
    for (const std::string &Name : Properties)
      Keys["property." + Name + "@a.c:1:2"] = "u32:1";
    const std::string Bytes = makeContainer({Keys.begin(), Keys.end()}, "");
    offloadcc_image Image = {
        reinterpret_cast<const unsigned char *>(Bytes.data()), nullptr, 0,
        nullptr};
    const offloadcc_variant Variants[] = {{"cpu_serial", nullptr, announce<0>},
                                          {"cuda", &Image, announce<3>}};
    const offloadcc_entry Entry = {OFFLOADCC_ABI_VERSION, 2, Variants, "f",
                                   "a.c:1:2"};
    std::fesetround(Rounding);
    feenableexcept(Traps);
    call(Entry);
  };
}

TEST(Target, FollowsTheEnvironmentThatAnEntryCaresFor) {
  const auto Expect = [](int Rounding, int Traps, const Names &Properties,
                         const std::string &Target) {
    expectExit({}, inEnvironment(Rounding, Traps, Properties), 0,
               "^ran on " + Target + "$");
  };
  Expect(FE_TONEAREST, 0, {}, "cuda");
  Expect(FE_DOWNWARD, 0, {"indifferent.traps"}, "cpu_serial");
  Expect(FE_DOWNWARD, 0, {"indifferent.rounding"}, "cuda");
  Expect(FE_TONEAREST, FE_INVALID, {"indifferent.rounding"}, "cpu_serial");
  Expect(FE_TONEAREST, FE_INVALID, {"indifferent.traps"}, "cuda");
  Expect(FE_TONEAREST, 0, {"observes.exceptions"}, "cpu_serial");
  Expect(FE_TONEAREST, 0, {"observes.exceptions", "indifferent.traps"}, "cuda");
  expectExit({target("cuda")},
             inEnvironment(FE_UPWARD, 0, {"indifferent.rounding"}), 0,
             "^ran on cuda$");
}

TEST(Cuda, ReportsEachFailure) {
  expectExit({target("cuda"), fault("out-of-memory")}, incrementSome, 1,
             "out of device memory: .* [0-9]+ bytes");
  expectExit({target("cuda"), fault("kernel-fault")}, incrementSome, 1,
             "a kernel failed: an illegal memory access");
  expectExit({target("cuda"), capability("30")}, incrementSome, 1,
             "sm_30, which is too old");
  expectExit({target("cuda"), fault("failed-jit")}, incrementSome, 1,
             "JIT compilation failed .error 218.\nptxas fatal: injected");
}

TEST(Cuda, ChecksEveryCall) {
  // A refusal to pin is no error, and this program makes none of the others.
  const Names Elsewhere = {"cuGetErrorString", "cuMemHostRegister_v2",
                           "cuCtxGetLimit",    "cuCtxSetLimit",
                           "cuMemGetInfo_v2",  "cuMemcpyDtoDAsync_v2"};
#define OFFLOADCC_NAME(Name, ...) #Name,
  for (const char *Call : {OFFLOADCC_CUDA_FUNCTIONS(OFFLOADCC_NAME)}) {
    if (std::ranges::count(Elsewhere, Call))
      continue;
    expectExit({target("cuda"), fault(Call)}, incrementSome, 1,
               std::string("^offloadcc: error: [^\n]*CUDA: ") + Call +
                   " failed: invalid argument .error 1.\n$");
  }
}

TEST(Cuda, IsPassedOverWithoutAWayToCompile) {
  expectExit({{"OFFLOADCC_NVRTC", "libabsent.so"}}, builtFor(All), 0,
             "^ran on cpu_openmp$");
  expectExit({capability("30")}, builtFor(All), 0, "^ran on cpu_openmp$");
}

TEST(Cuda, PinsItsStagingOnceForManyCalls) {
  const auto Repeat = [] {
    std::vector<int> Values(1 << 20);
    increment(Values.data(), 1);
    std::fputs("warm\n", stderr);
    setenv("STAND_IN_CUDA_FAULT", "out-of-memory", 1);
    increment(Values.data(), 1);
  };
  expectExit({{"STAND_IN_CUDA_VERBOSE", "1"}}, Repeat, 0,
             "pins [0-9]{7,} bytes.*warm\n$");
}

TEST(Cuda, UsesTheNamedDevice) {
  std::vector<int> Values(1 << 20);
  expectExit(
      {target("cuda:1")}, [&] { increment(Values.data(), 1); }, 1,
      "largest buffer of device 'stand-in 1' has 1048576");
}

TEST(Cuda, CopiesWithoutPinnedMemory) {
  expectExit({fault("no-pinning")}, incrementSome, 0, "^$");
}

TEST(Cuda, ThreadsOfABlockMeetAtABarrier) {
  const auto Reverse = [] {
    std::vector<int> Values = {1, 2, 3, 4, 5};
    runRegion([&](offloadcc_region *Region) {
      copyInAndOut(Region, 0, Values.data(), 0, "values");
      offloadcc_upload(Region, 0);
      launch(Region, "reverse_blocks", 5, offloadcc_place(Region, 0));
    });
    EXPECT_EQ(Values, (std::vector{5, 4, 3, 2, 1}));
  };
  expectExit({}, Reverse, 0, "^$");
}

TEST(Cuda, StridesOverCountsPast32Bits) {
  const auto Count = [] {
    int Threads = 0;
    runRegion([&](offloadcc_region *Region) {
      copyInAndOut(Region, 0, &Threads, sizeof Threads, "threads");
      offloadcc_upload(Region, 0);
      launch(Region, "count_threads", int64_t(1) << 40,
             offloadcc_place(Region, 0));
    });
    EXPECT_GT(Threads, 1);
  };
  expectExit({}, Count, 0, "^$");
}

#ifdef REAL_NVRTC
// The stand-in driver tells what it was given as it refuses it.
TEST(Cuda, RealNvrtcMakesACubinOrForANewerDevicePtx) {
  expectExit({target("cuda"), {"OFFLOADCC_NVRTC", REAL_NVRTC}}, incrementSome,
             1, "cannot run a cubin");
  expectExit(
      {target("cuda"), {"OFFLOADCC_NVRTC", REAL_NVRTC}, capability("990")},
      incrementSome, 1, "cannot run PTX");
}
#endif

/// Shows the trace on standard error, where the parent can match it.
static void expectTrace(const char *Target, const std::function<void()> &Run,
                        const std::string &Events) {
  const std::string Path =
      testing::TempDir() + "offloadcc-trace-" + std::to_string(getpid());
  const auto RunAndShow = [&] {
    Run();
    std::cerr << std::ifstream(Path).rdbuf();
    std::remove(Path.c_str());
  };
  expectExit({target(Target), {"OFFLOADCC_TRACE", Path}}, RunAndShow, 0,
             "\\{\"traceEvents\": \\[\n" + Events + "\n]}\n$");
}

static std::string event(const std::string &Category,
                         const std::string &Argument) {
  return "\\{\"cat\": \"" + Category + "\"[^\n]*" + Argument + "[^\n]*}";
}

TEST(Trace, OfTheCpuIsOneLaunch) {
  expectTrace("cpu_serial", builtFor(All),
              event("launch", "\"target\": \"cpu_serial\".*a.u0022b.c"));
}

TEST(Trace, OfADeviceHasEveryStep) {
  const std::string Bytes = "\"bytes\": [1-9]";
  expectTrace(
      "opencl",
      [] {
        std::vector<int> Values(3);
        increment(Values.data(), 3);
      },
      event("alloc", Bytes) + ",\n" + event("h2d", Bytes) + ",\n" +
          event("jit", "") + ",\n" +
          event("launch", "\"add\".*\"target\": \"opencl\"") + ",\n" +
          event("d2h", Bytes) + ",\n" + event("free", Bytes));
}

TEST(Trace, ThatCannotBeWrittenIsAnError) {
  expectExit({target("cpu_serial"), {"OFFLOADCC_TRACE", "/dev/null/trace"}},
             builtFor(All), 1,
             "cannot write the trace '/dev/null/trace': Not a directory");
}
