// hip_runtime.h, which a macro of the user's configures.
#pragma once
#pragma clang system_header
#include <__kiln/hip_api.h>

// The launch as a function, since the macro cuts kernel<1, 2> at the comma.
#ifdef HIP_TEMPLATE_KERNEL_LAUNCH
#undef hipLaunchKernelGGL
// The default picks the instance of a kernel template from the arguments.
template <class... _Arguments, class _Kernel = void (*)(_Arguments...)>
void hipLaunchKernelGGL(_Kernel, dim3, dim3, size_t, hipStream_t, _Arguments...) {}
#endif
