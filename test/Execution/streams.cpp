// What is inserted into std::cout obeys the state that the host has left, and changes it for the host.
// RUN: %check-targets %s -- -std=c++20
#include <cstdarg>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <liboffload>
#include <string>
#include <vector>

struct Point {
  double x, y;
  void describe(std::ostream &to, const char *name) const { to << name << " at " << x << '\n'; }
};
std::ostream &operator<<(std::ostream &to, const Point &p) { return to << '(' << p.x << ", " << p.y << ')'; }
template <class T> std::ostream &operator<<(std::ostream &to, const std::vector<T> &all) {
  for (const T &each : all)
    to << each << ';';
  return to;
}

static void note(FILE *to, const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  std::fputs("note: ", to);
  std::vfprintf(to, format, rest);
  std::fputc('\n', to);
  va_end(rest);
}

static int noisy(int value) {
  std::cout << "[inside]";
  return value;
}

enum Colour { Red, Green };

int main() {
  std::string name = "a name that is too long to lie in the object";
  std::vector<Point> points = {{1.0 / 3, 2}, {-4e20, 5e-7}};
  short negative = -2;
  std::cout << std::setprecision(4) << std::setw(7);
  __blockingoffload {
    std::cout << "100%" << "," << points[0] << ' ' << points << std::endl;
    points[1].describe(std::cout, "second");
    std::cout << name << '|' << std::string_view(name).substr(2, 4) << '|' << name.c_str() + 38 << '\n';
    std::cout << true << std::boolalpha << false << Green << 2.5f << -7L << 7UL << 4000000000U << '\n';
    std::cout << std::hex << negative << ' ' << -2 << std::dec << ' ' << (unsigned char)65 << '\n';
    std::cout << std::left << std::setfill('.') << std::setw(6) << "ab" << "cd" << std::setw(3) << 'e' << std::right << '\n';
    std::cout << "before " << noisy(3) << " after\n";
    note(stdout, "%d of %s, %.2f and %lu", 3, name.c_str(), 0.5, points.size());
    std::fprintf(stdout, "%5s|\n", "C");
    std::fflush(stdout);
    std::cout.precision(2);
    VECTORIZE_OVER(i, 100);
      if (i == 77)
        std::cout << std::fixed << "only " << i << ' ' << points[0].x * i << std::endl;
    END_VECTORIZE;
  }
  std::cout << std::setw(8) << 1.0 << true << '\n';
}
