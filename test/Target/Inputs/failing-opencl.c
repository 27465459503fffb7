// An OpenCL loader that runs nothing. FAIL=NAME:STATUS makes one function fail,
// NAME renames the devices, and INFO=KEY:NUMBER changes what they report.
// Platform 0 is broken, platform 1 has two GPUs that cannot be used, and
// platform 2 has a CPU, and a GPU without doubles.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct _cl_device_id {
  const char *name, *version;
  cl_device_type type;
  cl_bool has_compiler;
  cl_device_fp_config doubles;
};
static struct _cl_device_id devices[][2] = {
    {{0}},
    {{"old", "OpenCL 1.1", CL_DEVICE_TYPE_GPU, 1, 1},
     {"bare", "OpenCL 3.0", CL_DEVICE_TYPE_GPU, 0, 1}},
    {{"cpu", "OpenCL 1.2", CL_DEVICE_TYPE_CPU, 1, 1},
     {"gpu", "OpenCL 3.0", CL_DEVICE_TYPE_GPU, 1, 0}}};
static char object;

static cl_int status_of(const char *name) {
  const char *wanted = getenv("FAIL");
  const size_t length = strlen(name);
  return wanted && !strncmp(wanted, name, length) && wanted[length] == ':'
             ? atoi(wanted + length + 1)
             : CL_SUCCESS;
}
#define STATUS status_of(__func__)
#define CREATED (*status = STATUS, (void *)&object)

static void give(const void *value, size_t size, void *into, size_t *needed) {
  if (into)
    memcpy(into, value, size);
  if (needed)
    *needed = size;
}

cl_int clGetPlatformIDs(cl_uint, cl_platform_id *into, cl_uint *count) {
  for (int i = 0; into && i < 3; i++)
    into[i] = (cl_platform_id)devices[i];
  if (count)
    *count = 3;
  return STATUS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type, cl_uint, cl_device_id *into,
                      cl_uint *count) {
  const cl_device_id first = (cl_device_id)platform;
  if (!first->name)
    return CL_OUT_OF_HOST_MEMORY;
  if (into)
    into[0] = first, into[1] = first + 1;
  if (count)
    *count = 2;
  return STATUS;
}

static cl_ulong number_of(cl_device_id device, cl_device_info key) {
  char *rest = getenv("INFO");
  if (rest && strtoul(rest, &rest, 0) == key)
    return strtoul(rest + 1, 0, 0);
  return key == CL_DEVICE_TYPE                       ? device->type
         : key == CL_DEVICE_COMPILER_AVAILABLE       ? device->has_compiler
         : key == CL_DEVICE_DOUBLE_FP_CONFIG         ? device->doubles
         : key == CL_DEVICE_SINGLE_FP_CONFIG         ? CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN
         : key == CL_DEVICE_ADDRESS_BITS             ? 64
         : key == CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS ? 1
                                                     : 1 << 30;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void *into,
                       size_t *needed) {
  const char *text = key != CL_DEVICE_NAME && key != CL_DEVICE_PROFILE ? device->version
                     : getenv("NAME")                                  ? getenv("NAME")
                                                                       : device->name;
  const cl_ulong number = number_of(device, key);
  if (key == CL_DEVICE_NAME || key == CL_DEVICE_VERSION || key == CL_DEVICE_VENDOR ||
      key == CL_DRIVER_VERSION || key == CL_DEVICE_EXTENSIONS || key == CL_DEVICE_PROFILE ||
      key == 0x105B)
    give(text, strlen(text) + 1, into, needed);
  else
    give(&number, size, into, needed);
  return STATUS;
}

cl_int clGetProgramBuildInfo(cl_program, cl_device_id, cl_program_build_info, size_t, void *into,
                             size_t *needed) {
  give("the log", sizeof "the log", into, needed);
  return STATUS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t,
                                void *into, size_t *) {
  *(size_t *)into = 64;
  return STATUS;
}

// An event is the number of its launch.
cl_int clGetEventInfo(cl_event event, cl_event_info, size_t, void *into, size_t *) {
  *(cl_int *)into = (size_t)event == 1 ? status_of("kernel") : CL_COMPLETE;
  return STATUS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *,
                              const size_t *group, cl_uint, const cl_event *, cl_event *event) {
  static size_t launches;
  *event = (cl_event)++launches;
  return group && *group > number_of(devices[2], CL_DEVICE_MAX_WORK_ITEM_SIZES)
             ? CL_INVALID_WORK_ITEM_SIZE
             : STATUS;
}

cl_context clCreateContext(const cl_context_properties *, cl_uint, const cl_device_id *device,
                           void (*)(const char *, const void *, size_t, void *), void *,
                           cl_int *status) {
  printf("opens %s\n", (*device)->name);
  return CREATED;
}

cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties, cl_int *status) { return CREATED; }
cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t, void *, cl_int *status) { return CREATED; }
cl_kernel clCreateKernel(cl_program, const char *, cl_int *status) { return CREATED; }
cl_program clCreateProgramWithSource(cl_context, cl_uint, const char **, const size_t *, cl_int *status) { return CREATED; }
cl_int clBuildProgram(cl_program, cl_uint, const cl_device_id *, const char *, void (*)(cl_program, void *), void *) { return STATUS; }
cl_int clSetKernelArg(cl_kernel, cl_uint index, size_t, const void *) { return index < 128 ? STATUS : CL_INVALID_ARG_INDEX; }
cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *, cl_uint, const cl_event *, cl_event *) { return STATUS; }
cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *, cl_uint, const cl_event *, cl_event *) { return STATUS; }
cl_int clEnqueueCopyBuffer(cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, const cl_event *, cl_event *) { return STATUS; }
cl_int clFinish(cl_command_queue) { return STATUS; }
cl_int clReleaseEvent(cl_event) { return STATUS; }
cl_int clReleaseMemObject(cl_mem) { return STATUS; }
cl_int clReleaseProgram(cl_program) { return STATUS; }
cl_int clGetProgramInfo(cl_program, cl_program_info, size_t, void *, size_t *) { return CL_INVALID_VALUE; }

cl_program clCreateProgramWithBinary(cl_context, cl_uint, const cl_device_id *, const size_t *size,
                                     const unsigned char **binary, cl_int *, cl_int *status) {
  // The low byte of an ELF file's flags is the number of an AMD GPU.
  printf("loads a binary for machine 0x%x\n", *size > 48 ? (*binary)[48] : 0);
  return CREATED;
}
