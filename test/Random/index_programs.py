"""Prints a random C program whose maps compute with their index: rows, clamps, borders, wrapping.

It needs -fwrapv. Its table fills one page between two protected ones, so a load by an inactive
lane faults. Each kernel runs with every count up to more than two of the widest groups.
"""

import random
import sys

HEAD = """#include "xobjects/headers/common.h"
#include <stdio.h>
#include <sys/mman.h>
typedef uint64_t U;
enum { SIZE = 1024, MOST = 400 };
static U out[MOST], more[MOST];
static int64_t clamp(int64_t x, int64_t last) {
  if (x < 0) return 0;
  return x > last ? last : x;
}
"""
MAIN = """
static void check(void (*kernel)(int, int, int64_t, const int *), const int *table) {
  static const int widths[] = {1, 7, 40, 64, 150, -50};
  static const int64_t starts[] = {0, -70, 900, 2147483600, 4294967200, INT64_MAX - 90};
  U sum = 0;
  for (int run = 0; run < 108; run++) {
    kernel(run < 72 ? run : MOST - run % 7, widths[run % 6], starts[run / 6 % 6], table);
    for (int k = 0; k < MOST; k++) sum = sum * 31 + out[k] + 3 * more[k];
  }
  printf("%lx\\n", sum);
}

int main(void) {
  int *table = (int *)mmap(0, 3 << 12, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + SIZE;
  if (mprotect(table, 1 << 12, PROT_READ | PROT_WRITE) != 0) return 1;
  for (int k = 0; k < SIZE; k++) table[k] = k * k % 101 - 3;
"""
TYPES = ["int", "int", "unsigned", "int64_t", "int64_t", "U"]


class Kernel:
    def __init__(self, rng):
        self.rng = rng
        self.indices, self.uniforms = ["i"], ["w", "w", "start", "3", "64", "100"]
        self.names = 0
        # One way to reach `more` in each kernel keeps its iterations independent.
        self.store = rng.choice(["more[i]", "more[n - 1 - (unsigned)i]", "more[(i + 5) % n]"])

    def uniform(self):
        return self.rng.choice(self.uniforms)

    def index(self, depth=2):
        rng = self.rng
        if depth == 0 or rng.random() < 0.15:
            return rng.choice(self.indices)
        a, u, kind = self.index(depth - 1), self.uniform(), rng.choice(TYPES)
        return rng.choice(
            [
                f"({a} {rng.choice('+-')} {u})",
                f"({u} - {a})",
                f"({a} + {self.index(depth - 1)})",
                f"({a} * {rng.choice(['2', '-1', 'w'])})",
                f"({a} {rng.choice('/%')} {rng.choice(['w', 'w', '64', '100'])})",
                f"({a} {rng.choice('/%')} ({kind})w)",
                f"({u} {rng.choice('/%')} ({a} & 63 | 2))",
                f"({a} & {rng.choice(['127', '(w - 1)', 'start'])})",
                f"({a} >> 6)",
                f"({kind}){a}",
                f"({kind})({a} + start)",
                f"clamp({a}, w)",
                f"({self.condition(depth - 1)} ? {a} : {rng.choice([u, self.index(0)])})",
            ]
        )

    def condition(self, depth=1):
        rng = self.rng
        if depth and rng.random() < 0.3:
            return f"({self.condition(0)} {rng.choice(['&&', '||'])} !{self.condition(0)})"
        other = self.index(0) if rng.random() < 0.2 else self.uniform()
        return f"({self.index(depth)} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {other})"

    def value(self):
        at = self.index()
        return self.rng.choice(
            [
                at,
                f"((U){at} < SIZE ? table[{at}] : 5)",
                f"table[clamp({at}, SIZE - 1)]",
                f"table[{at} & (SIZE - 1)]",
                f"table[(unsigned){at} % SIZE]",
                f"(int64_t)((double){at} * 0.25)",
            ]
        )

    def block(self, depth, jumps):
        outer = len(self.indices), len(self.uniforms)
        lines = [self.statement(depth, jumps) for _ in range(self.rng.randrange(1, 4))]
        del self.indices[outer[0] :], self.uniforms[outer[1] :]
        return "{\n" + "\n".join(lines) + "\n}"

    def statement(self, depth, jumps):
        rng = self.rng
        self.names += 1
        name, kind = f"v{self.names}", rng.randrange(12 if depth else 8)
        if kind < 2:
            line = f"{rng.choice(TYPES)} {name} = {self.index()};"
            self.indices.append(name)
            return line
        if kind == 2 and len(self.indices) > 1:
            variable = rng.choice(self.indices[1:])
            return rng.choice(
                [f"{variable} += w;", f"if {self.condition()} {variable} = {self.index(1)};"]
            )
        if kind == 3:
            return f"{self.store} += {self.value()};"
        if kind == 4:
            return f"if {self.condition()} {{ sum += 9; {rng.choice(jumps)}; }}"
        if kind < 8:
            return f"sum = sum * 3 + {self.value()};"
        if kind < 10:
            otherwise = f" else {self.block(depth - 1, jumps)}" if rng.random() < 0.5 else ""
            return f"if {self.condition()} {self.block(depth - 1, jumps)}{otherwise}"
        end = rng.choice(["2", "w % 3", f"(int)({self.index(1)} & 3)"])
        self.uniforms.append(name)
        body = self.block(depth - 1, ["break", "continue"])
        self.uniforms.pop()
        return f"for (int {name} = -1; {name} < {end}; {name}++) {body}"

    def text(self, name):
        body = "\n".join(self.statement(2, ["continue"]) for _ in range(4))
        return (
            f"GPUKERN void {name}(int n, int w, int64_t start, const int *table) {{\n"
            "VECTORIZE_OVER(i, n);\nOFFLOADCC_INDEPENDENT;\n"
            f"U sum = 1;\n{body}\nout[i] += sum + {self.value()};\n"
            "END_VECTORIZE;\n}"
        )


def program(seed, maps):
    rng = random.Random(seed)
    kernels = [Kernel(rng).text(f"kernel{k}") for k in range(maps)]
    calls = [f"  check(kernel{k}, table);" for k in range(maps)]
    return "\n".join([HEAD, *kernels, MAIN, *calls, "}"])


if __name__ == "__main__":
    print(program(seed=int(sys.argv[1]), maps=int(sys.argv[2])))
