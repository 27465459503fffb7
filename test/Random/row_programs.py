"""Prints a random C++ program whose iterations walk along rows of their own.

Each kernel runs with rows that are apart, the same and shifted against each other, at several
lengths. The last row ends at a protected page, so a load past it faults.
"""

import random
import sys

HEAD = """#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <liboffload>
#include <sys/mman.h>
constexpr int ROWS = 53, PITCH = 48, SIZE = ROWS * PITCH, ROOM = 24 << 12;
template <class T> T small(T x) { return T(int(x) & 63); }
template <class T> T *guarded() {
  char *all = (char *)mmap(0, ROOM + 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(all, ROOM, PROT_READ | PROT_WRITE);
  return (T *)(all + ROOM) - SIZE;
}
template <class T> void check(void (*kernel)(int, int, T *, T *, const T *)) {
  static T *a = guarded<T>(), *b = guarded<T>(), *c = guarded<T>();
  uint64_t sum = 0;
  for (int length : {0, 3, 4, 7, 17, 35, PITCH - 4})
    for (int way = 0; way < 4; way++) {
      for (int k = 0; k < SIZE; k++) a[k] = k * k % 61, b[k] = k % 59, c[k] = k * 7 % 53;
      int first = PITCH - 4 - length;
      kernel(ROWS, length, a + first, (way == 0 ? b : a) + first + way % 3, c + first + 2);
      for (int k = 0; k < SIZE; k++) sum = sum * 31 + int(a[k]) + 3 * int(b[k]);
    }
  printf("%lx\\n", sum);
}
"""


class Kernel:
    def __init__(self, rng):
        self.rng = rng
        self.type = rng.choice(["int", "unsigned", "int64_t", "float", "double"])

    def element(self, rows):
        rng = self.rng
        at = rng.choice(["k", "k", "k", "k + 1", "0", "length - k"])
        return rng.choice(
            [f"{rng.choice(rows)}[i * PITCH + {at}]", f"{rng.choice(rows)}_row[{at}]"]
        )

    def value(self, depth=2):
        rng = self.rng
        if depth == 0 or rng.random() < 0.2:
            return rng.choice([self.element("abc"), self.element("abc"), "c[k]", "s", "T(k)"])
        x, y = self.value(depth - 1), self.value(depth - 1)
        return rng.choice(
            [
                f"small<T>({x} + {y})",
                f"small<T>({x} * {y})",
                f"std::min<T>({x}, {y})",
                f"std::clamp<T>({x}, 5, 40)",
                f"({x} < 30 ? {y} : t)",
            ]
        )

    def statement(self, depth=1):
        rng = self.rng
        kind = rng.randrange(8 if depth else 7)
        if kind < 3:
            return f"{self.element('ab')} = {self.value()};"
        if kind < 5:
            return f"s = small<T>(s * 3 + {self.value()});"
        if kind == 5:
            return f"({self.value(0)} < 30 ? s : t) = {self.value()};"
        if kind == 6:
            return f"for (int j = 0; j < length % 3; j++) t = small<T>(t + {self.value(1)});"
        return f"if ({self.value(1)} > 20) {self.statement(0)}"

    def loop(self):
        rng = self.rng
        body = " ".join(self.statement() for _ in range(rng.randrange(1, 4)))
        end = rng.choice(["length", "length", "length - int(i % 3)", "length / int(i % 2 + 1)"])
        index = rng.choice(["int", "int", "unsigned", "int64_t"])
        end = f"{index}(std::max({end}, 0))"
        own = f"{{ T s = 1, t = 2; {body} a_row[k] = small<T>(s + t + {self.value(1)}); }}"
        loop = rng.choice(
            [
                f"for ({index} k = 0, end = {end}; k < end; k++) {{ {body} }}",
                f"for ({index} k = 0, end = {end}; k != end; ++k) {{ {body} }}",
                f"for (int k = 1; k <= length - 1; k++) {{ {body} }}",
                f"for (int k = 0; k < length; k++) {own}",
                f"for (T *p = a_row, *end = p + {end}; p != end; ++p) s = *p = small<T>(s + *p);",
                f"for (int r = 0; r < length / 3; r++) for (int k = 0; k < length; k++) "
                f"a_row[k] += c_row[r] * {rng.choice(['c[r * PITCH + k]', 'b_row[k] * T(r < 2)'])};"
                "for (int k = 0; k < length; k++) a_row[k] = small(a_row[k]);",
            ]
        )
        return f"if (i % 5 != 1) {{ {loop} }}" if rng.random() < 0.25 else loop

    def text(self, name):
        loops = "\n".join(self.loop() for _ in range(self.rng.randrange(1, 3)))
        return (
            f"void {name}(int n, int length, {self.type} *a, {self.type} *b, "
            f"const {self.type} *c) {{\nusing T = {self.type};\n"
            "VECTORIZE_OVER(i, n);\nOFFLOADCC_INDEPENDENT;\n"
            "T *a_row = a + i * PITCH, *b_row = b + i * PITCH, s = i, t = 7;\n"
            f"const T *c_row = c + i * PITCH;\n{loops}\n"
            "b_row[0] = small<T>(b_row[0] + s + 2 * t);\nEND_VECTORIZE;\n}"
        )


def program(seed, maps):
    rng = random.Random(seed)
    kernels = [Kernel(rng).text(f"kernel{k}") for k in range(maps)]
    calls = [f"  check(kernel{k});" for k in range(maps)]
    return "\n".join([HEAD, *kernels, "int main() {", *calls, "}"])


if __name__ == "__main__":
    print(program(seed=int(sys.argv[1]), maps=int(sys.argv[2])))
