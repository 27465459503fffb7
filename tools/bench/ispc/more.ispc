// The kernels of ../more, tuned for ISPC: explicit uniforms, 32-bit indices, rows with an
// unclamped interior, its own single-precision math, and its conversions of arrays of structs.
#include "prelude.isph"

typedef const uniform float *uniform Floats;
typedef const uniform int *uniform Ints;

export void blur(uniform int width, uniform int height, Floats weights, Floats src, uniform float dst[]) {
    for (uniform int y = 0; y < height; y++) {
        foreach (x = 1 ... width - 1) {
            float sum = 0;
            for (uniform int dy = -1; dy <= 1; dy++)
                for (uniform int dx = -1; dx <= 1; dx++)
                    sum += weights[3 * dy + dx + 4] * src[clamp(y + dy, 0, height - 1) * width + x + dx];
            dst[y * width + x] = sum;
        }
        for (uniform int x = 0; x < width; x += max(width - 1, 1)) {
            uniform float sum = 0;
            for (uniform int dy = -1; dy <= 1; dy++)
                for (uniform int dx = -1; dx <= 1; dx++)
                    sum += weights[3 * dy + dx + 4] *
                           src[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
            dst[y * width + x] = sum;
        }
    }
}

export void waves(uniform int64 n, uniform int n_sources, Floats sources, Floats xs, Floats ys,
                  uniform float height[]) {
    foreach (i = 0 ... (uniform int)n) {
        float x = xs[i], y = ys[i], sum = 0;
        for (uniform int s = 0; s < n_sources; s++) {
            float dx = x - sources[2 * s], dy = y - sources[2 * s + 1];
            float r = sqrt(dx * dx + dy * dy);
            sum += exp(-0.5f * r) * sin(20.0f * r);
        }
        height[i] = sum;
    }
}

export void hash(uniform int64 n, uniform int rounds, uniform unsigned int n_buckets,
                 const uniform unsigned int key[], uniform unsigned int bucket[]) {
    foreach (i = 0 ... (uniform int)n) {
        unsigned int h = key[i];
        for (uniform unsigned int round = 0; round < rounds; round++) {
            h += 0x9e3779b9u * round;
            h = (h ^ h >> 16) * 0x85ebca6bu;
            h = (h ^ h >> 13) * 0xc2b2ae35u;
            h ^= h >> 16;
        }
        bucket[i] = h % n_buckets;
    }
}

export void lookup(uniform int64 n, uniform int64 size, In grid, In table, In xs, Out y) {
    foreach (i = 0 ... (uniform int)n) {
        double x = xs[i];
        int low = 0, high = (uniform int)size - 1;
        while (high - low > 1) {
            int middle = (low + high) >> 1;
            bool above = grid[middle] <= x;
            low = select(above, middle, low);
            high = select(above, high, middle);
        }
        double left = grid[low];
        double position = (x - left) / (grid[low + 1] - left) * (uniform double)(size - 2);
        int cell = (int)position;
        double first = table[cell];
        y[i] = first + (position - (double)cell) * (table[cell + 1] - first);
    }
}

export void kepler(uniform int64 n, In means, In eccentricity, Out result) {
    foreach (i = 0 ... (uniform int)n) {
        double mean = means[i], e = eccentricity[i], found = -1;
        double anomaly = select(e < 0.8d, mean, (varying double)3.14159265358979323846d);
        for (uniform int step = 0; step < 50; step++) {
            double change = (anomaly - e * vector_sin(anomaly) - mean) / (1.0d - e * vector_cos(anomaly));
            unmasked { anomaly -= change; }
            if (abs(change) < 1d-12) {
                found = anomaly;
                break;
            }
        }
        result[i] = found;
    }
}

export void moments(uniform int64 n, uniform double threshold, In xs, Out result) {
    double sum = 0, squares = 0, largest = xs[0];
    int above = 0;
    foreach (i = 0 ... (uniform int)n) {
        double x = xs[i];
        sum += x;
        squares += x * x;
        largest = max(largest, x);
        above += select(x > threshold, 1, 0);
    }
    result[0] = reduce_add(sum);
    result[1] = reduce_add(squares);
    result[2] = reduce_max(largest);
    result[3] = reduce_add(above);
}

// Scalar code beats lanes both over the rows and within one.
export void sparse(uniform int64 n_rows, Ints row_start, Ints column, In value, In x, Out y) {
    for (uniform int row = 0; row < (uniform int)n_rows; row++) {
        uniform double sum = 0;
        for (uniform int k = row_start[row]; k < row_start[row + 1]; k++) sum += value[k] * x[column[k]];
        y[row] = sum;
    }
}

static inline void fall(uniform float dt, uniform float drag, float &x, float &y, float &z,
                        float &vx, float &vy, float &vz) {
    float kept = 1.0f / (1.0f + drag * sqrt(vx * vx + vy * vy + vz * vz) * dt);
    vx *= kept;
    vy *= kept;
    vz = vz * kept - 9.81f * dt;
    x += vx * dt;
    y += vy * dt;
    z += vz * dt;
    vz = select(z < 0, -0.9f * vz, vz);
    z = abs(z);
}

// A ball is two triples, so two conversions give alternating positions and velocities.
export void bounce(uniform int64 n, uniform float dt, uniform float drag, uniform float balls[]) {
    uniform int whole = (uniform int)n / programCount * programCount;
    int even = 2 * programIndex, low = programIndex / 2 + programIndex % 2 * programCount;
    for (uniform int i = 0; i < whole; i += programCount) {
        uniform float *uniform first = balls + 6 * i;
        uniform float *uniform second = first + 3 * programCount;
        float a0, a1, a2, b0, b1, b2;
        aos_to_soa3(first, &a0, &a1, &a2);
        aos_to_soa3(second, &b0, &b1, &b2);
        float x = shuffle(a0, b0, even), vx = shuffle(a0, b0, even + 1);
        float y = shuffle(a1, b1, even), vy = shuffle(a1, b1, even + 1);
        float z = shuffle(a2, b2, even), vz = shuffle(a2, b2, even + 1);
        fall(dt, drag, x, y, z, vx, vy, vz);
        int high = low + programCount / 2;
        soa_to_aos3(shuffle(x, vx, low), shuffle(y, vy, low), shuffle(z, vz, low), first);
        soa_to_aos3(shuffle(x, vx, high), shuffle(y, vy, high), shuffle(z, vz, high), second);
    }
    foreach (i = whole ... (uniform int)n) {
        uniform float *b = balls + 6 * i;
        float x = b[0], y = b[1], z = b[2], vx = b[3], vy = b[4], vz = b[5];
        fall(dt, drag, x, y, z, vx, vy, vz);
        b[0] = x; b[1] = y; b[2] = z; b[3] = vx; b[4] = vy; b[5] = vz;
    }
}
