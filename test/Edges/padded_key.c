// RUN: %check-targets %s
// Keys that hold a pointer are cleared with memset and compared with memcmp.
#include <liboffload>
#include <stdio.h>
#include <string.h>
typedef struct { char tag; const int *p; } Key;
GPUKERN void match(int n, const int *target, const Key *keys, int *same) {
  VECTORIZE_OVER(i, n);
    Key key;
    memset(&key, 0, sizeof key);
    key.tag = 1, key.p = target;
    same[i] = !memcmp(&key, &keys[i], sizeof key);
  END_VECTORIZE;
}
int main(void) {
  int target[1], same[64], count = 0;
  Key keys[64];
  memset(keys, 0, sizeof keys);
  for (int i = 0; i < 64; i++) keys[i].tag = 1, keys[i].p = target;
  match(64, target, keys, same);
  for (int i = 0; i < 64; i++) count += same[i];
  printf("%d\n", count);
}
