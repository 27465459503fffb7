#include "Glue.h"

#include "Container.h"

#include <fstream>
#include <list>
#include <mutex>
#include <sstream>

namespace offloadcc::test {

static std::string readSource(const std::string &Path) {
  std::ostringstream Text;
  Text << std::ifstream(SOURCE_ROOT "/" + Path).rdbuf();
  return Text.str();
}

offloadcc_image *makeImage(const std::string &Target,
                           const std::string &Source) {
  static const char *const Messages[] = {"number %ld\n",
                                         "prog.c:7:3: assertion failed"};
  static auto &Images = *new std::list<std::pair<std::string, offloadcc_image>>;
  static std::mutex Lock;
  const std::scoped_lock Guard(Lock);
  auto &[Container, Image] = Images.emplace_back();
  Container =
      makeContainer({{"version", "1"},
                     {"target", Target},
                     {"format", Target + "-c"},
                     {"options", Target == "cuda" ? "-std=c++17  -DUNUSED"
                                                  : "-cl-std=CL1.2"}},
                    Source);
  Image = {reinterpret_cast<const unsigned char *>(Container.data()), Messages,
           2, nullptr};
  return &Image;
}

offloadcc_image *testImage(const std::string &Target) {
  const auto Make = [](const char *Name, const std::string &Prelude) {
    return makeImage(Name, readSource("test/Runtime/Inputs/" + Prelude) +
                               readSource("runtime/include/offloadcc/arena.h") +
                               readSource("test/Runtime/Inputs/kernels.inc"));
  };
  static offloadcc_image *const OpenCL = Make("opencl", "opencl.cl");
  static offloadcc_image *const Cuda = Make("cuda", "cuda.cu");
  return Target == "cuda" ? Cuda : OpenCL;
}

void call(const offloadcc_entry &Entry, void **Arguments) {
  const offloadcc_signature Signature = {&Entry, nullptr, 0, 0};
  offloadcc_shortcut Shortcut = {};
  offloadcc_call_or_shorten(&Signature, Arguments, &Shortcut);
}

void runRegion(const Body &Run, offloadcc_image *OpenCL,
               offloadcc_image *Cuda) {
  const auto Call = [](offloadcc_region *Region, void **Arguments) {
    (*static_cast<const Body *>(Arguments[0]))(Region);
  };
  const offloadcc_variant Variants[] = {{"opencl", OpenCL, Call},
                                        {"cuda", Cuda, Call}};
  const offloadcc_entry Entry = {OFFLOADCC_ABI_VERSION, 2, Variants, "block",
                                 "prog.c:5:1"};
  void *Arguments[] = {const_cast<Body *>(&Run)};
  call(Entry, Arguments);
}

void runRegion(const Body &Run) {
  runRegion(Run, testImage("opencl"), testImage("cuda"));
}

void copyIn(offloadcc_region *Region, uint32_t Number, const void *Pointer,
            uint64_t Extent, const char *Name, uint32_t Flags) {
  offloadcc_allocate(Region, Pointer, Extent, Unbounded, Unbounded, 0, Name);
  offloadcc_copy_in(Region, Number, Unbounded, Unbounded, Flags);
}

void copyInAndOut(offloadcc_region *Region, uint32_t Number,
                  const void *Pointer, uint64_t Extent, const char *Name,
                  uint32_t Flags) {
  copyIn(Region, Number, Pointer, Extent, Name, Flags);
  offloadcc_copy_out(Region, Number, Unbounded, Unbounded, 0);
}

void increment(int *Values, int64_t Count) {
  runRegion([&](offloadcc_region *Region) {
    copyInAndOut(Region, 0, Values, 0, "values");
    offloadcc_upload(Region, 0);
    launch(Region, "add", Count, offloadcc_place(Region, 0), Count, 1);
  });
}

void incrementList(Node *First, int64_t Count) {
  runRegion([&](offloadcc_region *Region) {
    copyInAndOut(Region, 0, First, 0, "list",
                 OFFLOADCC_COPY_FOLLOW | OFFLOADCC_COPY_FOLLOW_WRITTEN);
    offloadcc_upload(Region, 0);
    launch(Region, "bump_list", 1, offloadcc_place(Region, 0), Count);
  });
}

} // namespace offloadcc::test
