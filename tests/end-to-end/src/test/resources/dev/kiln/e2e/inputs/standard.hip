// Host code and device code that both need the real standard library.
#include <hip/hip_runtime.h>
#include <algorithm>
#include <chrono>
#include <iostream>
#include <limits>
#include <type_traits>
#include <vector>
using namespace std;

template <class T> __global__ void clip(T *x, T most) {
  static_assert(is_floating_point_v<T>);
  T value = std::min(x[hipThreadIdx_x], most);
  float2 pair = make_float2(value, 1) * 2 + make_float2(0, numeric_limits<T>::epsilon());
  x[hipThreadIdx_x] = sqrt(max(pair.x, T(0))) + std::abs(-1) + pow(value, 0);
}

int main() {
  vector<float> host(64);
  float *x;
  hipMalloc(&x, host.size() * sizeof(float));
  hipLaunchKernelGGL(clip<float>, dim3(1), dim3(64), 0, 0, x, 8.f);
  cout << sqrt(host[0]) << max(1, 2) << chrono::steady_clock::now().time_since_epoch().count() << endl;
}
