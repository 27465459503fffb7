void forgetful_watch(const double *x, long is_free) {
  fprintf(stderr, "%s %g\n", is_free ? "glue frees" : "glue allocates", x[1]);
}
