"""Prints a random C++ program over interleaved arrays, such as pixels, with narrow arithmetic.

Each kernel runs with arrays that are apart, and with the same one twice. The last
element that it may read lies before a protected page.
"""

import random
import sys

HEAD = """#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <sys/mman.h>
constexpr int SIZE = 4096, ROOM = 8 * SIZE;
template <class T> T *guarded() {
  char *all = (char *)mmap(0, ROOM + 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(all, ROOM, PROT_READ | PROT_WRITE);
  return (T *)(all + ROOM) - SIZE;
}
template <class T, class U>
void check(void (*kernel)(int, T *, const T *, const U *), int step, int otherStep, int last) {
  static T *a = guarded<T>(), *b = guarded<T>();
  static U *c = guarded<U>();
  uint64_t sum = 0;
  for (int n : {5, 64, 256, 275})
    for (int way = 0; way < 2; way++) {
      for (int k = 0; k < SIZE; k++)
        a[k] = T(k * k % 256), b[k] = T(k * 37 % 256), c[k] = U(k * k * 7 % 65536);
      int first = SIZE - n * step;
      kernel(n, a + first, (way == 0 ? b : a) + first,
             c + SIZE - 1 - (n - 1) * otherStep - last);
      for (int k = 0; k < SIZE; k++) sum = sum * 31 + int(a[k]);
    }
  printf("%lx\\n", sum);
}
"""
BYTES = ["uint8_t", "int8_t"]
SHORTS = ["uint16_t", "int16_t"]


class Kernel:
    def __init__(self, rng):
        self.rng = rng
        self.type = rng.choice([*BYTES, *BYTES, *SHORTS, "int", "float", "double"])
        self.other = rng.choice([*BYTES, *SHORTS, "float"])
        self.step, self.other_step = rng.choice([1, 2, 3, 4, 4, 6, 8]), rng.randint(1, 5)
        self.last = rng.randint(0, self.other_step)
        self.place = rng.choice(["i", "i", "i", "(n - 1 - i)"])
        self.names = []

    def own(self, array, member):
        return f"{array}[{self.step} * {self.place} + {member}]"

    def leaf(self):
        rng = self.rng
        return rng.choice(
            [
                f"int({self.own('from', rng.randrange(self.step))})",
                f"int({self.own('to', rng.randrange(self.step))})",
                f"int(other[{self.other_step} * i + {rng.randint(0, self.last)}])",
                str(rng.choice([1, 128, 255, -300, 32767, 40000])),
                *self.names[-2:],
            ]
        )

    def value(self, depth=2):
        rng = self.rng
        if depth == 0:
            return self.leaf()
        a, b = self.value(depth - 1), self.value(rng.randrange(depth))
        return rng.choice(
            [
                f"({a} {rng.choice('+-+-&|^')} {b})",
                f"({a} {rng.choice('+-')} {b})",
                f"({a} % 1000 * {rng.choice([3, 77, -29, 129])})",
                f"(({a} & 255) * ({b} & 255))",
                f"({a} {rng.choice(['/ 3', '/ 255', '% 7', '>> 1', '>> 8', '>> 17'])})",
                f"(({a} & 511) << {rng.choice([1, 7, 8])})",
                f"std::{rng.choice(['min', 'max'])}({a}, {b})",
                f"std::abs({a})",
                f"({a} < {b} ? {self.leaf()} : -({self.leaf()}))",
                f"int({rng.choice(BYTES + SHORTS)}({a}))",
            ]
        )

    def store(self, member):
        kept = "" if self.type in BYTES + SHORTS else " % 9973"
        return f"{self.own('to', member)} = {self.type}({self.value()}{kept});"

    def body(self):
        rng, lines = self.rng, []
        for k in range(rng.randrange(3)):
            lines.append(f"int v{k} = {self.value()};")
            if rng.random() < 0.4:
                lines.append(f"if ({self.leaf()} > 100) v{k} = {self.value(1)};")
            self.names.append(f"v{k}")
        if rng.random() < 0.3:
            return [*lines, f"for (int k = 0; k < {self.step}; k++) {self.store('k')}"]
        members = rng.sample(range(self.step), max(1, self.step - (rng.random() < 0.2)))
        return lines + [self.store(member) for member in members]

    def text(self, name):
        lanes = self.rng.choice(["", "", "", "OFFLOADCC_SCHEDULE(lanes, 4);"])
        return "\n".join(
            [
                f"void {name}(int n, {self.type} *to, const {self.type} *from, "
                f"const {self.other} *other) {{",
                f"VECTORIZE_OVER(i, n); {lanes}",
                *self.body(),
                "END_VECTORIZE;\n}",
            ]
        )


def program(seed, count):
    rng = random.Random(seed)
    kernels = {f"kernel{k}": Kernel(rng) for k in range(count)}
    calls = [f"check({name}, {k.step}, {k.other_step}, {k.last});" for name, k in kernels.items()]
    texts = [kernel.text(name) for name, kernel in kernels.items()]
    return "\n".join([HEAD, *texts, "int main() {", *calls, "}"])


if __name__ == "__main__":
    print(program(seed=int(sys.argv[1]), count=int(sys.argv[2])))
