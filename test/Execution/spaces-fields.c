// RUN: %check-targets %s

// Structs are duplicated by the spaces of their pointer fields, however deep those are.
#include "Inputs/results.h"

enum { N = 21 };
static long data[N][3], out[N][6];

typedef struct { long *first; int count; } Span;
typedef struct { Span from, to; long scale; } Transfer;
typedef struct { const Transfer *transfer; long *rows[2]; } Job;
typedef struct { void *context; int is_span; } Erased;

static Span span_of(long *first, int count) { return (Span){first, count}; }
static Span tail(Span span) { return span_of(span.first + 1, span.count - 1); }

static long sum(const Span *span) {
  long total = 0;
  for (int k = 0; k < span->count; k++)
    total += span->first[k];
  return total;
}

static void perform(const Transfer *transfer) {
  for (int k = 0; k < transfer->to.count; k++)
    transfer->to.first[k] += transfer->scale * transfer->from.first[k];
}

static long finish(Job job, int row) {
  perform(job.transfer);
  return job.rows[row][1];
}

static long sum_context(void *context) { return sum(context); }
static long evaluate(const Erased *erased) {
  return erased->is_span ? sum_context(erased->context) : *(long *)erased->context;
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 3; k++)
      data[i][k] = i + 10 * k;

  VECTORIZE_OVER(i, N);
    long own[3] = {1, i, -i}, spare[3] = {0};
    Span local = span_of(own, 3), outer = span_of(data[i], 3);
    const Transfer inward = {outer, local, 2}, outward = {local, tail(outer), 3};
    Transfer within;
    within.from = tail(local);
    within.to.first = spare;
    within.to.count = 2;
    within.scale = -1;
    perform(&inward);
    perform(&within);

    long *r = out[i];
    *r++ = sum(&local);
    *r++ = sum(&outer) + sum(&within.to);
    *r++ = finish((Job){&outward, {own, spare}}, i % 2);
    *r++ = finish((Job){&inward, {data[i], out[i]}}, i % 2);
    *r++ = sum_context(&local) + sum_context(&outer);
    *r++ = evaluate(&(Erased){&outer, 1}) + evaluate(&(Erased){data[i], 0});
  END_VECTORIZE;
  PRINT_TABLE(out);
  PRINT_TABLE(data);
}
