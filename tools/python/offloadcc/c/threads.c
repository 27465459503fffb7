/* Gives Python the OpenMP library that the kernels use. */
int omp_get_max_threads(void);
void omp_set_num_threads(int count);

int get_threads(void) { return omp_get_max_threads(); }

int swap_threads(int count) {
  const int before = omp_get_max_threads();
  omp_set_num_threads(count);
  return before;
}
