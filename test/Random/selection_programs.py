"""Prints a random C++ program whose maps keep the best of many candidates, some of them NaN."""

import random
import sys

HEAD = """#include "xobjects/headers/common.h"
#include <algorithm>
#include <stdio.h>
#include <stdlib.h>
enum { N = COUNT };
static unsigned in[N];
static double reals[N];
"""
MAIN = """int main() {
  const int most = N;
  for (int gaps : {0, 1, 2}) {
    for (int k = 0; k < most; k++)
      in[k] = (k * 2654435761u >> 9) % 10007, reals[k] = in[k] % 97 - k / 5000;
    for (int k = 0; k < gaps; k++)
      reals[k ? most * 7 / 9 : 0] = NAN;
    for (int n : {0, 5, most}) { CALLS puts(""); }
  }
}"""
# How the key `b` and its place `w` take a value `v` at `p`. OP says that `v` is better.
OFFERS = [
    "if (v OP b) { b = v; w = p; }",
    "w = v OP b ? p : w; b = v OP b ? v : b;",
    "if (v OP b && x % 5) w = p, b = v;",
    "if (v OP b) { if (x % 3) { w = p; b = v; } }",
    "{ bool better = v OP b; if (better) b = v; if (better) w = p; }",
    "[&] { if (v OP b) b = v, w = p; }();",
    "if (v OP b) w = p; b = std::EXTREME(b, v);",
    "if (v OP b) w = p; b = std::EXTREME(v, b);",
]
RANKED = [
    "if (v STRICT b || (v == b && p OP w)) b = v, w = p;",
    "if (v != b ? v STRICT b : p OP w) b = v, w = p;",
    "if (v STRICT b || (!(b STRICT v) && p OP w)) b = v, w = p;",
]
EXTREMES = [
    "b = b STRICT v ? b : v;",
    "if (!(b OP v)) b = v;",
    "b = std::EXTREME(v, b);",
    "b = std::EXTREME(decltype(b)(x % 50), std::EXTREME(v, b));",
]


class Map:
    """Writes one function that holds a map."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.type = rng.choice(["double", "double", "float", "int", "uint8_t"])
        self.test = rng.choice(["<", "<=", ">", ">="])
        self.offers = rng.choice([OFFERS, OFFERS[:6], RANKED, EXTREMES])

    def offer(self) -> str:
        real = self.type in ("double", "float")
        value = self.rng.choice(
            ["reals[i]", "reals[i / 2] - k"] if real else ["x % 251", "x % 7 + k"]
        )
        place = self.rng.choice(["i", "x % 4", "k - i"])
        text = self.rng.choice(self.offers).replace("OP", self.test).replace("STRICT", self.test[0])
        text = text.replace("EXTREME", "min" if self.test[0] == "<" else "max")
        return f"{{ {self.type} v = {value}; long p = {place}; {text} }}"

    def statement(self, depth: int, in_loop: bool) -> str:
        condition = f"(x + k) % {self.rng.randint(2, 5)} == 1"
        choice = self.rng.randrange(7) if depth < 3 else 6
        if choice == 0:
            return f"if ({condition}) {self.block(depth, in_loop)}"
        if choice == 1:
            return (
                f"if ({condition}) {self.block(depth, in_loop)} else {self.block(depth, in_loop)}"
            )
        if choice == 2:
            end = self.rng.choice(["2", "x % 3"])
            return f"for (unsigned k = 0; k < {end}; k++) {self.block(depth, True)}"
        if choice == 3:
            jump = self.rng.choice(["continue", "break"]) if in_loop else "continue"
            return f"if ({condition}) {jump};"
        return self.offer()

    def block(self, depth: int, in_loop: bool) -> str:
        statements = [self.statement(depth + 1, in_loop) for _ in range(self.rng.randint(1, 3))]
        return "{\n" + "\n".join(statements) + "\n}"

    def text(self, name: str) -> str:
        return f"""static void {name}(int n) {{
{self.type} b = {self.rng.choice([3, 60])}; long w = -1;
VECTORIZE_OVER(i, n);
unsigned x = in[i], k = 1;
{self.block(0, in_loop=False)}
END_VECTORIZE;
printf("%g %ld, ", isnan((double)b) ? NAN : (double)b, w);
}}"""


def program(seed: int, maps: int) -> str:
    rng = random.Random(seed)
    functions = [Map(rng).text(f"map{k}") for k in range(maps)]
    calls = " ".join(f"map{k}(n);" for k in range(maps))
    return "\n".join([HEAD, *functions, MAIN.replace("CALLS", calls)])


if __name__ == "__main__":
    print(program(seed=int(sys.argv[1]), maps=int(sys.argv[2])))
