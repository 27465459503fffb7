#include "capture/Survey.h"

#include "Error.h"
#include "calls/DeviceRun.h"

#include <csetjmp>

namespace offloadcc::runtime {
namespace {

/// A region needs a device, but uses it only from the upload on.
struct NoDevice final : Device {
  std::string name() const override { return "none"; }
  bool isGpu() const override { return false; }
  uint64_t largestBuffer() const override { return 0; }
  Program *compile(const Image &) override { refuse(); }
  std::unique_ptr<Queue> createQueue() override { refuse(); }

  [[noreturn]] static void refuse() {
    throw Error("the glue uses the device before offloadcc_upload");
  }
};

struct Survey {
  const Surveyor &Take;
  /// The glue is C, and may have no tables for unwinding.
  std::jmp_buf Start = {};
};

} // namespace

static constinit thread_local Survey *Current;

void survey(const offloadcc_entry &Entry, const offloadcc_variant &Variant,
            void **Arguments, const void *CallerFrame, const Surveyor &Take) {
  static auto *const Nowhere = new Candidate{*new NoDevice};
  const Choice Chosen{&Variant, &Placement::of(Entry, Variant, *Nowhere)};
  PassedOver Others(Entry);
  DeviceRun Run(Entry, Chosen, Others, CallerFrame);
  Survey State{Take};
  Current = &State;
  if (setjmp(State.Start) == 0)
    Run.run(Arguments);
  Current = nullptr;
}

bool isSurveying() { return Current != nullptr; }

void endSurvey(Requests &Asked, const void *GlueFrame) {
  Current->Take(Asked, GlueFrame);
  std::longjmp(Current->Start, 1);
}

} // namespace offloadcc::runtime
