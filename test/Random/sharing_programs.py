"""Prints a random C++ program whose maps reduce, and keep last values, in many ways.

Integers wrap and reals stay whole and small, so no result depends on the order.
"""

import random
import sys
from dataclasses import dataclass

HEAD = """#include "xobjects/headers/common.h"
#include <algorithm>
#include <stdio.h>
enum { N = 90 };
static unsigned in[N], out[N];
template <typename T> struct Box { T before, value[2]; };
template <typename T> static T *same(T *p) { return p; }
"""
UNSIGNED = ["uint8_t", "uint16_t", "uint32_t", "uint64_t"]
NUMBERS = [*UNSIGNED, "int16_t", "int64_t", "float", "double"]
# For each role: its types, and its updates of the object `o` by the value `v`.
ROLES = {
    "+": (NUMBERS, ["o += v;", "o -= v;", "o++;", "o = v + o - 1;", "{ T t = o; o = t + v; }"]),
    "*": (["uint32_t", "uint64_t"], ["o *= v | 1;", "o = (v | 1) * o;"]),
    "&": (UNSIGNED, ["o &= ~(v == 5 ? 4 : v == 9);"]),
    "|": (UNSIGNED, ["o |= v & 41;"]),
    "^": (UNSIGNED, ["o ^= v;", "o = v ^ o;"]),
    "&&": (["bool", "uint32_t"], ["o = o && v != 7;", "o = v != 8 && o;"]),
    "||": (["bool", "uint32_t"], ["o = o || v == 7;", "o = v == 8 || o;"]),
    "max": (NUMBERS, ["o = std::max(o, v);", "if (v > o) o = v;", "o = o < v ? v : o;"]),
    "min": (NUMBERS, ["o = std::min(v, o);", "if (o >= v) o = v;", "o = o < v ? o : v;"]),
    "last": ([*NUMBERS, "bool"], ["o = v;", "{ o = v; o += 1; out[i] += o; }"]),
}


@dataclass
class Shared:
    type: str
    updates: list[str]
    place: str


class Map:
    """Writes one function that holds a map, and the helpers and globals that it uses."""

    def __init__(self, rng: random.Random, name: str) -> None:
        self.rng, self.name = rng, name
        self.outside: list[str] = []
        self.locals: list[str] = []
        self.objects = [self.shared(f"{name}_{k}") for k in range(6)]

    def shared(self, name: str) -> Shared:
        types, updates = ROLES[self.rng.choice([*ROLES, "+", "last", "last"])]
        kind, start = self.rng.choice(types), self.rng.choice([0, 1, 1, 29])
        start = min(start, 1) if kind == "bool" else start
        declaration, place = self.rng.choice(
            [
                (f"{kind} {name} = {start};", name),
                (f"Box<{kind}> {name} = {{0, {{0, {start}}}}};", f"{name}.value[1]"),
                (f"{kind} {name}_ = {start}, *{name} = &{name}_;", f"(*{name})"),
            ]
        )
        self.rng.choice([self.outside, self.locals]).append(declaration)
        return Shared(kind, updates, place)

    def value(self) -> str:
        return self.rng.choice(["x", "x % 11", "(x + i) % 97", "3", "n % 13", "k"])

    def update(self) -> str:
        target = self.rng.choice(self.objects)
        text = f"using T = {target.type}; {self.rng.choice(target.updates)}"
        value = f"({target.type})({self.value()})"
        way = self.rng.randrange(4)
        if way == 0:
            helper = f"{self.name}_helper{len(self.outside)}"
            self.outside.append(
                f"static void {helper}({target.type} &o, {target.type} v, long i) {{ {text} }}"
            )
            return f"{helper}({target.place}, {value}, i);"
        place = f"*same(&{target.place})" if way == 1 else target.place
        body = f"{{ auto &o = {place}; auto v = {value}; {text} }}"
        return f"[&] {body}();" if way == 2 else body

    def statement(self, depth: int, in_loop: bool) -> str:
        condition = f"({self.value()}) % {self.rng.randint(2, 5)} == {self.rng.randint(0, 1)}"
        choice = self.rng.randrange(10) if depth < 3 else 9
        if choice == 0:
            return f"if ({condition}) {self.block(depth, in_loop)}"
        if choice == 1:
            then, other = self.block(depth, in_loop), self.block(depth, in_loop)
            return f"if ({condition}) {then} else {other}"
        if choice == 2:
            end = self.rng.choice(["2", "x % 3", "n % 3"])
            return f"for (unsigned k = 0; k < {end}; k++) {self.block(depth, True)}"
        if choice == 3:
            jump = self.rng.choice(["continue", "break"]) if in_loop else "continue"
            return f"if (x % {self.rng.randint(3, 9)} == 1) {jump};"
        if choice == 4:
            first, second = self.block(depth, False), self.block(depth, False)
            return f"switch (x % 4) {{ case 0: {first} case 1: {second} break; }}"
        return self.update()

    def block(self, depth: int, in_loop: bool) -> str:
        count = self.rng.randint(1, 2) if depth else 9
        return "{\n" + "\n".join(self.statement(depth + 1, in_loop) for _ in range(count)) + "\n}"

    def text(self) -> str:
        body = self.block(0, in_loop=False)
        shown = "".join(f'printf("%.17g ", (double)({o.place} + 0));' for o in self.objects)
        return "\n".join(
            [
                *self.outside,
                f"static void {self.name}(unsigned n) {{",
                *self.locals,
                f"VECTORIZE_OVER(i, n);\nunsigned x = in[i], k = 1;\n{body}\nEND_VECTORIZE;",
                f'{shown} puts("");\n}}',
            ]
        )


def program(seed: int, maps: int) -> str:
    rng = random.Random(seed)
    functions = [Map(rng, f"map{k}").text() for k in range(maps)]
    calls = " ".join(f"map{k}(n);" for k in range(maps))
    main = f"""int main() {{
for (int k = 0; k < N; k++) in[k] = k * k * 7 % 101;
for (unsigned n : {{0, 5, 32, int(N)}}) {{ {calls} }}
for (unsigned each : out) printf("%u ", each);
}}"""
    return "\n".join([HEAD, *functions, main])


if __name__ == "__main__":
    print(program(seed=int(sys.argv[1]), maps=int(sys.argv[2])))
