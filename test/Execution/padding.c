// The padding of a struct that holds pointers is cleared and copied as its other bytes are.
// RUN: %check-targets %s
#include <liboffload>
#include <stdio.h>
#include <string.h>

typedef struct { char tag; const int *p; short last; } Key;
enum { N = 40 };

static unsigned padding(const Key *key) {
  const unsigned char *bytes = (const unsigned char *)key;
  return bytes[1] + bytes[7] + bytes[sizeof *key - 1];
}

GPUKERN void copy(const int *target, const Key *given, Key *cleared, Key *copied, unsigned *seen) {
  VECTORIZE_OVER(i, N);
    int own = i;
    Key key, local;
    memcpy(&key, &given[i], sizeof key);
    key.p = target;
    seen[i] = padding(&key);
    memcpy(&copied[i], &key, sizeof key);
    memset(&cleared[i], 0, sizeof(Key));
    cleared[i].p = target;
    memset(&key, 0, sizeof key);
    key.p = &own;
    memcpy(&local, &key, sizeof key);
    seen[i] += *local.p + padding(&local);
  END_VECTORIZE;
}

int main(void) {
  static Key given[N], cleared[N], copied[N];
  unsigned seen[N];
  int target = 0;
  memset(given, 5, sizeof given), memset(cleared, 7, sizeof cleared), memset(copied, 9, sizeof copied);
  for (int i = 0; i < N; i++)
    given[i].p = NULL;
  copy(&target, given, cleared, copied, seen);
  for (int i = 0; i < N; i++)
    printf("%u %u %u %d\n", seen[i], padding(&cleared[i]), padding(&copied[i]), copied[i].p == &target);
}
