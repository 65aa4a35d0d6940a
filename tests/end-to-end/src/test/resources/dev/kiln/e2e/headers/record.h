// Each file here defines record(), and is built twice: by Kiln as a kernel, and on a vendor's headers as a program.
// Both list the line and the value of every RECORD.
#include <math.h>
#include <stdio.h>
#include <string.h>

#ifdef __KILN__
#define CODE __device__
#else
#define CODE
#endif

struct Log {
  long long *next;
  CODE void add(int line, long long bits) { *next++ = line, *next++ = bits; }
  CODE void put(int line, double x) {
    long long bits = -1;
    if (x == x) memcpy(&bits, &x, 8);
    add(line, bits);
  }
  CODE void put(int line, long long x) { add(line, x); }
  CODE void put(int line, unsigned long long x) { add(line, x); }
  template <class T> CODE auto put(int line, T v, int = 0) -> decltype(void(v.y)) {
    put(line, v.x), put(line, v.y);
    if constexpr (sizeof v > 2 * sizeof v.x) put(line, v.z);
    if constexpr (sizeof v > 3 * sizeof v.x) put(line, v.w);
  }
  template <class T, class... None> CODE auto put(int line, T x, None...) -> decltype(void(float(x))) { put(line, double(float(x))); }
  CODE void put(int line, int x) { add(line, x); }
  CODE void put(int line, unsigned x) { add(line, x); }
};
#define RECORD(...) log.put(__LINE__, (__VA_ARGS__))

// Hides a value from the optimiser, so that the target's instructions compute with it.
template <class T> CODE T unseen(T x) { return *(volatile T *)&x; }

CODE void record(Log &log);

#ifdef __KILN__
extern "C" __global__ void run(long long *out) {
  Log log{out};
  record(log);
}
#else
int main() {
  static long long out[1 << 20];
  Log log{out};
  record(log);
  for (long long *p = out; p < log.next; p++) printf("%lld\n", *p);
}
#endif
