static double factor = 3;

double scaled(const double *x) { return *x * factor; }
void set_factor(double value) { factor = value; }
