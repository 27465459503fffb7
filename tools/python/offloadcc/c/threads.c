/* Gives Python the OpenMP library that the kernels use. */
int omp_get_max_threads(void);
void omp_set_num_threads(int count);

int get_threads(void) { return omp_get_max_threads(); }

void set_threads(int count) { omp_set_num_threads(count); }
