// An OpenCL loader that shows the real one's first two devices as GPUs. GPU0 and GPU1 are their
// names, and words in a name give them faults. With RUDE set it also changes what it can of the
// process, and gives the program the chance to interfere, whenever a driver might compile.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static const char *name_of(cl_device_id device) {
  cl_platform_id platform;
  cl_device_id first;
  REAL(clGetPlatformIDs)(1, &platform, 0);
  REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &first, 0);
  const char *name = getenv(device == first ? "GPU0" : "GPU1");
  return name ? name : device == first ? "first" : "second";
}

static int is(cl_device_id device, const char *word) { return strstr(name_of(device), word) != 0; }

static void drivers_handler(int number) { _exit(99); }

static void *idle(void *unused) {
  for (;;)
    pause();
}

static void be_rude(const char *call) {
  if (!getenv("RUDE"))
    return;
  signal(SIGUSR1, drivers_handler);
  signal(SIGILL, drivers_handler);
  void (*interfere)(const char *) = dlsym(RTLD_DEFAULT, "interfere");
  if (interfere)
    interfere(call);
  else
    signal(SIGPIPE, SIG_IGN);
  sigaltstack(&(stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16}, 0);
  pthread_t thread;
  pthread_create(&thread, 0, idle, 0);
  sigset_t more;
  sigemptyset(&more);
  sigaddset(&more, SIGTRAP);
  pthread_sigmask(SIG_BLOCK, &more, 0);
  feraiseexcept(FE_INVALID | FE_DIVBYZERO);
  fesetround(FE_DOWNWARD);
  errno = EBADF;
}

static cl_int give(const void *value, size_t size, void *into, size_t *needed) {
  if (into)
    memcpy(into, value, size);
  if (needed)
    *needed = size;
  return CL_SUCCESS;
}
#define GIVE(type, value) give(&(type){value}, sizeof(type), into, needed)
#define GIVE_TEXT(text) give(text, strlen(text) + 1, into, needed)

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void *into,
                       size_t *needed) {
  if (key == CL_DEVICE_TYPE)
    return GIVE(cl_device_type, CL_DEVICE_TYPE_GPU);
  if (key == CL_DEVICE_NAME)
    return GIVE_TEXT(name_of(device));
  if (key == CL_DEVICE_DOUBLE_FP_CONFIG && is(device, "no-doubles"))
    return GIVE(cl_device_fp_config, 0);
  if (key == CL_DEVICE_SINGLE_FP_CONFIG && is(device, "flushing"))
    return GIVE(cl_device_fp_config, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
  if (key == CL_DEVICE_MAX_MEM_ALLOC_SIZE && is(device, "small"))
    return GIVE(cl_ulong, 1 << 20);
  if (key == CL_DEVICE_EXTENSIONS && is(device, "display"))
    return GIVE_TEXT("cl_nv_device_attribute_query");
  if (key == CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV)
    return GIVE(cl_bool, CL_TRUE);
  return REAL(clGetDeviceInfo)(device, key, size, into, needed);
}

cl_int clGetPlatformIDs(cl_uint most, cl_platform_id *into, cl_uint *count) {
  const cl_int status = REAL(clGetPlatformIDs)(most, into, count);
  be_rude(__func__);
  return status;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *status) {
  be_rude(__func__);
  if (!is(*devices, "busy"))
    return REAL(clCreateContext)(properties, count, devices, notify, data, status);
  *status = CL_DEVICE_NOT_AVAILABLE;
  return 0;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
  be_rude(__func__);
  return is(*devices, "no-compiler")
             ? CL_COMPILER_NOT_AVAILABLE
             : REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              cl_uint count, const cl_event *before, cl_event *event) {
  static int launches;
  if (launches++ == 0)
    be_rude(__func__);
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, count,
                                      before, event);
}

cl_int clGetEventInfo(cl_event event, cl_event_info key, size_t size, void *into, size_t *needed) {
  cl_command_queue queue;
  cl_device_id device;
  REAL(clGetEventInfo)(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, 0);
  clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, 0);
  return is(device, "stopping") ? GIVE(cl_int, CL_OUT_OF_RESOURCES)
                                : REAL(clGetEventInfo)(event, key, size, into, needed);
}
