#include <stdio.h>

#ifdef __cplusplus
extern "C"
#endif
void scale(int n, float factor, const double *x, double *y);

int main(void) {
  double x[100], y[100], sum = 0;
  for (int i = 0; i < 100; i++)
    x[i] = i * i;
  scale(100, 2, x, y);
  for (int i = 0; i < 100; i++)
    sum += y[i];
  printf("sum %.0f\n", sum);
  return 0;
}
