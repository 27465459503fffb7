// Stresses early return: Newton's method on Kepler's equation, until each orbit has converged.
#include "xobjects/headers/common.h"

GPUFUN double eccentric_anomaly(const double mean, const double e) {
    double anomaly = e < 0.8 ? mean : 3.14159265358979323846;
    for (int step = 0; step < 50; step++) {
        const double change = (anomaly - e * sin(anomaly) - mean) / (1.0 - e * cos(anomaly));
        anomaly -= change;
        if (fabs(change) < 1e-12) return anomaly;
    }
    return -1.0;
}

GPUKERN void kepler(const int64_t n, GPUGLMEM const double *RESTRICT mean,
                    GPUGLMEM const double *RESTRICT eccentricity,
                    GPUGLMEM double *RESTRICT anomaly) {
    VECTORIZE_OVER(i, n);
        anomaly[i] = eccentric_anomaly(mean[i], eccentricity[i]);
    END_VECTORIZE;
}
