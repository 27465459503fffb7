// The six kernels as one writes them in plain OpenCL C: a work-item for each element, restrict
// parameters, and no local memory or other tuning.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void triad(long n, double scale, __global const double *restrict b,
                    __global const double *restrict c, __global double *restrict a) {
    const long i = get_global_id(0);
    if (i < n) a[i] = b[i] + scale * c[i];
}

__kernel void stencil(long nx, long ny, double alpha, __global const double *restrict src,
                      __global double *restrict dst) {
    const long i = get_global_id(0);
    if (i >= nx * ny) return;
    const long row = i / nx, col = i - row * nx;
    double value = src[i];
    if (col > 0 && col < nx - 1 && row > 0 && row < ny - 1)
        value += alpha * (src[i - 1] + src[i + 1] + src[i - nx] + src[i + nx] - 4.0 * value);
    dst[i] = value;
}

static double normal_cdf(double x) { return 0.5 * erfc(-0.70710678118654752440 * x); }

__kernel void black_scholes(long n, double rate, double vol, __global const double *restrict spot,
                            __global const double *restrict strike,
                            __global const double *restrict years,
                            __global double *restrict price) {
    const long i = get_global_id(0);
    if (i >= n) return;
    const double s = spot[i], k = strike[i], t = years[i];
    const double spread = vol * sqrt(t);
    const double d1 = (log(s / k) + (rate + 0.5 * vol * vol) * t) / spread;
    price[i] = s * normal_cdf(d1) - k * exp(-rate * t) * normal_cdf(d1 - spread);
}

__kernel void mandelbrot(long n, long max_iter, __global const double *restrict c_re,
                         __global const double *restrict c_im, __global long *restrict count) {
    const long i = get_global_id(0);
    if (i >= n) return;
    const double x = c_re[i], y = c_im[i];
    double re = 0.0, im = 0.0;
    long iter = 0;
    for (; iter < max_iter && re * re + im * im <= 4.0; iter++) {
        const double next_re = re * re - im * im + x;
        im = 2.0 * re * im + y;
        re = next_re;
    }
    count[i] = iter;
}

__kernel void nbody(long n, double softening2, __global const double *restrict position,
                    __global const double *restrict mass, __global double *restrict acceleration) {
    const long i = get_global_id(0);
    if (i >= n) return;
    const double x = position[3 * i], y = position[3 * i + 1], z = position[3 * i + 2];
    double ax = 0.0, ay = 0.0, az = 0.0;
    for (long j = 0; j < n; j++) {
        const double dx = position[3 * j] - x;
        const double dy = position[3 * j + 1] - y;
        const double dz = position[3 * j + 2] - z;
        const double r2 = dx * dx + dy * dy + dz * dz + softening2;
        const double pull = mass[j] / (r2 * sqrt(r2));
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    acceleration[3 * i] = ax;
    acceleration[3 * i + 1] = ay;
    acceleration[3 * i + 2] = az;
}

// A record of the lattice is its type, its size in bytes, and then its fields.
enum { DRIFT, MULTIPOLE, CAVITY, APERTURE };

__kernel void track(long n, long n_turns, long n_elements, __global const char *restrict lattice,
                    __global double *restrict xs, __global double *restrict pxs,
                    __global double *restrict ys, __global double *restrict pys,
                    __global double *restrict zetas, __global double *restrict deltas,
                    __global long *restrict lost_at_turn) {
    const long i = get_global_id(0);
    if (i >= n) return;
    double x = xs[i], px = pxs[i], y = ys[i], py = pys[i], zeta = zetas[i], delta = deltas[i];
    long lost = lost_at_turn[i];
    for (long turn = 0; turn < n_turns && lost < 0; turn++) {
        __global const char *record = lattice;
        for (long e = 0; e < n_elements && lost < 0; e++) {
            __global const long *header = (__global const long *)record;
            __global const double *field = (__global const double *)record + 2;
            switch (header[0]) {
            case DRIFT: {
                const double momentum = 1.0 + delta;
                const double step = field[0] / sqrt(momentum * momentum - px * px - py * py);
                x += px * step;
                y += py * step;
                zeta += field[0] - momentum * step;
                break;
            }
            case MULTIPOLE: {
                const long order = header[2];
                __global const double *strength = field + 1;
                double re = strength[2 * order], im = strength[2 * order + 1];
                for (long k = order - 1; k >= 0; k--) {
                    const double next_re = re * x - im * y + strength[2 * k];
                    im = re * y + im * x + strength[2 * k + 1];
                    re = next_re;
                }
                px -= re;
                py += im;
                break;
            }
            case CAVITY:
                delta += field[0] * sin(field[2] - field[1] * zeta);
                break;
            case APERTURE:
                if (fabs(x) > field[0] || fabs(y) > field[1]) lost = turn;
                break;
            }
            record += header[1];
        }
    }
    xs[i] = x;
    pxs[i] = px;
    ys[i] = y;
    pys[i] = py;
    zetas[i] = zeta;
    deltas[i] = delta;
    lost_at_turn[i] = lost;
}
