double smooth(double x) { return x * x * (3 - 2 * x); }
