// CUDA's part of the prelude. A file in another language gets it by including cuda_runtime.h.
#pragma once
#pragma clang system_header

// Programs test these to learn that the runtime API is declared.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_CB
#define CUDA_CB

struct cudaDeviceProp : __kiln_device_properties {};
__KILN_RUNTIME(cuda)
