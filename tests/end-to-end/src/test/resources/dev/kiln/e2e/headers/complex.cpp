#ifdef HIP
#include <hip/hip_complex.h>
#define API(before, after) before##hip##after
#else
#include <cuComplex.h>
#define API(before, after) before##cu##after
#endif
#include "record.h"

#define FUNCTIONS(f, a, b) \
  RECORD(API(, Creal##f)(a)), RECORD(API(, Cimag##f)(a)), RECORD(API(, Conj##f)(a)), RECORD(API(, Cabs##f)(a)), \
  RECORD(API(, Cadd##f)(a, b)), RECORD(API(, Csub##f)(a, b)), RECORD(API(, Cmul##f)(a, b)), \
  RECORD(API(, Cdiv##f)(a, b)), RECORD(API(, Cfma##f)(a, b, a))

CODE void record(Log &log) {
  API(, Complex) a = API(make_, Complex)(unseen(3), -4), b = API(make_, FloatComplex)(0.1f, unseen(7));
  API(, DoubleComplex) c = API(make_, DoubleComplex)(unseen(1.1), 2), d = API(, ComplexFloatToDouble)(b);
  FUNCTIONS(f, a, b);
  FUNCTIONS(f, API(, ComplexDoubleToFloat)(c), a);
  FUNCTIONS(, c, d);
#ifdef HIP
  RECORD(hipCsqabsf(a)), RECORD(hipCsqabs(c)), RECORD(a + b), RECORD(-c), RECORD(a * 2.f), RECORD(a == b);
#else
  // The squares of these overflow or vanish.
  for (float scale = unseen(1e-30f); scale < 1e35f; scale *= 1e20f) {
    cuComplex far = make_cuComplex(3 * scale, scale);
    RECORD(cuCabsf(far)), RECORD(cuCdivf(a, far)), RECORD(cuCdivf(make_cuComplex(scale, 5 * scale), far));
  }
  RECORD(cuCabs(make_cuDoubleComplex(unseen(3e200), 4e200))), RECORD(cuCabsf(make_cuComplex(unseen(0), 0)));
#endif
}
