// Stresses arrays of structs: balls fall with drag, and bounce off the floor.
#include "xobjects/headers/common.h"

typedef struct {
    float x, y, z, vx, vy, vz;
} Ball;

GPUKERN void bounce(const int64_t n, const float dt, const float drag,
                    GPUGLMEM Ball *RESTRICT balls) {
    VECTORIZE_OVER(i, n);
        GPUGLMEM Ball *b = &balls[i];
        const float speed = sqrtf(b->vx * b->vx + b->vy * b->vy + b->vz * b->vz);
        const float kept = 1.0f / (1.0f + drag * speed * dt);
        b->vx *= kept;
        b->vy *= kept;
        b->vz = b->vz * kept - 9.81f * dt;
        b->x += b->vx * dt;
        b->y += b->vy * dt;
        b->z += b->vz * dt;
        if (b->z < 0.0f) {
            b->z = -b->z;
            b->vz = -0.9f * b->vz;
        }
    END_VECTORIZE;
}
