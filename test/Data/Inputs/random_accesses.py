"""Prints a seeded C program whose kernels read and write arrays in many patterns.

The arrays may alias, and every index is in bounds, so the only way to differ from the sequential
program is a transfer that was wrongly left out.
"""

import random
import sys

KERNELS = 24
CALLS = 5
POINTERS = ["p", "q", "r"]
SCALARS = ["n", "m", "k"]
LOOP_TYPES = ["int", "long", "unsigned", "unsigned long", "short"]


class Kernel:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.indices: list[str] = []
        self.names = 0

    def small(self) -> str:
        """An int from -3 to 12."""
        return self.chance.choice([*SCALARS, *SCALARS, "0", "1", "2", "5", "(n / 2)", "(m + 1)"])

    def index(self) -> str:
        if not self.indices or self.chance.random() < 0.15:
            return self.small()
        inner, outer = f"(int){self.indices[-1]}", f"(int){self.chance.choice(self.indices)}"
        return self.chance.choice(
            [
                *[inner] * 6,
                *[f"{outer} * m + {inner}"] * 3,
                f"{inner} + {self.small()}",
                f"{self.small()} - {inner}",
                f"2 * {inner} + {self.chance.choice('01')}",
                f"{inner} * k",
                f"{inner} / 3 * 3 + {outer} % 3",
                f"({inner} < m ? {inner} : m)",
                f"(n > 0 ? {inner} : 0)",
                f"(signed char)({inner} * 30)",
            ]
        )

    def place(self) -> str:
        return f"{self.chance.choice(POINTERS)}[{self.index()}]"

    def loop(self, depth: int) -> str:
        self.names += 1
        name, kind = f"i{self.names}", self.chance.choice(LOOP_TYPES)
        limit = self.chance.choice(["n", "m", "m", self.small()])
        if kind.startswith("unsigned"):
            limit = f"({limit} > 0 ? {limit} : 0)"
        head = self.chance.choice(
            [
                *[f"{name} = 0; {name} < {limit}; ++{name}"] * 4,
                f"{name} = 1; {name} <= {limit}; {name} += {self.chance.choice('12')}",
                f"{name} = {limit}; {name} > 0; --{name}",
            ]
        )
        self.indices.append(name)
        body = self.block(depth + 1)
        self.indices.pop()
        return f"for ({kind} {head}) {body}"

    def statement(self, depth: int) -> str:
        draw = self.chance.random()
        if draw < 0.5 - 0.2 * len(self.indices) and depth < 3:
            return self.loop(depth)
        test = self.chance.choice([f"{self.place()} & 1", f"{self.small()} > {self.index()}"])
        if draw > 0.9 and depth < 3:
            return f"if ({test}) {self.block(depth + 1)} else {self.block(depth + 1)}"
        if draw > 0.84:
            jumps = ["return", "break", "continue", "goto end"] if self.indices else ["goto end"]
            return f"if ({test}) {self.chance.choice(jumps)};"
        if draw > 0.76:
            return f"put(&{self.place()}, {self.index()});"
        value = self.chance.choice([self.place(), self.index(), self.index()])
        return f"{self.place()} = {value} + 1u;"

    def block(self, depth: int) -> str:
        return (
            "{ " + " ".join(self.statement(depth) for _ in range(self.chance.randint(1, 3))) + " }"
        )


def main() -> None:
    chance = random.Random(int(sys.argv[1]))
    print("#include <stdio.h>\n#include <xobjects/headers/common.h>")
    print("static void put(unsigned *at, int value) { if (value != 3) *at = value; }")
    for number in range(KERNELS):
        body = Kernel(chance).block(0)
        print(f"GPUKERN void k{number}(unsigned *p, unsigned *q, unsigned *r, int n, int m, int k)")
        print(f"{{ {body} {'end:;' if 'goto' in body else ''} }}")
    print("static unsigned data[2000];\nstatic void show(int call) {\n  unsigned hash = 0;")
    print("  for (int i = 0; i < 2000; ++i) hash = hash * 31 + data[i], data[i] = i * 977 + call;")
    print('  printf("%d %x\\n", call, hash);\n}\nint main(void) {')
    for call in range(KERNELS * CALLS):
        pointers = [f"data + {chance.choice([300, 300, 303, 900, 1500])}" for _ in POINTERS]
        scalars = [str(chance.choice([-3, -1, 0, 1, 2, 4, 7, 11])) for _ in SCALARS]
        print(f"  k{call // CALLS}({', '.join(pointers + scalars)}), show({call});")
    print("}")


if __name__ == "__main__":
    main()
