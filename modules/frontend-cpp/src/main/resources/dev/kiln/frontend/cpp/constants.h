// The common part of math_constants.h.
#pragma once

#define CUDART_INF_F __builtin_inff()
#define CUDART_INF __builtin_inf()
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_NAN __builtin_nan("")
#define CUDART_MAX_NORMAL_F FLT_MAX
#define CUDART_PI_F float(M_PI)
#define CUDART_PI M_PI
#define CUDART_PIO2_F float(M_PI_2)
#define CUDART_PIO2 M_PI_2
#define CUDART_L2E_F float(M_LOG2E)
#define CUDART_L2E M_LOG2E
#define CUDART_LN2_F float(M_LN2)
#define CUDART_LN2 M_LN2
#define CUDART_SQRT_TWO_F float(M_SQRT2)
#define CUDART_SQRT_TWO M_SQRT2
#define CUDART_SQRT_HALF_F float(M_SQRT1_2)
#define CUDART_SQRT_HALF M_SQRT1_2
