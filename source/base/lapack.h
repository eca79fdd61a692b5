#pragma once

// Matrices go column by column. The last arguments are the lengths of the character arguments.

#include <cstddef>

extern "C" {
void dsygv_(const int *type, const char *job, const char *triangle, const int *n, double *a,
            const int *a_height, double *b, const int *b_height, double *eigenvalues, double *work,
            const int *n_work, int *info, std::size_t, std::size_t);
void dposv_(const char *triangle, const int *n, const int *n_rhs, double *a, const int *a_height,
            double *b, const int *b_height, int *info, std::size_t);
void dpbtrf_(const char *triangle, const int *n, const int *bandwidth, double *band,
             const int *height, int *info, std::size_t);
void dgetrf_(const int *m, const int *n, double *a, const int *a_height, int *pivots, int *info);
void dgetrs_(const char *transpose, const int *n, const int *n_rhs, const double *a,
             const int *a_height, const int *pivots, double *b, const int *b_height, int *info,
             std::size_t);
}
