// Hand-written kernels, on OpenCL's API with nothing in between.
#ifndef OFFLOADCC_BENCH_BARE_API_H
#define OFFLOADCC_BENCH_BARE_API_H

#define CL_TARGET_OPENCL_VERSION 120
#include "../by_hand.h"

#include <CL/cl.h>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

inline void check(cl_int status, int line = __builtin_LINE()) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "OpenCL's error %d at line %d\n", status, line);
    exit(1);
}

// Builds the file KERNELS for the first device of the first platform.
struct BareApi {
    cl_context context;
    cl_command_queue queue;
    cl_program program;

    BareApi() {
        cl_platform_id platform;
        cl_device_id device;
        cl_int status;
        check(clGetPlatformIDs(1, &platform, nullptr));
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
        check(status);
        queue = clCreateCommandQueue(context, device, 0, &status);
        check(status);
        std::ostringstream file;
        file << std::ifstream(getenv("KERNELS")).rdbuf();
        const std::string source = file.str();
        const char *start = source.c_str();
        program = clCreateProgramWithSource(context, 1, &start, nullptr, &status);
        check(status);
        check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    }

    cl_kernel find(const char *name) const {
        cl_int status;
        const cl_kernel kernel = clCreateKernel(program, name, &status);
        check(status);
        return kernel;
    }

    cl_mem buffer(size_t bytes) const {
        cl_int status;
        const cl_mem made = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
        check(status);
        return made;
    }

    void write(cl_mem to, size_t bytes, const void *from) const {
        check(clEnqueueWriteBuffer(queue, to, CL_FALSE, 0, bytes, from, 0, nullptr, nullptr));
    }

    void read(cl_mem from, size_t offset, size_t bytes, void *to) const {
        check(clEnqueueReadBuffer(queue, from, CL_FALSE, offset, bytes, to, 0, nullptr, nullptr));
    }

    // With a group of zero, the driver chooses.
    void launch(cl_kernel kernel, size_t items, size_t group) const {
        if (group) items = (items + group - 1) / group * group;
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, group ? &group : nullptr, 0,
                                     nullptr, nullptr));
    }

    void wait() const { check(clFinish(queue)); }
};

#endif
