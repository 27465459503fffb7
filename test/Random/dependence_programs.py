"""Prints a random C++ program whose maps have dependences between their iterations, or nearly.

Integers wrap and reals stay whole and small, so the output must be the sequential program's.
Only arguments and data decide whether iterations meet, since a certain dependence may be refused.
A pointer that is indexed by data never starts outside another's range and then runs into it,
since that may stop the program. Inputs/dependences.h describes the arguments.
"""

import random
import re
import sys
from pathlib import Path

HEAD = Path(__file__).parent / "Inputs/dependences.h"
WRAPPING = ["unsigned", "unsigned", "uint64_t", "uint16_t", "uint8_t"]
PARAMETERS = {
    **dict.fromkeys(["n", "p", "q", "r", "s", "w", "pitch", "m", "column"], "int"),
    **dict.fromkeys(["a", "b"], "T *"),
    "x": "const unsigned *",
    **dict.fromkeys(["one", "other", "start"], "const int *"),
    "rows": "T *const *",
    "result": "uint64_t *",
}
BY_INDEX = [
    *["i"] * 6,
    *["2 * i", "3 * i + 1", "s * i", "n - 1 - i", "2 * (n - i)", "i ^ 1"],
    *["i / w", "i % m", "i >> s", "i & (m - 1)", "(i + s) % n", "i * 7 % m", "i * i % m"],
    *["i / w * pitch + i % w", "i % w * column + i / w", "(uint8_t)i", "(int8_t)i"],
    *["std::min<long>(i, m)", "std::max<long>(i - s, 0)", "i < s ? s : i", "labs(i - s)"],
]
BY_ROW = [
    *["i * pitch + k"] * 3,
    *["i * w + k", "4 * i + k", "5 * i + k", "k * column + i", "i * s + k", "(n - i) * pitch - k"],
]
BY_DATA = ["one[i]", "one[i]", "other[i]", "one[other[i]]", "2 * one[i] + (i & 1)", "start[i]"]
GUARDS = ["i >= s", "i < n - s", "i % 3 != 1", "i > 0 && i < n - 1", "x[i] & 1", "x[i] > 80"]
# For each operator: its updates of the object `o` by the value `v`.
UPDATES = {
    "+": ["{o} += {v};", "{o} -= {v};", "{o}++;", "{o} = {v} + {o};"],
    "min": ["{o} = std::min<E>({o}, {v});", "if ((E)({v}) < {o}) {o} = {v};"],
    "max": ["{o} = std::max<E>({o}, {v});", "{o} = {o} > (E)({v}) ? {o} : (E)({v});"],
    "*": ["{o} *= {v} | 1u;"],
    "&": ["{o} &= ~(1u << {v} % 7);"],
    "|": ["{o} |= 1u << {v} % 32;"],
    "^": ["{o} ^= {v};"],
    "||": ["{o} = {o} > 45 || {v} > 90;"],
}
REDUCTIONS = [
    "total += {v};",
    "if ({v} % 3 == 0) total++;",
    "top = std::max<unsigned>(top, {v});",
    "if ({v} % 5 == 0) last = {v};",
    "result[5] ^= {v};",
]
VARIABLES = """uint64_t total = 3; unsigned top = 0, last = 7, least = 50;
long place = -1; int kept = 0;"""
RESULTS = "result[0] = total, result[1] = top + 1000 * least, result[2] = last;\n"
RESULTS += "result[3] = place, result[4] += kept;"


class Map:
    """Writes a function that holds one map. Each kind of body is a method."""

    def __init__(self, rng: random.Random, name: str) -> None:
        self.rng, self.name, self.pick = rng, name, rng.choice
        self.type = self.pick([*WRAPPING, "Pair"])
        self.sharing = "Same"
        self.before = ""
        self.count = "n"
        self.is_nest = False
        kinds = [self.affine] * 5 + [self.indirect, self.scatter] * 2
        kinds += [self.rows, self.running_sum, self.compaction, self.least, self.scratch]
        kinds += [self.matrix, self.matrix, self.counter, self.counter, self.butterflies]
        self.kind = self.pick(kinds)

    def sometimes(self, one_in: int = 3) -> bool:
        return self.rng.randrange(one_in) == 0

    def element(self, array: str, index: str) -> str:
        forms = [*[f"{array}[{index}]"] * 5, f"(*({array} + ({index})))", f"at({array}, {index})"]
        place = self.pick([*forms, f"View<T>{{{array}}}[{index}]"])
        return place + (self.pick([".u", ".v"]) if self.type == "Pair" else "")

    def guarded(self, statement: str) -> str:
        return f"if ({self.pick(GUARDS)}) {{ {statement} }}" if self.sometimes() else statement

    def value(self) -> str:
        return self.pick(["x[i]", "x[i]", "(x[i] + (unsigned)i) % 89", "(unsigned)i % 61"])

    def store(self, place: str, reads: list[str]) -> str:
        value = " + ".join([self.value(), *(f"{3 + 2 * k}u * {e}" for k, e in enumerate(reads))])
        return f"{place} {self.pick(['=', '=', '+=', '^='])} {value};"

    def inner_loop(self, body: str, may_be_map: bool = False) -> str:
        if may_be_map and self.sometimes():
            self.is_nest = True
            return f"VECTORIZE_OVER(k, w);\n{body}\nEND_VECTORIZE;"
        upwards = "int k = 0; k < w; k++"
        head = self.pick([upwards, upwards, "int k = w - 1; k >= 0; k--", upwards + ", k++"])
        return f"for ({head}) {{\n{body}\n}}"

    def affine(self) -> str:
        self.sharing = "Shifted"
        has_rows = self.sometimes()
        forms = BY_ROW if has_rows else BY_INDEX
        usual = self.pick(forms)

        def address(offset: str) -> str:
            return f"({self.pick(forms) if self.sometimes() else usual}){offset}"

        stored = f"({usual}){self.pick(['', '', ' + p', ' + 2'])}"
        reads = [
            self.element("a", stored),
            self.element("a", address(" + r")),
            self.element("a", "r"),
            self.element("b", address("")),
            self.element("b", address(self.pick([" - 1", " + 1", " + p"]))),
            self.element("b", self.pick(["0", "q"])),
            f"((const unsigned char *)b)[{address('')}]",
        ]
        body = [self.store(self.element("a", stored), self.rng.sample(reads, self.pick([0, 1, 2])))]
        second = self.element(self.pick("ab"), address(" + q"))
        if self.sometimes():
            body.append(self.store(second, []))
        elif self.sometimes(8):
            body.append(f"if (i == s) {self.element('a', 'q')} = {self.value()};")
        elif self.sometimes(8):
            body.append(f"std::swap({self.element('a', stored)}, {second});")
        text = "\n".join(map(self.guarded, self.rng.sample(body, len(body))))
        return self.inner_loop(text, may_be_map=True) if has_rows else text

    def matrix(self) -> str:
        self.count = "side"
        self.before = "const int side = std::min(n, 19), lda = side + pitch - w;"
        pitch = self.pick(["lda", "lda", "side", "20"])

        def cell(row: str, column: str) -> str:
            return self.element("a", f"({row}) * {pitch} + {column}")

        shifts = [(0, 0), (-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, 1), (1, -1)]
        if self.sometimes(4):
            near = [cell(f"i + {y}", f"k + {x}") for y, x in self.rng.sample(shifts, 2)]
            first = self.pick(["(i + s) % 2", "(i + s) % 2", "(i & 1)", "i % 3", "i / 2 % 2"])
            head = f"int k = 1 + {first}; k < side - 1; k += {self.pick('223')}"
            return f"for ({head}) {self.store(cell('i', 'k'), near)}"
        if self.sometimes(4):
            near = [cell(f"i + {y}", f"side - i + {x}") for y, x in self.rng.sample(shifts, 2)]
            return self.store(cell("i", "side - i"), near)
        places = [cell("i", "k"), cell("k", "i")]
        places += [self.pick([cell("k", "k"), cell("i", "i"), cell("k", "i + 1"), cell("s", "k")])]
        stored, read = self.rng.sample(places[: self.pick([2, 2, 3])], 2)
        body = self.pick([self.store(stored, [read]), f"std::swap({stored}, {read});"])
        first, end = self.pick([("0", "i"), ("0", "i + 1"), ("i", "side"), ("i + 1", "side")])
        if self.sometimes(4):
            first, end = self.pick([("0", "i + 2"), ("i - 1", "side"), ("0", "i + s")])
        return f"for (int k = {first}; k < {end}; k++) {{ {self.guarded(body)} }}"

    def butterflies(self) -> str:
        group = self.pick(["2 * w", "2 * w", "w + pitch", "2 * w - 1"])
        gap = self.pick(["w", "w", "pitch", "w - 1", "w + 1"])
        low, high = (self.element("a", f"i / w * ({group}) + i % w + {k}") for k in ("0", gap))
        return self.pick([f"std::swap({low}, {high});", self.store(low, [high])])

    def indirect(self) -> str:
        stored = self.pick([*BY_DATA, "i", "i"])
        if self.sometimes(8):
            stored = f"(int)({self.element('a', 'i + r')} % n)"
        reads = [
            self.element("a", stored),
            self.element("a", self.pick(BY_DATA)),
            self.element("a", f"{stored} + r"),
            self.element("b", self.pick([*BY_DATA, "i"])),
        ]
        store = self.store(self.element("a", stored), self.rng.sample(reads, self.pick([0, 1, 2])))
        return store if stored == "i" else self.guarded(store)

    def rows(self) -> str:
        if self.sometimes(2):
            reads = [self.element("a", "k"), self.element("a", "k + r"), self.element("b", "k")]
            store = self.store(self.element("a", "k"), self.rng.sample(reads, self.pick([0, 1])))
            end = self.pick(["start[i + 1]", "start[i + 1]", "start[i] + s"])
            return f"for (int k = start[i]; k < {end}; k++) {{ {self.guarded(store)} }}"
        row = self.pick(["rows[i]", "rows[i]", "(a + pitch * one[i])"])
        reads = [self.element("row", "k + r"), self.element("rows[other[i]]", "k")]
        store = self.store(self.element("row", "k"), self.rng.sample(reads, self.pick([0, 0, 1])))
        return f"T *row = {row};\n{self.inner_loop(self.guarded(store))}"

    def scatter(self) -> str:
        self.type = self.pick([self.type, self.type, "int", "double", "float"])
        wraps = self.type in [*WRAPPING, "Pair"]
        operators = ["+", "+", "+", *(UPDATES if wraps else ["min", "max"])]
        operator = self.pick(operators)

        def update(address: str, operator: str) -> str:
            value = f"(unsigned){self.element('b', 'i')}" if wraps else self.value()
            value = self.pick([value, self.value(), self.value()])
            form = self.pick(UPDATES[operator])
            if self.sometimes(4):
                return f"{{ E &o = {self.element('a', address)}; {form.format(o='o', v=value)} }}"
            return form.format(o=self.element("a", address), v=value)

        if self.sometimes(4):
            operator = "+" if operator == "||" else operator
            address = self.pick(["k", "k + p", "one[i] * w + k", "x[i] % 4 * pitch + k", "i + k"])
            return self.inner_loop(self.guarded(update(address, operator)), may_be_map=True)
        addresses = [*BY_DATA, "x[i] % m", "x[i] % m", "x[i] / 8", "i / w", "i % m", "one[i] - s"]
        if wraps:
            addresses.append(f"{self.element('b', 'i')} % m")
        body = [update(self.pick(addresses), operator) for _ in range(self.pick([1, 1, 2, 3]))]
        if self.sometimes(6):
            body.append(update(self.pick(BY_DATA), self.pick(operators)))
        elif self.sometimes(5):
            seen = self.element("a", self.pick([*BY_DATA, "i + r"]))
            body.append(f"{self.element('b', 'i')} = {seen};")
        return "\n".join(map(self.guarded, self.rng.sample(body, len(body))))

    def running_sum(self) -> str:
        self.sharing = "Shifted"
        self.type = self.pick([self.type, "int64_t", "double"])
        value = self.value()
        if self.type not in ["int64_t", "double"] and self.sometimes(2):
            value = self.element("b", "i")
        self.before = "E sum = s;"
        add = self.pick([f"sum += {value};", f"sum = sum + {value};", "sum++;"])
        add = self.inner_loop(add) if self.sometimes(6) else self.guarded(add)
        use = f"{self.element('a', self.pick(['i', 'i', 'i + p', 'n - i', 's * i']))} = sum;"
        return "\n".join(self.rng.sample([add, self.guarded(use)], 2))

    def compaction(self) -> str:
        value = self.pick([self.value(), self.element("b", "i")])
        counter = self.pick(["kept", "kept", "result[4]"])
        keep = self.pick(
            [
                f"{self.element('a', counter + '++')} = {value};",
                f"{self.element('a', counter)} = {value}; {counter} += 1;",
                f"{self.element('a', counter)} = {value}; {counter} += s % 3;",
                f"for (unsigned k = 0; k < x[i] % 4; k++) {self.element('a', counter + '++')} = k;",
            ]
        )
        return f"if ({self.pick([*GUARDS, self.element('b', 'i') + ' % 3'])}) {{ {keep} }}"

    def counter(self) -> str:
        """It may fall, waver, or move on in an inner loop."""
        self.before = f"{self.pick(['int', 'int', 'long', 'unsigned'])} next = 4 * n + 8;"
        value = self.pick([self.value(), self.element("b", "i")])
        here, after = self.element("a", "next"), self.element("a", "next + 1")
        size = self.pick(["x[i]", self.element("b", "i")]) + " % 3"
        run = self.element("a", "next + j")
        steps = [
            *[f"{self.element('a', each)} = {value};" for each in ("next++", "--next", "next--")],
            f"{here} = {value}; {after} = i; next += {self.pick(['2', '2', '1'])};",
            f"{here} = {value}; if ({self.pick(GUARDS)}) next++;",
            f"if (next < 5 * n) {here} = {value}; next++;",
            f"{self.element('a', 'kept++')} = next--;",
            f"for (unsigned j = 0; j < {size}; j++) {run} = j; next += {self.pick([size, '1'])};",
        ]
        body = self.guarded(self.pick(steps))
        if self.sometimes(4):
            body = f"if ({self.pick(GUARDS)}) {{ {body} }} else {{ {self.pick(steps)} }}"
        if not self.sometimes():
            end = self.pick(["x[i] % 3", "x[i] % 3", self.element("b", "i") + " % 3"])
            leave = f"if ({self.pick(GUARDS)}) break;" if self.sometimes(4) else ""
            body = f"for (unsigned k = 0; k < {end}; k++) {{ {body} {leave} }}"
        return body

    def least(self) -> str:
        self.sharing = "Shifted"
        value = self.pick([self.value(), self.element("b", "i")])
        test = self.pick(["v < least", "v <= least", "v > least", "least <= v"])
        notes = ["least = v;", "place = i;", *(["kept = x[i];"] if self.sometimes() else [])]
        choice = f"if ({test}) {{ {' '.join(self.rng.sample(notes, len(notes)))} }}"
        store = self.store(self.element("a", "i + p"), []) if self.sometimes(2) else ""
        return f"const unsigned v = {value};\n{self.guarded(choice)}\n{store}"

    def scratch(self) -> str:
        self.type = self.pick(WRAPPING)
        out = self.element("a", "i")
        fill = f"{self.element('b', 'k')} = {self.value()} + k;"
        if self.sometimes():
            found = f"if ((x[i] + k) % 3) {self.element('b', 'found++')} = x[i] + k;"
            end = self.pick(["found", "found", "found + r % 2"])
            use = f"for (int k = 0; k < {end}; k++) {out} = 3u * {out} + {self.element('b', 'k')};"
            return f"int found = 0;\n{self.inner_loop(found)}\n{use}"
        filled = self.pick(["w", "w", "pitch", "s", "(int)x[i] % 6"])
        read = self.element("b", self.pick(["k", "w - 1 - k", "k + r", "(k + x[i]) % w"]))
        use = self.inner_loop(f"{out} = 3u * {out} + {read};")
        fills = [f"for (int k = 0; k < {filled}; k++) {{ {self.guarded(fill)} }}"] * 2
        fills += [self.guarded(f"std::copy(a + i, a + i + {filled}, b);")]
        fills += [self.guarded(f"std::fill(b, b + {filled}, {self.value()});")]
        turn = self.pick(["", "", "std::reverse(b, b + w);", "std::reverse(b + 1, b + 1 + s);"])
        return f"{self.pick(fills)}\n{turn}\n{use}"

    def body(self) -> str:
        body = self.kind()
        if not self.is_nest and self.sometimes():
            reduction = self.guarded(self.pick(REDUCTIONS).format(v=f"({self.value()})"))
            body = "\n".join(self.rng.sample([reduction, body], 2))
        return body

    def code(self) -> str:
        body = self.body()
        if not self.is_nest and self.sometimes(5):
            self.before += f"\nconst auto step = [&](int64_t i) {{\n{body}\n}};"
            body = "step(i);"
        code = f"VECTORIZE_OVER(i, {self.count});\n{body}\nEND_VECTORIZE;"
        if self.sometimes(8):
            code = f"for (int pass = 0; pass < 2; pass++) {{\n{code}\n}}"
        kept = {self.running_sum: "sum", self.counter: "next"}.get(self.kind)
        after = f"\nplace = {kept};" if kept else ""
        return f"{VARIABLES}\n{self.before}\n{code}{after}\n{RESULTS}"

    def text(self) -> str:
        """The map is in a kernel, or in host code that keeps its arguments in a struct."""
        code = self.code()
        element = "unsigned" if self.type == "Pair" else self.type
        head = f"// {self.kind.__name__}\nnamespace {self.name} {{\n"
        head += f"using T = {self.type};\nusing E = {element};\n"
        entry = "static void run(const Arguments<T> &d)"
        if self.sometimes(4):
            code = re.sub(rf"(?<![\w.])({'|'.join(PARAMETERS)})\b", r"d.\1", code)
            return f"{head}{entry} {{\n{code}\n}}\n}}"
        used = [name for name in PARAMETERS if re.search(rf"\b{name}\b", code)]
        parameters = ", ".join(f"{PARAMETERS[name]} {name}" for name in used)
        kernel = f"GPUKERN void {self.name}_kernel({parameters}) {{\n{code}\n}}"
        arguments = ", ".join(f"d.{name}" for name in used)
        return f"{head}{kernel}\n{entry} {{ {self.name}_kernel({arguments}); }}\n}}"


def program(seed: int, count: int) -> str:
    rng = random.Random(seed)
    maps = [Map(rng, f"map{k}") for k in range(count)]
    texts = [each.text() for each in maps]
    calls = [
        f'test("{each.name}", {each.name}::run, {each.sharing}, {rng.randrange(1 << 30)});'
        for each in maps
    ]
    return "\n".join([HEAD.read_text(), *texts, "int main() {", *calls, "}"])


if __name__ == "__main__":
    print(program(seed=int(sys.argv[1]), count=int(sys.argv[2])))
