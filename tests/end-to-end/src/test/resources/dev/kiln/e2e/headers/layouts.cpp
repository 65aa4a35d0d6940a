#ifdef HIP
#include <hip/hip_vector_types.h>
#else
#include <vector_functions.h>
#endif
#include "record.h"

// AMD's alignment of 32 holds only on AMD's targets, where this does not run.
#define LAYOUT(V) RECORD(int(sizeof(V))), RECORD(alignof(V) < 16 ? int(alignof(V)) : 16), RECORD(decltype(V::x)(-1) < 0)
#define FAMILY(name) \
  LAYOUT(name##1), LAYOUT(name##2), LAYOUT(name##3), LAYOUT(name##4), RECORD(make_##name##3(1, 2, 3).z * 1.0)

CODE void record(Log &log) {
  FAMILY(uchar);
  FAMILY(char);
  FAMILY(ushort);
  FAMILY(short);
  FAMILY(uint);
  FAMILY(int);
  FAMILY(ulong);
  FAMILY(long);
  FAMILY(ulonglong);
  FAMILY(longlong);
  FAMILY(float);
  FAMILY(double);
}
