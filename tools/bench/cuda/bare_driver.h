// Hand-written kernels, on the driver API with nothing in between.
#ifndef OFFLOADCC_BENCH_BARE_DRIVER_H
#define OFFLOADCC_BENCH_BARE_DRIVER_H

#include "../by_hand.h"

#include "cuda/CudaCompiler.h"

#include <filesystem>
#include <fstream>
#include <sstream>

using namespace offloadcc::runtime::cuda;

struct BareDriver {
    Stream stream = nullptr;
    Module module = nullptr;

    // Compiles a source that lies beside the program, and leaves device 0 current.
    explicit BareDriver(const char *file = "kernels.cu") {
        int device, major, minor;
        Context context;
        OFFLOADCC_CUDA_CALL(cuInit, 0);
        OFFLOADCC_CUDA_CALL(cuDeviceGet, &device, 0);
        OFFLOADCC_CUDA_CALL(cuDeviceGetAttribute, &major, CapabilityMajor, device);
        OFFLOADCC_CUDA_CALL(cuDeviceGetAttribute, &minor, CapabilityMinor, device);
        OFFLOADCC_CUDA_CALL(cuDevicePrimaryCtxRetain, &context, device);
        OFFLOADCC_CUDA_CALL(cuCtxPushCurrent_v2, context);
        OFFLOADCC_CUDA_CALL(cuStreamCreate, &stream, NonBlockingStream);
        const auto self = std::filesystem::read_symlink("/proc/self/exe");
        std::ostringstream source;
        source << std::ifstream(self.parent_path() / file).rdbuf();
        const Compiler::Output code = Compiler(driverVersion() / 1000)
            .compile(source.str(), "", "sm_" + std::to_string(10 * major + minor));
        OFFLOADCC_CUDA_CALL(cuModuleLoadDataEx, &module, code.Cubin.data(), 0, nullptr, nullptr);
    }

    Function find(const char *name) const {
        Function kernel;
        OFFLOADCC_CUDA_CALL(cuModuleGetFunction, &kernel, module, name);
        return kernel;
    }

    void launch(Function kernel, int64_t threads, void **arguments) const {
        OFFLOADCC_CUDA_CALL(cuLaunchKernel, kernel, (threads + 255) / 256, 1, 1, 256, 1, 1, 0,
                            stream, arguments, nullptr);
    }

    void wait() const { OFFLOADCC_CUDA_CALL(cuStreamSynchronize, stream); }
};

#endif
