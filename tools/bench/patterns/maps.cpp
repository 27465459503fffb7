#include "patterns.h"

#include <cmath>
#include <liboffload>

void keep(void *start, size_t bytes) { offloadcc_begin_residence(start, bytes, OFFLOADCC_LENT); }
void release(void *start) { offloadcc_end_residence(start); }

void sum(int repeats, int n, const double *x, double *total) {
    __blockingoffload {
        for (int k = 0; k < repeats; k++) {
            double s = 0;
            VECTORIZE_OVER(i, n);
                s += x[i];
            END_VECTORIZE;
            *total = s;
        }
    };
}

void scan(int repeats, int n, const int *x, int *before) {
    __blockingoffload {
        for (int k = 0; k < repeats; k++) {
            int total = 0;
            VECTORIZE_OVER(i, n);
                before[i] = total;
                total += x[i];
            END_VECTORIZE;
        }
    };
}

void histogram(int repeats, int n, const int *x, int *counts) {
    __blockingoffload {
        for (int k = 0; k < repeats; k++) {
            VECTORIZE_OVER(bin, 256);
                counts[bin] = 0;
            END_VECTORIZE;
            VECTORIZE_OVER(i, n);
                counts[x[i]]++;
            END_VECTORIZE;
        }
    };
}

void sparse(int repeats, int rows, const int *starts, const int *columns, const double *values,
            const double *x, double *y) {
    __blockingoffload {
        for (int k = 0; k < repeats; k++) {
            VECTORIZE_OVER(row, rows);
                const int first = starts[row];
                double s = 0;
                VECTORIZE_OVER(j, starts[row + 1] - first);
                    s += values[first + j] * x[columns[first + j]];
                END_VECTORIZE;
                y[row] = s;
            END_VECTORIZE;
        }
    };
}

void softmax(int repeats, int rows, int width, const float *x, float *y) {
    __blockingoffload {
        for (int k = 0; k < repeats; k++) {
            VECTORIZE_OVER(row, rows);
                const float *in = x + row * width;
                float most = -INFINITY, total = 0;
                VECTORIZE_OVER(j, width);
                    most = fmaxf(most, in[j]);
                END_VECTORIZE;
                VECTORIZE_OVER(j, width);
                    total += expf(in[j] - most);
                END_VECTORIZE;
                const float scale = 1 / total;
                VECTORIZE_OVER(j, width);
                    y[row * width + j] = expf(in[j] - most) * scale;
                END_VECTORIZE;
            END_VECTORIZE;
        }
    };
}

void stencil(int repeats, int n, const float *from, float *to) {
    __blockingoffload {
        for (int k = 0; k < repeats; k++) {
            VECTORIZE_OVER(z, n - 2);
                VECTORIZE_OVER(y, n - 2);
                    VECTORIZE_OVER(x, n - 2);
                        const long at = ((z + 1) * n + y + 1) * n + x + 1;
                        to[at] = from[at - 1] + from[at + 1] + from[at - n] + from[at + n] +
                                 from[at - n * n] + from[at + n * n] - 5 * from[at];
                    END_VECTORIZE;
                END_VECTORIZE;
            END_VECTORIZE;
        }
    };
}

void solve(int steps, int n, const double *b, double *x, double *r, double *p, double *q) {
    __blockingoffload {
        double rr = 0;
        VECTORIZE_OVER(i, n * n);
            x[i] = 0, r[i] = p[i] = b[i];
            rr += b[i] * b[i];
        END_VECTORIZE;
        for (int step = 0; step < steps; step++) {
            VECTORIZE_OVER(row, n);
                VECTORIZE_OVER(column, n);
                    const long i = row * n + column;
                    q[i] = 4.01 * p[i] - (column > 0 ? p[i - 1] : 0) - (column < n - 1 ? p[i + 1] : 0) -
                           (row > 0 ? p[i - n] : 0) - (row < n - 1 ? p[i + n] : 0);
                END_VECTORIZE;
            END_VECTORIZE;
            double pq = 0, next = 0;
            VECTORIZE_OVER(i, n * n);
                pq += p[i] * q[i];
            END_VECTORIZE;
            const double alpha = rr / pq;
            VECTORIZE_OVER(i, n * n);
                x[i] += alpha * p[i];
                r[i] -= alpha * q[i];
            END_VECTORIZE;
            VECTORIZE_OVER(i, n * n);
                next += r[i] * r[i];
            END_VECTORIZE;
            const double beta = next / rr;
            rr = next;
            VECTORIZE_OVER(i, n * n);
                p[i] = r[i] + beta * p[i];
            END_VECTORIZE;
        }
    };
}
