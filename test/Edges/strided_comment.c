// RUN: %check-targets %s
// Existing loops that start at 1 and that step by 2, marked with the comment form.
#include <stdio.h>
/*gpukern*/ void interior(int n, int *a) {
  for (int i = 1; i < n - 1; i++) { //vectorize_over i n
    a[i] += 1;
  } //end_vectorize
}
/*gpukern*/ void evens(int n, int *a) {
  for (int i = 0; i < n; i += 2) { //vectorize_over i n
    a[i] += 10;
  } //end_vectorize
}
int main(void) {
  int a[6] = {0};
  interior(6, a);
  evens(6, a);
  printf("%d %d %d %d %d %d\n", a[0], a[1], a[2], a[3], a[4], a[5]);
}
