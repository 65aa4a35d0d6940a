// The bundled clang has no omp.h, and cannot read GCC's. Host code is only checked, so the usual declarations will do.
#pragma once

extern "C" {
int omp_get_thread_num(), omp_get_num_threads(), omp_get_max_threads(), omp_get_num_procs();
void omp_set_num_threads(int);
double omp_get_wtime();
}
