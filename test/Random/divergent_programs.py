"""Prints a random C program whose maps branch, loop and point in divergent ways.

All arithmetic is unsigned and every loop is bounded, so the program has one meaning.
"""

import random
import sys

COUNT = 45
HEAD = f"""#include "xobjects/headers/common.h"
#include <stdio.h>
typedef uint64_t U;
typedef struct {{ U a; uint32_t b; U c[3]; }} S;
typedef struct {{ U *p; U k; }} R;
enum {{ N = {COUNT} }};
static U in[N + 8], out[N][2];
static S records[N];
"""


class Function:
    """Writes one body. Variables that start out uniform test when they must stop being so."""

    def __init__(self, rng, callees, in_map):
        self.rng, self.callees, self.in_map = rng, callees, in_map
        self.writable = ["x", "y", "u", "w", "s.a", "s.b", "s.c[1]", "*p", "*r.p", "r.k"]
        self.readable = ["n", "n", "i"]
        self.names = 0

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def place(self):
        if self.rng.random() < 0.1:
            return f"{self.rng.choice(['s.c', 'own'])}[{self.value(1)} % 3]"
        return self.rng.choice(self.writable)

    def value(self, depth=2):
        rng = self.rng
        if depth == 0 or rng.random() < 0.25:
            return f"(U){rng.choice([*self.writable, *self.readable * 3, rng.randrange(9)])}"
        a, b = self.value(depth - 1), self.value(depth - 1)
        return rng.choice(
            [
                f"({a} {rng.choice('++-*^&|')} {b})",
                f"({a} + {rng.randrange(5)})",
                f"({b} ? {a} {rng.choice('/%')} {b} : 3)",
                f"({self.condition(depth - 1)} ? {a} : {b})",
                f"(U)({rng.choice(['uint8_t', 'int16_t', 'int', 'unsigned'])}){a}",
                f"({a} >> {b} % 7)",
                f"in[{a} % N]",
                f"in[i + {rng.randrange(8)}]",
                f"own[{a} % 3]",
            ]
        )

    def condition(self, depth=1):
        rng = self.rng
        if depth and rng.random() < 0.3:
            return f"({self.condition(0)} {rng.choice(['&&', '||'])} {self.condition(0)})"
        if rng.random() < 0.3:
            return f"(n % {rng.randrange(2, 5)} == {rng.randrange(2)})"
        return f"({self.value(depth)} % {rng.randrange(2, 6)} {rng.choice(['==', '!=', '<'])} 1)"

    def pointer(self):
        return self.rng.choice(["&x", "&s.a", "&own[1]", "&out[i][1]", "p", "r.p", "&records[i].a"])

    def block(self, depth, jumps):
        outer = len(self.writable), len(self.readable)
        lines = [self.statement(depth, jumps) for _ in range(self.rng.randrange(1, 4))]
        if jumps and self.rng.random() < 0.3:
            lines.append(self.jump(jumps))
        del self.writable[outer[0] :], self.readable[outer[1] :]
        return "{\n" + "\n".join(lines) + "\n}"

    def jump(self, jumps):
        jump = self.rng.choice(jumps)
        return f"return {self.value()};" if jump == "return" else f"{jump};"

    def loop(self, depth, jumps):
        k, end = self.fresh(), self.rng.choice(["3", "n % 4", f"{self.value(1)} % 5"])
        test = f"{k} < 5 && {k} < {end}"
        self.readable.append(k)
        body = self.block(depth - 1, [*jumps, "break", "continue"])
        if self.rng.random() < 0.5:
            self.readable.pop()
            return f"for (U {k} = 0; {test}; {k}++) {body}"
        return f"U {k} = 0; do {body} while (++{k}, {test});"

    def statement(self, depth, jumps):
        rng = self.rng
        kind = rng.randrange(12 if depth else 6)
        if kind < 3:
            return f"{self.place()} {rng.choice(['=', '=', '+=', '^='])} {self.value()};"
        if kind == 3:
            name, value = self.fresh(), self.value()
            self.writable.append(name)
            return f"U {name} = {value};"
        if kind == 4 and self.callees:
            arguments = f"i, n, {self.value(1)}, {self.value(1)}, s, {self.pointer()}"
            name = self.fresh()
            return f"U {name} = {rng.choice(self.callees)}({arguments}); {self.place()} += {name};"
        if kind < 6:
            return rng.choice(
                [
                    f"p = {self.pointer()};",
                    f"r = (R){{{self.pointer()}, {self.value(1)}}};",
                    "s = records[i];",
                    "records[i] = s;",
                    f"s = (S){{s.c[0], {self.value(1)}, {{s.a}}}};",
                ]
            )
        if kind < 9:
            otherwise = f" else {self.block(depth - 1, jumps)}" if rng.random() < 0.5 else ""
            return f"if {self.condition()} {self.block(depth - 1, jumps)}{otherwise}"
        if kind < 11:
            return self.loop(depth, jumps)
        labels = rng.sample(["case 0", "case 1", "case 2", "default"], rng.randrange(1, 5))
        cases = (
            f"{label}: {self.block(depth - 1, [*jumps, 'break', 'break'])}" for label in labels
        )
        return f"switch ({rng.choice(['n', self.value(1)])} % 4) {{\n{' '.join(cases)}\n}}"

    def body(self):
        start = "U u = n, w = 2, own[3] = {1, n, 3}; R r = {&own[0], n};\n"
        jumps = ["continue"] if self.in_map else ["return"]
        return start + "\n".join(self.statement(3, jumps) for _ in range(3))


def program(seed, maps):
    rng = random.Random(seed)
    parts, helpers = [HEAD], []
    for k in range(maps):
        body = Function(rng, helpers[-2:], in_map=False).body()
        parts.append(
            f"static U helper{k}(int64_t i, U n, U x, U y, S s, U *p) {{\n{body}\n"
            "return x + y * 3 + u * 5 + w * 7 + s.a + s.b + own[1] + r.k;\n}"
        )
        helpers.append(f"helper{k}")
        body = Function(rng, helpers[-2:], in_map=True).body()
        parts.append(
            f"GPUKERN void kernel{k}(U n) {{\nVECTORIZE_OVER(i, N);\n"
            f"OFFLOADCC_SCHEDULE(lanes, {4 << k % 3});\n"
            f"U x = in[i], y = 1, z = 0, *p = &z; S s = {{n, 1, {{2}}}};\n{body}\n"
            "out[i][0] += x + y * 3 + z + u * 5 + w * 7 + s.a + s.b + s.c[1] + own[0] + r.k;\n"
            "END_VECTORIZE;\n}"
        )
    calls = "\n".join(f"for (U n = 0; n < 4; n++) kernel{k}(n);\nshow();" for k in range(maps))
    parts.append(
        "static void show(void) {\nU sum = 0;\nfor (int k = 0; k < N; k++)\n"
        "sum = sum * 31 + out[k][0] + 3 * out[k][1] + records[k].a + records[k].c[1];\n"
        'printf("%lx\\n", sum);\n}\n'
        f"int main(void) {{\nfor (int k = 0; k < N + 8; k++) in[k] = k * k * 7 % 23;\n{calls}\n}}"
    )
    return "\n".join(parts)


if __name__ == "__main__":
    print(program(seed=int(sys.argv[1]), maps=int(sys.argv[2])))
