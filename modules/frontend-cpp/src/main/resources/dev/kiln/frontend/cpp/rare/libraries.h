// Stands in for the header of a missing BLAS, FFT, sparse or solver library: the types in it that kernels use.
#pragma once
#include <__kiln/bfloat.h>
#include <__kiln/complex.h>
#include <__kiln/half.h>

typedef float cufftReal, hipfftReal;
typedef double cufftDoubleReal, hipfftDoubleReal;
typedef float2 cufftComplex, hipfftComplex;
typedef double2 cufftDoubleComplex, hipfftDoubleComplex;
