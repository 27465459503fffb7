static int is_gpu(void) { return 0; }
