// The common names of the runtime API. Host code is never compiled: it only has to be understood, so that its launches
// instantiate kernel templates. The functions therefore take any arguments.
#pragma once

struct __kiln_device_properties {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  size_t memPitch, textureAlignment;
  int concurrentKernels, asyncEngineCount, unifiedAddressing, managedMemory, canMapHostMemory, integrated, computeMode;
  int major, minor, warpSize, multiProcessorCount, regsPerBlock, clockRate, memoryClockRate, memoryBusWidth, l2CacheSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
};
typedef __kiln_device_properties cudaDeviceProp, hipDeviceProp_t;

// Each needs a body, or an argument of an unnamed or local type would be an error.
#define __KILN_CALL(api, name) template <class... A> api##Error_t api##name(A &&...) { return api##Success; }
#define __KILN_RUNTIME(api) \
  typedef enum api##Error { \
    api##Success, api##ErrorInvalidValue, api##ErrorMemoryAllocation, api##ErrorNotReady, api##ErrorInvalidDevice, \
    api##ErrorNoDevice, api##ErrorUnknown \
  } api##Error_t; \
  enum api##MemcpyKind { \
    api##MemcpyHostToHost, api##MemcpyHostToDevice, api##MemcpyDeviceToHost, api##MemcpyDeviceToDevice, api##MemcpyDefault \
  }; \
  enum { \
    api##StreamDefault, api##StreamNonBlocking, api##EventDefault, api##EventDisableTiming, api##HostAllocDefault, \
    api##FuncAttributeMaxDynamicSharedMemorySize, api##CpuDeviceId, api##HostRegisterDefault, api##EventBlockingSync, \
    api##DevAttrMultiProcessorCount, api##DevAttrMaxThreadsPerBlock, api##DevAttrMaxSharedMemoryPerBlock, \
    api##DevAttrWarpSize, api##DevAttrComputeCapabilityMajor, api##DevAttrComputeCapabilityMinor \
  }; \
  typedef struct __kiln_stream *api##Stream_t; \
  typedef struct __kiln_event *api##Event_t; \
  const char *api##GetErrorString(api##Error_t); \
  const char *api##GetErrorName(api##Error_t); \
  extern "C" int api##ConfigureCall(dim3, dim3, size_t = 0, api##Stream_t = 0); \
  extern "C" int __##api##PushCallConfiguration(dim3, dim3, size_t = 0, api##Stream_t = 0); \
  __KILN_CALL(api, Malloc) __KILN_CALL(api, MallocManaged) __KILN_CALL(api, MallocHost) __KILN_CALL(api, MallocAsync) \
  __KILN_CALL(api, MallocPitch) __KILN_CALL(api, HostAlloc) __KILN_CALL(api, HostMalloc) __KILN_CALL(api, HostFree) \
  __KILN_CALL(api, Free) __KILN_CALL(api, FreeHost) __KILN_CALL(api, FreeAsync) __KILN_CALL(api, MemGetInfo) \
  __KILN_CALL(api, Memcpy) __KILN_CALL(api, MemcpyAsync) __KILN_CALL(api, Memcpy2D) __KILN_CALL(api, MemPrefetchAsync) \
  __KILN_CALL(api, MemcpyToSymbol) __KILN_CALL(api, MemcpyFromSymbol) __KILN_CALL(api, Memset) __KILN_CALL(api, MemsetAsync) \
  __KILN_CALL(api, GetLastError) __KILN_CALL(api, PeekAtLastError) __KILN_CALL(api, DeviceSynchronize) \
  __KILN_CALL(api, DeviceReset) __KILN_CALL(api, SetDevice) __KILN_CALL(api, GetDevice) __KILN_CALL(api, GetDeviceCount) \
  __KILN_CALL(api, GetDeviceProperties) __KILN_CALL(api, StreamCreate) __KILN_CALL(api, StreamCreateWithFlags) \
  __KILN_CALL(api, StreamDestroy) __KILN_CALL(api, StreamSynchronize) __KILN_CALL(api, StreamWaitEvent) \
  __KILN_CALL(api, EventCreate) __KILN_CALL(api, EventCreateWithFlags) __KILN_CALL(api, EventRecord) \
  __KILN_CALL(api, EventSynchronize) __KILN_CALL(api, EventElapsedTime) __KILN_CALL(api, EventDestroy) \
  __KILN_CALL(api, DeviceGetAttribute) __KILN_CALL(api, RuntimeGetVersion) __KILN_CALL(api, DriverGetVersion) \
  __KILN_CALL(api, HostRegister) __KILN_CALL(api, HostUnregister) __KILN_CALL(api, ThreadSynchronize) \
  __KILN_CALL(api, StreamQuery) __KILN_CALL(api, EventQuery) __KILN_CALL(api, LaunchKernel) \
  __KILN_CALL(api, FuncSetAttribute) __KILN_CALL(api, OccupancyMaxPotentialBlockSize) \
  __KILN_CALL(api, OccupancyMaxActiveBlocksPerMultiprocessor)
__KILN_RUNTIME(cuda)
__KILN_RUNTIME(hip)

#define HIP_SYMBOL(name) name
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) (kernel)<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__)
