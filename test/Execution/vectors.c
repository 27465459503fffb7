// GNU vectors, and the intrinsics of SSE and AVX.
// RUN: %check-targets %s --large -- -mavx2 -mfma
#include "Inputs/results.h"
#include <immintrin.h>
#include <math.h>

typedef int Ints __attribute__((vector_size(16)));
typedef signed char Bytes __attribute__((vector_size(16)));
typedef unsigned Alias __attribute__((may_alias));
static const Ints steps = {1, -2, 3};

enum { N = 5, K = 48 };
static float in[N + 16] = {0.5f, -2.5f, 3e9f, -0.0f, 7, NAN, 1.5f, -9.75f, 4, 4, 100.25f, -1, 0, 6.5f, 2, 33, -8};
static double wide[N + 8] = {2.5, -1, NAN, 1e10, 0.125, -7.5, 2.5, 3, 16, -0.5};
static unsigned out[N][K][8];

#define PUT(vector) _mm_storeu_si128((__m128i *)*row++, (__m128i)(vector))
#define PUT256(vector) _mm256_storeu_si256((__m256i *)*row++, (__m256i)(vector))

GPUKERN void compute(void) {
  VECTORIZE_OVER(i, N);
    unsigned(*row)[8] = out[i];
    const __m256 a = _mm256_loadu_ps(in + i), b = _mm256_loadu_ps(in + i + 7);
    const __m256d c = _mm256_loadu_pd(wide + i), d = _mm256_loadu_pd(wide + 4);
    const __m128 x = _mm256_castps256_ps128(b), y = _mm256_extractf128_ps(b, 1);
    const __m128d z = _mm256_extractf128_pd(d, 1);
    const __m256i n = _mm256_cvttps_epi32(a);

    Ints k = steps * (int)i + 0x7ffffffe;
    k ^= k >> 3;
    k[i % 4] = ~k[3];
    PUT((k < steps) | -k % 7 << 1);
    PUT((Bytes)k * (Bytes)steps >> 1);
    PUT(__builtin_convertvector(k, __v4sf) / 4);
    PUT(__builtin_shufflevector(k, steps, 7, 0, 5, 2));
    (*row++)[0] = *(const Alias *)&in[i];

    PUT256(_mm256_shuffle_ps(a, b, 0x9c));
    PUT256(_mm256_shuffle_pd(c, d, 6));
    PUT256(_mm256_permute_ps(a, 0x1b));
    PUT256(_mm256_permute_pd(c, 9));
    PUT256(_mm256_permute4x64_pd(c, 0x8d));
    PUT256(_mm256_permute2f128_ps(a, b, 0x21));
    PUT256(_mm256_permute2f128_pd(c, d, 0x83));
    PUT256(_mm256_insertf128_ps(a, x, 1));
    PUT256(_mm256_blend_ps(a, b, 0xa6));
    PUT256(_mm256_blendv_pd(c, d, c));
    PUT256(_mm256_min_ps(a, b));
    PUT256(_mm256_max_pd(d, c));
    PUT256(_mm256_cmp_ps(a, b, _CMP_NGE_UQ));
    PUT256(_mm256_cmp_pd(c, d, _CMP_NEQ_OQ));
    PUT256(_mm256_cmp_pd(c, d, _CMP_GT_OQ));
    PUT256(_mm256_hadd_ps(b, b * b));
    PUT256(_mm256_addsub_pd(d, d * 3));
    PUT256(_mm256_fmadd_ps(b, b, _mm256_floor_ps(b)));
    PUT256(_mm256_andnot_ps(_mm256_set1_ps(-0.0f), a));
    PUT256(n);
    PUT256(_mm256_srai_epi32(n, 10 * i));
    PUT256(_mm256_slli_epi64(n, 20 * i));
    PUT256(_mm256_mul_epu32(n, n));
    PUT256(_mm256_abs_epi32(_mm256_min_epi32(n, _mm256_set1_epi32(2))));
    PUT(_mm256_cvtpd_epi32(c));
    PUT(_mm_cvtpd_epi32(z));
    PUT(_mm_cvtpd_ps(z));
    PUT(_mm_max_ss(x, y));
    PUT(_mm_cmpnle_ps(x, y));
    PUT(_mm_sqrt_pd(z));
    PUT(_mm_srli_epi16((__m128i)k, 3));
    PUT(_mm_insert_epi16(_mm_shuffle_epi32((__m128i)k, 0x4e), _mm256_movemask_ps(a), 5));
    PUT(_mm_load_sd((const double *)(in + i)));
    PUT(_mm_loadl_pi(x, (const __m64 *)(in + i)));

    __m256d e = d;
    __asm__("# A comment");
    __asm__("" : "+x"(e));
    __asm__("vfmadd231pd %[a], %[b], %[c]" : [c] "+x"(e) : [a] "x"(d), [b] "x"(d + 1));
    __asm__("vminpd %1, %2, %0" : "=x"(e) : "x"(e), "x"(c));
    PUT256(e);
  END_VECTORIZE;
}

int main(void) {
  compute();
  for (int i = 0; i < N; i++)
    for (int k = 0; k < K; k++) {
      printf("%d %d:", i, k);
      PRINT_VALUES("%x", unsigned, out[i][k], 8);
    }
}
