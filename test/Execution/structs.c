// RUN: %check-targets %s --gcc

// Structs are values: they are copied, passed, returned and chosen whole.
#include "Inputs/results.h"

enum { N = 29 };

typedef struct { float x, y; } Point;
typedef struct {
  char tag;
  Point corners[2];
  struct { short low, high; };
  double weight;
} Box;
typedef struct { int count; long items[]; } List;

static Point add(Point a, Point b) {
  a.x += b.x;
  a.y += b.y;
  return a;
}

static Box moved(Box box, Point by) {
  for (int k = 0; k < 2; k++)
    box.corners[k] = add(box.corners[k], by);
  box.tag++;
  return box;
}

static Point swapped(const Point *p) {
  Point result = {p->y, p->x};
  return result;
}

static double out[N][8];

GPUKERN void transform(Box *boxes, Point offset, Box fallback, const List *list) {
  VECTORIZE_OVER(i, N);
    const Box before = boxes[i];
    Box chosen = i % 3 ? moved(before, offset) : fallback, first, second;
    first = second = chosen;
    second.high = list->items[i % list->count];
    // The result must not be built in place over the argument.
    second.corners[0] = swapped(&second.corners[0]);
    boxes[i] = second;

    double *r = out[i];
    *r++ = before.corners[1].x;
    *r++ = first.corners[0].y + first.high;
    *r++ = moved(first, offset).corners[i % 2].y;
    *r++ = (i % 2 ? first : before).tag;
    *r++ = (first = before).weight;
    *r++ = add(offset, swapped(&offset)).x;
    *r++ = (&second)->low;
    *r++ = (char *)&second.weight - (char *)&second;
  END_VECTORIZE;
}

int main(void) {
  Box boxes[N];
  for (int i = 0; i < N; i++)
    boxes[i] = (Box){'a' + i % 20, {{i, -i}, {2 * i, 0.5f}}, {i, 3 * i}, i / 4.0};
  static List list = {3, {11, 22, 33}};
  transform(boxes, (Point){1.5f, -2}, (Box){'#', {{7, 8}, {9, 10}}, {1, 2}, 3}, &list);
  PRINT_REAL_TABLE(out);
  for (const Box *b = boxes; b < boxes + N; b++)
    printf("%c %g %g %g %g %d %d %g\n", b->tag, b->corners[0].x, b->corners[0].y, b->corners[1].x,
           b->corners[1].y, b->low, b->high, b->weight);
}
