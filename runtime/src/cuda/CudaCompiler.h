#ifndef OFFLOADCC_RUNTIME_CUDA_CUDACOMPILER_H
#define OFFLOADCC_RUNTIME_CUDA_CUDACOMPILER_H

#include "cuda/CudaApi.h"
#include "process/SharedLibrary.h"

#include <climits>
#include <string>
#include <string_view>
#include <vector>

namespace offloadcc::runtime::cuda {

/// NVRTC, for the runtime and for `--offload-arch`. It needs no driver. Every
/// failure is thrown.
class Compiler {
public:
  /// Loads OFFLOADCC_NVRTC, or else the newest release up to this major one
  /// that can compile for a card of this compute capability.
  explicit Compiler(int NewestMajor = 15, int Capability = INT_MAX);

  /// Counted as `driverVersion` is.
  int version() const { return Version; }
  /// Tells builds of NVRTC apart, which the version alone does not.
  const std::string &identity() const { return Identity; }
  /// The compute capabilities that it knows, such as 90, in rising order.
  const std::vector<int> &capabilities() const { return Capabilities; }
  /// The newest of them that such a card can run, or zero.
  int bestFor(int Capability) const;

  struct Output {
    std::string Cubin;
    /// With its final zero.
    std::string Ptx;
  };
  /// `Options` are separated by spaces. `Architecture` is like "sm_90", or like
  /// "compute_90" for PTX alone.
  Output compile(std::string_view Text, std::string_view Options,
                 const std::string &Architecture) const;

private:
  void load(const SharedLibrary &Library);

  CompilerApi Api{};
  int Version = 0;
  std::string Identity;
  std::vector<int> Capabilities;
};

} // namespace offloadcc::runtime::cuda

#endif
