// The steps of a region, on the device that OFFLOADCC_TARGET names.

#include "Glue.h"
#include "offloadcc/runtime.h"

#include <future>
#include <gtest/gtest.h>
#include <latch>
#include <thread>

using namespace offloadcc::test;
using testing::ExitedWithCode;

TEST(Region, CoversEveryCount) {
  for (const int Count : {-1, 0, 1, 2, 63, 64, 65, 5000}) {
    std::vector<int> Values(5001);
    increment(Values.data(), Count);
    std::vector<int> Expected(std::max(Count, 0), 1);
    Expected.resize(Values.size());
    EXPECT_EQ(Values, Expected) << Count;
  }
}

TEST(Region, BringsBackChangesThroughoutLargeData) {
  constexpr size_t Step = 300007;
  std::vector<int> Values(10 * Step);
  std::vector<int> Expected = Values;
  runRegion([&](offloadcc_region *Region) {
    copyInAndOut(Region, 0, Values.data(), 0, "values");
    offloadcc_upload(Region, 0);
    for (size_t I = Step - 1; I < Values.size(); I += Step) {
      launch(Region, "add", 1, offloadcc_place(Region, 0) + (I * sizeof(int)),
             int64_t(1), -7);
      Expected[I] = -7;
    }
  });
  EXPECT_TRUE(Values == Expected);
}

TEST(Region, KeepsWhatTheHostWroteMeanwhile) {
  std::vector<int> Values = {1, 2};
  runRegion([&](offloadcc_region *Region) {
    copyInAndOut(Region, 0, Values.data(), 8, "values");
    offloadcc_upload(Region, 0);
    Values[1] = 20;
    launch(Region, "add", 1, offloadcc_place(Region, 0), int64_t(1), 9);
  });
  EXPECT_EQ(Values, (std::vector{10, 20}));
}

TEST(Region, FetchesFromAFrameThatOnlyTheDeviceHas) {
  const int In = 5;
  int Out = 0, Fetched = 0;
  runRegion([&](offloadcc_region *Region) {
    copyIn(Region, 0, &In, sizeof In, "in");
    copyInAndOut(Region, 1, &Out, sizeof Out, "out");
    offloadcc_allocate(Region, nullptr, sizeof(int), Unbounded, Unbounded,
                       OFFLOADCC_ALLOCATE_FRAME, "frame");
    offloadcc_upload(Region, 0);
    const uint64_t Frame = offloadcc_place(Region, 2);
    launch(Region, "copy_int", 1, Frame, offloadcc_place(Region, 0));
    launch(Region, "copy_int", 1, offloadcc_place(Region, 1), Frame);
    offloadcc_fetch(Region, Frame, sizeof Fetched, &Fetched);
  });
  EXPECT_EQ(Fetched, 5);
  EXPECT_EQ(Out, 5);
}

TEST(Region, CopiesOnlyTheBytesThatAreAskedFor) {
  std::vector<int> Values = {1, 2, 3, 4};
  constexpr int64_t Size = sizeof(int);
  runRegion([&](offloadcc_region *Region) {
    offloadcc_allocate(Region, Values.data(), 0, Size, 4 * Size, 0, "values");
    offloadcc_copy_in(Region, 0, Size, 2 * Size, 0);
    offloadcc_copy_out(Region, 0, 2 * Size, 3 * Size,
                       OFFLOADCC_COPY_OVERWRITTEN);
    offloadcc_upload(Region, 0);
    const uint64_t First = offloadcc_place(Region, 0);
    for (const int64_t To : {2 * Size, 3 * Size})
      launch(Region, "copy_int", 1, First + To, First + Size);
  });
  EXPECT_EQ(Values, (std::vector{1, 2, 2, 4}));
}

TEST(Region, BindsSlots) {
  static const int Global = 42;
  std::vector<uint64_t> Seen(2);
  runRegion([&](offloadcc_region *Region) {
    offloadcc_bind_value(Region, 2, 77);
    offloadcc_bind_data(Region, 0, &Global);
    copyInAndOut(Region, 0, Seen.data(), 0, "seen");
    copyInAndOut(Region, 1, &Global, sizeof Global, "global");
    copyInAndOut(Region, 2, nullptr, 0, "null", OFFLOADCC_COPY_FOLLOW);
    offloadcc_upload(Region, 0);
    launch(Region, "copy_slots", 1, offloadcc_place(Region, 0));
    EXPECT_EQ(offloadcc_place(Region, 2), 0U);
  });
  EXPECT_EQ(Seen, (std::vector<uint64_t>{42, 77}));
}

static int threadsLaunched() {
  int Counter = 0;
  runRegion([&](offloadcc_region *Region) {
    copyInAndOut(Region, 0, &Counter, sizeof Counter, "counter");
    offloadcc_upload(Region, 0);
    const uint64_t Offset = offloadcc_place(Region, 0);
    const offloadcc_argument Argument{&Offset, sizeof Offset};
    offloadcc_launch_threads(Region, "count_threads", 1, &Argument);
  });
  return Counter;
}

TEST(Region, LaunchesExactlyTheThreadsThatWereSet) {
  for (const int Count : {0, 1, 97, 128, 1000}) {
    offloadcc_set_threads(Count);
    EXPECT_EQ(threadsLaunched(), Count);
  }
}

TEST(Region, PrintsAtEachFetchAndAtTheEnd) {
  testing::internal::CaptureStdout();
  runRegion([](offloadcc_region *Region) {
    offloadcc_upload(Region, OFFLOADCC_UPLOAD_PRINTS);
    launch(Region, "print_number", 1, int64_t(1));
    launch(Region, "print_number", 1, int64_t(2));
    offloadcc_fetch(Region, 0, 0, nullptr);
    std::puts("host");
    launch(Region, "print_number", 1, int64_t(3));
  });
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "number 1\nnumber 2\nhost\nnumber 3\n");
}

static void expectExit(const Body &AfterUpload, const char *Message) {
  const Body Whole = [&](offloadcc_region *Region) {
    offloadcc_upload(Region, OFFLOADCC_UPLOAD_PRINTS);
    AfterUpload(Region);
  };
  EXPECT_EXIT(runRegion(Whole), ExitedWithCode(1), Message);
}

TEST(RegionThreads, UpdatesOfOneArrayAddUp) {
  const auto Last = std::make_unique<Node>();
  const auto First = std::make_unique<Node>(Node{Last.get(), 0});
  std::future<void> Other;
  runRegion([&](offloadcc_region *Region) {
    copyInAndOut(Region, 0, Last.get(), 0, "last");
    offloadcc_upload(Region, 0);
    launch(Region, "bump_list", 1, offloadcc_place(Region, 0), int64_t(1));
    // It reaches the node through a pointer, and must wait for this call.
    Other = std::async(std::launch::async, incrementList, First.get(), 2);
    Other.wait_for(std::chrono::milliseconds(300));
  });
  Other.get();
  EXPECT_EQ(Last->Value, 2);
}

TEST(RegionThreads, CallsOnSeparateDataOverlap) {
  const int Common = 1;
  int Values[2] = {};
  std::latch BothUploaded(2);
  const auto Call = [&](int *Own) {
    runRegion([&](offloadcc_region *Region) {
      copyInAndOut(Region, 0, Own, sizeof *Own, "own");
      copyIn(Region, 1, &Common, sizeof Common, "common");
      offloadcc_upload(Region, 0);
      BothUploaded.arrive_and_wait();
      launch(Region, "copy_int", 1, offloadcc_place(Region, 0),
             offloadcc_place(Region, 1));
    });
  };
  std::thread Other(Call, &Values[0]);
  Call(&Values[1]);
  Other.join();
  EXPECT_EQ(Values[0] + Values[1], 2);
}

TEST(RegionFailure, ComesAfterTheOutput) {
  expectExit(
      [](offloadcc_region *Region) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        launch(Region, "print_number", 1, int64_t(8));
        launch(Region, "fail", 1, uint32_t(1));
      },
      "number 8\noffloadcc: error: prog.c:7:3: assertion failed\n$");
}

TEST(RegionFailure, TooMuchOutput) {
  expectExit(
      [](offloadcc_region *Region) { launch(Region, "print_too_much", 1); },
      "prog.c:5:1: in 'block': the device printed .* there is room for");
}

TEST(RegionFailure, MissingKernel) {
  expectExit([](offloadcc_region *Region) { launch(Region, "absent", 1); },
             "no kernel 'absent'");
}

TEST(RegionFailure, NoThreadCount) {
  EXPECT_EXIT(threadsLaunched(), ExitedWithCode(1),
              "prog.c:5:1.*offloadcc_set_threads");
}

TEST(RegionFailure, DataPastTheLargestBuffer) {
  const Body Huge = [](offloadcc_region *Region) {
    offloadcc_allocate(Region, nullptr, uint64_t(1) << 44, Unbounded, Unbounded,
                       OFFLOADCC_ALLOCATE_FRAME, "huge");
    offloadcc_upload(Region, 0);
  };
  EXPECT_EXIT(runRegion(Huge), ExitedWithCode(1),
              "the data takes 175921860[0-9]+ bytes, and the largest buffer of "
              "device '.+' has [0-9]+");
}

TEST(RegionFailure, BuildShowsItsLog) {
  const char *Source = "unknown_type_name x;";
  const Body Launch = [](offloadcc_region *Region) {
    offloadcc_upload(Region, 0);
    launch(Region, "any", 1);
  };
  EXPECT_EXIT(
      runRegion(Launch, makeImage("opencl", Source), makeImage("cuda", Source)),
      ExitedWithCode(1),
      "offloadcc: error: .*refused the code.*unknown_type_name");
}
