// The six kernels as one writes them in plain CUDA: a thread for each element, restrict
// parameters, and no shared memory or other tuning.
typedef long long int64;

static __device__ int64 thread_index() { return (int64)blockIdx.x * blockDim.x + threadIdx.x; }

extern "C" __global__ void triad(int64 n, double scale, const double *__restrict__ b,
                                 const double *__restrict__ c, double *__restrict__ a) {
    const int64 i = thread_index();
    if (i < n) a[i] = b[i] + scale * c[i];
}

extern "C" __global__ void stencil(int64 nx, int64 ny, double alpha,
                                   const double *__restrict__ src, double *__restrict__ dst) {
    const int64 i = thread_index();
    if (i >= nx * ny) return;
    const int64 row = i / nx, col = i - row * nx;
    double value = src[i];
    if (col > 0 && col < nx - 1 && row > 0 && row < ny - 1)
        value += alpha * (src[i - 1] + src[i + 1] + src[i - nx] + src[i + nx] - 4.0 * value);
    dst[i] = value;
}

static __device__ double normal_cdf(double x) { return 0.5 * erfc(-0.70710678118654752440 * x); }

extern "C" __global__ void black_scholes(int64 n, double rate, double vol,
                                         const double *__restrict__ spot,
                                         const double *__restrict__ strike,
                                         const double *__restrict__ years,
                                         double *__restrict__ price) {
    const int64 i = thread_index();
    if (i >= n) return;
    const double s = spot[i], k = strike[i], t = years[i];
    const double spread = vol * sqrt(t);
    const double d1 = (log(s / k) + (rate + 0.5 * vol * vol) * t) / spread;
    price[i] = s * normal_cdf(d1) - k * exp(-rate * t) * normal_cdf(d1 - spread);
}

extern "C" __global__ void mandelbrot(int64 n, int64 max_iter, const double *__restrict__ c_re,
                                      const double *__restrict__ c_im, int64 *__restrict__ count) {
    const int64 i = thread_index();
    if (i >= n) return;
    const double x = c_re[i], y = c_im[i];
    double re = 0.0, im = 0.0;
    int64 iter = 0;
    for (; iter < max_iter && re * re + im * im <= 4.0; iter++) {
        const double next_re = re * re - im * im + x;
        im = 2.0 * re * im + y;
        re = next_re;
    }
    count[i] = iter;
}

extern "C" __global__ void nbody(int64 n, double softening2, const double *__restrict__ position,
                                 const double *__restrict__ mass,
                                 double *__restrict__ acceleration) {
    const int64 i = thread_index();
    if (i >= n) return;
    const double x = position[3 * i], y = position[3 * i + 1], z = position[3 * i + 2];
    double ax = 0.0, ay = 0.0, az = 0.0;
    for (int64 j = 0; j < n; j++) {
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

extern "C" __global__ void track(int64 n, int64 n_turns, int64 n_elements,
                                 const char *__restrict__ lattice, double *__restrict__ xs,
                                 double *__restrict__ pxs, double *__restrict__ ys,
                                 double *__restrict__ pys, double *__restrict__ zetas,
                                 double *__restrict__ deltas, int64 *__restrict__ lost_at_turn) {
    const int64 i = thread_index();
    if (i >= n) return;
    double x = xs[i], px = pxs[i], y = ys[i], py = pys[i], zeta = zetas[i], delta = deltas[i];
    int64 lost = lost_at_turn[i];
    for (int64 turn = 0; turn < n_turns && lost < 0; turn++) {
        const char *record = lattice;
        for (int64 e = 0; e < n_elements && lost < 0; e++) {
            const int64 *header = (const int64 *)record;
            const double *field = (const double *)record + 2;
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
                const int64 order = header[2];
                const double *strength = field + 1;
                double re = strength[2 * order], im = strength[2 * order + 1];
                for (int64 k = order - 1; k >= 0; k--) {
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
