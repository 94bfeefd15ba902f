// An OpenCL program for the tests of `wavegrind run`. Each argument is a step:
//   scale N    launch `scale` N times on 256 items, and check the result
//   sizes N    launch `scale` on 1, 2, ... N items
//   mixed      launch `mixed`, which has every kind of argument, and print two of its results
//   columns    launch `columns`, which has a bank conflict
//   overrun    launch `overrun`, and print its event's status
//   fork       do the remaining steps in two processes
//   raise N    send signal N to this process
//   stop       have another process send SIGTERM to the parent, and wait
//   exit N     end at once with status N
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { items = 256 };

static const char* source =
    "kernel void scale(global int* data) {\n"
    "  data[get_global_id(0)] += STEP;\n"
    "}\n"
    "kernel void overrun(global int* data) {\n"
    "  data[get_global_id(0) + 1] = 7;\n"
    "}\n"
    "typedef struct { int a; float b; } Pair;\n"
    "kernel void mixed(global int* data, local int* tile, float factor, Pair pair, global int* unused) {\n"
    "  tile[get_local_id(0)] = get_global_id(0) * factor + pair.a + pair.b;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  data[get_global_id(0) - get_global_offset(0)] += tile[63 - get_local_id(0)];\n"
    "}\n"
    "kernel void columns(global int* data) {\n"
    "  local int rows[256][16];\n"
    "  rows[get_local_id(0)][0] = get_local_id(0);\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  data[get_local_id(0)] = rows[255 - get_local_id(0)][0];\n"
    "}\n";

static cl_command_queue queue;
static cl_program program;
static cl_mem buffer;
static cl_int data[items];

static void check(int ok, const char* what) {
  if (ok) return;
  fprintf(stderr, "host: %s failed\n", what);
  exit(99);
}

static void set_up(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_uint platforms = 0;
  check(clGetPlatformIDs(1, &platform, &platforms) == CL_SUCCESS && platforms == 1, "finding one platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS, "finding the GPU");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, "-D \"STEP=(1 + 2)\"", NULL, NULL) == CL_SUCCESS, "the build");
  buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof data, data, NULL);
}

static cl_kernel kernel_named(const char* name) {
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer) == CL_SUCCESS, name);
  return kernel;
}

static cl_int launch(cl_kernel kernel, size_t offset, size_t global, const size_t* local) {
  cl_event event;
  cl_int status = CL_QUEUED;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &global, local, 0, NULL, &event) == CL_SUCCESS,
        "a launch");
  clFinish(queue);
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  clReleaseEvent(event);
  return status;
}

static void scale(int count, int growing) {
  cl_kernel kernel = kernel_named("scale");
  const cl_int before = data[0];
  for (int i = 0; i < count; ++i) launch(kernel, 0, growing ? i % items + 1 : items, NULL);
  check(data[0] == before + 3 * count, "scale");
}

static void mixed(void) {
  const struct {
    cl_int a;
    cl_float b;
  } pair = {1000, 20};
  const cl_float factor = 2;
  const size_t local = 64;
  cl_kernel kernel = kernel_named("mixed");
  clSetKernelArg(kernel, 1, local * sizeof(cl_int), NULL);
  clSetKernelArg(kernel, 2, sizeof factor, &factor);
  clSetKernelArg(kernel, 3, sizeof pair, &pair);
  clSetKernelArg(kernel, 4, sizeof(cl_mem), NULL);
  launch(kernel, 10, items, &local);
  printf("mixed gave %d and %d\n", data[0], data[items - 1]);
}

static void stop(void) {
  const pid_t parent = getppid();
  if (fork() == 0) _exit(kill(parent, SIGTERM));
  sleep(20);
}

int main(int argc, char** argv) {
  set_up();
  for (int i = 1; i < argc; ++i) {
    const int number = i + 1 < argc ? (int)strtol(argv[i + 1], NULL, 10) : 0;
    if (strcmp(argv[i], "scale") == 0) scale(number, 0);
    if (strcmp(argv[i], "sizes") == 0) scale(number, 1);
    if (strcmp(argv[i], "mixed") == 0) mixed();
    if (strcmp(argv[i], "columns") == 0) launch(kernel_named("columns"), 0, items, NULL);
    if (strcmp(argv[i], "overrun") == 0)
      printf("status %d\n", launch(kernel_named("overrun"), 0, items, NULL));
    if (strcmp(argv[i], "fork") == 0) fork();
    if (strcmp(argv[i], "raise") == 0) raise(number);
    if (strcmp(argv[i], "stop") == 0) stop();
    if (strcmp(argv[i], "exit") == 0) _exit(number);
    fflush(stdout);
  }
  return 0;
}
