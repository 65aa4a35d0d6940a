// The common part of math_constants.h and hip_math_constants.h.
#pragma once

#define CUDART_INF __builtin_inf()
#define CUDART_INF_F float(__builtin_inf())
#define CUDART_NAN __builtin_nan("")
#define CUDART_NAN_F float(__builtin_nan(""))
#define CUDART_ZERO 0.0
#define CUDART_ZERO_F float(0.0)
#define CUDART_NEG_ZERO (-0.0)
#define CUDART_NEG_ZERO_F float(-0.0)
#define CUDART_ONE 1.0
#define CUDART_ONE_F float(1.0)
#define CUDART_THIRD (1.0 / 3)
#define CUDART_THIRD_F float(1.0 / 3)
#define CUDART_PI M_PI
#define CUDART_PI_F float(M_PI)
#define CUDART_PIO2 M_PI_2
#define CUDART_PIO2_F float(M_PI_2)
#define CUDART_PIO4 M_PI_4
#define CUDART_PIO4_F float(M_PI_4)
#define CUDART_2_OVER_PI M_2_PI
#define CUDART_2_OVER_PI_F float(M_2_PI)
#define CUDART_L2E M_LOG2E
#define CUDART_L2E_F float(M_LOG2E)
#define CUDART_LGE M_LOG10E
#define CUDART_LGE_F float(M_LOG10E)
#define CUDART_LN2 M_LN2
#define CUDART_LN2_F float(M_LN2)
#define CUDART_LNT M_LN10
#define CUDART_LNT_F float(M_LN10)
#define CUDART_SQRT_TWO M_SQRT2
#define CUDART_SQRT_TWO_F float(M_SQRT2)
#define CUDART_SQRT_HALF M_SQRT1_2
#define CUDART_SQRT_HALF_F float(M_SQRT1_2)
#define CUDART_MAX_NORMAL_F FLT_MAX
#define CUDART_MIN_DENORM_F FLT_TRUE_MIN

#define HIP_INF __builtin_inf()
#define HIP_INF_F float(__builtin_inf())
#define HIP_NAN __builtin_nan("")
#define HIP_NAN_F float(__builtin_nan(""))
#define HIP_ZERO 0.0
#define HIP_ZERO_F float(0.0)
#define HIP_NEG_ZERO (-0.0)
#define HIP_NEG_ZERO_F float(-0.0)
#define HIP_ONE 1.0
#define HIP_ONE_F float(1.0)
#define HIP_THIRD (1.0 / 3)
#define HIP_THIRD_F float(1.0 / 3)
#define HIP_PI M_PI
#define HIP_PI_F float(M_PI)
#define HIP_PIO2 M_PI_2
#define HIP_PIO2_F float(M_PI_2)
#define HIP_PIO4 M_PI_4
#define HIP_PIO4_F float(M_PI_4)
#define HIP_2_OVER_PI M_2_PI
#define HIP_2_OVER_PI_F float(M_2_PI)
#define HIP_L2E M_LOG2E
#define HIP_L2E_F float(M_LOG2E)
#define HIP_LGE M_LOG10E
#define HIP_LGE_F float(M_LOG10E)
#define HIP_LN2 M_LN2
#define HIP_LN2_F float(M_LN2)
#define HIP_LNT M_LN10
#define HIP_LNT_F float(M_LN10)
#define HIP_SQRT_TWO M_SQRT2
#define HIP_SQRT_TWO_F float(M_SQRT2)
#define HIP_SQRT_HALF M_SQRT1_2
#define HIP_SQRT_HALF_F float(M_SQRT1_2)
#define HIP_MAX_NORMAL_F FLT_MAX
#define HIP_MIN_DENORM_F FLT_TRUE_MIN
