/* Tracks the particles of a line in blocks. A thread copies a block into a
 * particles object of its own, takes it through every turn, and copies it back.
 * So the data stays in that core's cache, and no two threads write to one cache
 * line, as they do at each element when they share the arrays.
 *
 * A line's kernel has PARAMETERS, and their names are ARGUMENTS.
 * PARTICLES and TURNS are two of those names. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int omp_get_max_threads(void);
void omp_set_num_threads(int count);
typedef void kernel(PARAMETERS);

enum { Line = 64, Lanes = 16 };

/* A field's offset in the whole beam and in a block. */
typedef struct {
  int64_t whole, block, size;
} field;

/* The first scalars. */
enum { Capacity, Active, Lost };

typedef struct {
  const char *empty_block;
  int64_t block_bytes, most_particles;
  const field *scalars, *arrays;
  int64_t scalar_count, array_count;
} layout;

static int64_t ceiling(int64_t a, int64_t b) { return (a + b - 1) / b; }

static void copy_in(const layout *l, char *block, const char *whole,
                    int64_t first, int64_t count) {
  for (const field *f = l->scalars; f < l->scalars + l->scalar_count; f++)
    memcpy(block + f->block, whole + f->whole, f->size);
  memcpy(block + l->scalars[Capacity].block, &count, sizeof count);
  memcpy(block + l->scalars[Active].block, &count, sizeof count);
  memset(block + l->scalars[Lost].block, 0, sizeof count);
  for (const field *f = l->arrays; f < l->arrays + l->array_count; f++)
    memcpy(block + f->block, whole + f->whole + first * f->size,
           count * f->size);
}

static void copy_out(const layout *l, const char *block, char *whole,
                     int64_t first, int64_t count) {
  for (const field *f = l->arrays; f < l->arrays + l->array_count; f++)
    memcpy(whole + f->whole + first * f->size, block + f->block,
           count * f->size);
}

/* With no turns, the kernel only moves lost particles to the end and counts. */
static void reorganise(kernel *track, PARAMETERS) {
  TURNS = 0;
  const int before = omp_get_max_threads();
  omp_set_num_threads(1);
  track(ARGUMENTS);
  omp_set_num_threads(before);
}

/* Returns zero if memory ran out, before anything was tracked. */
int offloadcc_track_in_blocks(kernel *track, const layout *l, int threads,
                              PARAMETERS) {
  const int64_t stride = (ceiling(l->block_bytes, Line) + 2) * Line;
  char *memory = aligned_alloc(Line, threads * stride);
  if (!memory)
    return 0;
  char *whole = PARTICLES;
  reorganise(track, ARGUMENTS);
  int64_t active, next = 0;
  memcpy(&active, whole + l->scalars[Active].whole, sizeof active);
  const int64_t blocks =
      threads * ceiling(active + 1, threads * l->most_particles);
  const int64_t step = ceiling(ceiling(active + 1, blocks), Lanes) * Lanes;

#pragma omp parallel for num_threads(threads) firstprivate(PARTICLES)
  for (int thread = 0; thread < threads; thread++) {
    char *block = memory + thread * stride + Line - l->arrays[0].block % Line;
    memcpy(block, l->empty_block, l->block_bytes);
    PARTICLES = block;
    omp_set_num_threads(1);
    int64_t first;
    while ((first = __atomic_fetch_add(&next, step, __ATOMIC_RELAXED)) <
           active) {
      const int64_t count = active - first < step ? active - first : step;
      copy_in(l, block, whole, first, count);
      track(ARGUMENTS);
      copy_out(l, block, whole, first, count);
    }
  }

  free(memory);
  reorganise(track, ARGUMENTS);
  return 1;
}
