// The common names of the runtime API, for cuda_api.h and hip_api.h. Host code is never compiled: it only has to be
// understood, so that its launches instantiate kernel templates. The functions therefore take any arguments.
// A file that uses other names gets stand-ins for them: see rare/unknown.h.
#pragma once

#ifdef __KILN_UNKNOWN_NAMES__
#include "rare/unknown.h"
#else
struct __kiln_any_member {};
#endif
struct __kiln_device_properties : __kiln_any_member {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  size_t memPitch, textureAlignment;
  int concurrentKernels, asyncEngineCount, unifiedAddressing, managedMemory, canMapHostMemory, integrated, computeMode;
  int major, minor, warpSize, multiProcessorCount, regsPerBlock, clockRate, memoryClockRate, memoryBusWidth, l2CacheSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
};

// Clang turns <<<>>> into one of these calls.
typedef struct CUstream_st *cudaStream_t, *hipStream_t;
extern "C" {
int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0), __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
int hipConfigureCall(dim3, dim3, size_t = 0, hipStream_t = 0), __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);
}
// Programs pass this flag as a stream, which only a literal zero allows.
#define cudaStreamDefault 0
#define hipStreamDefault 0

// Each needs a body, or an argument of an unnamed or local type would be an error.
#define __KILN_CALL(api, name) template <class... _Any> api##Error_t api##name(_Any &&...) { return api##Success; }
#define __KILN_RUNTIME(api) \
  typedef enum api##Error { \
    api##Success, api##ErrorInvalidValue, api##ErrorMemoryAllocation, api##ErrorNoDevice = 100, api##ErrorInvalidDevice, \
    api##ErrorNotReady = 600, api##ErrorUnknown = 999 \
  } api##Error_t; \
  enum api##MemcpyKind { \
    api##MemcpyHostToHost, api##MemcpyHostToDevice, api##MemcpyDeviceToHost, api##MemcpyDeviceToDevice, api##MemcpyDefault \
  }; \
  enum { \
    api##StreamNonBlocking = 1, api##EventDefault = 0, api##EventBlockingSync, api##EventDisableTiming, \
    api##HostAllocDefault = 0, api##HostRegisterDefault = 0, api##CpuDeviceId = -1, \
    api##FuncAttributeMaxDynamicSharedMemorySize = 8, api##ComputeModeProhibited = 2, api##DevAttrMaxThreadsPerBlock = 1, \
    api##DevAttrMaxSharedMemoryPerBlock = 8, api##DevAttrWarpSize = 10, api##DevAttrClockRate = 13, \
    api##DevAttrMultiProcessorCount = 16, api##DevAttrIntegrated = 18, api##DevAttrComputeMode = 20, \
    api##DevAttrComputeCapabilityMajor = 75, api##DevAttrComputeCapabilityMinor \
  }; \
  typedef struct CUevent_st *api##Event_t; \
  const char *api##GetErrorString(api##Error_t); \
  const char *api##GetErrorName(api##Error_t); \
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
