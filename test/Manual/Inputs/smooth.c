double smooth(const double *x) { return (x[0] + x[1] + x[2]) / 3; }
