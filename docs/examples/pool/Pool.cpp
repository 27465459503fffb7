// A target whose launches run on a few threads of the host, in separate memory.

#include "offloadcc/Target/Plugin.h"

using namespace offloadcc;

namespace {

class PoolTarget : public Target {
public:
  llvm::StringRef name() const override { return "pool"; }

  std::vector<Property> properties() const override {
    return {{.Name = "workers", .Default = 2, .Least = 1, .Most = 16}};
  }

  Needs needs() const override {
    return {.Libraries = {"-lpthread"}, .Device = "device.c"};
  }
};

} // namespace

OFFLOADCC_PLUGIN(Registry) { Registry.add(std::make_unique<PoolTarget>()); }
