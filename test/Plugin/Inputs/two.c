#include <liboffload>
#include <stdio.h>

GPUKERN void first(int *x) { *x += 1; }
GPUKERN void second(int *x) { *x *= 5; }

int main(void) {
  int x = 2;
  first(&x);
  second(&x);
  printf("%d\n", x);
}
