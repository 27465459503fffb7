// The usual shapes of parallel code on a GPU. Each function repeats its work, on arrays that
// `keep` has put on the device.
#ifndef BENCH_PATTERNS_H
#define BENCH_PATTERNS_H

#include <cstddef>

void keep(void *start, size_t bytes);
// Brings the array back.
void release(void *start);

void sum(int repeats, int n, const double *x, double *total);
// Exclusive.
void scan(int repeats, int n, const int *x, int *before);
// Of values below 256.
void histogram(int repeats, int n, const int *x, int *counts);
void sparse(int repeats, int rows, const int *starts, const int *columns, const double *values,
            const double *x, double *y);
void softmax(int repeats, int rows, int width, const float *x, float *y);
// On a cube, whose faces it leaves alone.
void stencil(int repeats, int n, const float *from, float *to);
// Steps of conjugate gradients on an n by n grid, from x = 0 and r = p = b.
void solve(int steps, int n, const double *b, double *x, double *r, double *p, double *q);

#endif
