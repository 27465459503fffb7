/* The worst kind of C: no header to read, and a thousand functions to lower. */
#define ONE(name)                                                              \
  double name(const double *x, int n) {                                        \
    double sum = 0, most = x[0];                                               \
    for (int i = 1; i < n; i++) {                                              \
      sum += (x[i] - x[i - 1]) * (x[i] + __LINE__) / n;                        \
      if (x[i] > most)                                                         \
        most = x[i];                                                           \
    }                                                                          \
    return sum / most;                                                         \
  }
#define TEN(F, p) F(p##0) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5) F(p##6) F(p##7) F(p##8) F(p##9)
#define TEN_(F, p) F(p##0) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5) F(p##6) F(p##7) F(p##8) F(p##9)
#define TENS(p) TEN(ONE, p)
#define HUNDRED(p) TEN_(TENS, p)
HUNDRED(a) HUNDRED(b) HUNDRED(c) HUNDRED(d) HUNDRED(e)
HUNDRED(f) HUNDRED(g) HUNDRED(h) HUNDRED(i) HUNDRED(j)
