"""Prints a random C++ program that mixes spaces, nested data, lifetimes and reductions.

Each case is a block or a map, and prints one line. No pointer is null or dangles: everything has
a level, which is 0 for the host's data and grows with each declaration, and a pointer only ever
leads to levels below its own. So no local address reaches outer memory either. An expression with
effects stands only where C++17 fixes the order.
"""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template

CLASSES = Path(__file__).parent / "Inputs/objects.h"

# In these patterns `$kind` stands for something random of that kind. The first pattern of each
# list nests least. Only `$object`, `$effect` and `$condition` have effects.
PATTERNS = {
    "value": [
        "$number",
        *["$place"] * 4,
        "($value + $value)",
        "($value * 3 ^ $value)",
        "U($pointer == $pointer)",
        "$shape->kind()",
        "Bits{3, 77, $pointer}.part($value)",
    ],
    "test": ["(w.values[0] & 2)", "($value & 1)", "($value % 3 == 0)"],
    "place": [
        "w.values[$index]",
        *["(*$pointer)"] * 3,
        "w.numbers[$value % 5]",
        "$node->v",
        "$named.target()",
        "($test ? $place : $place)",
        "choose($value, $place, $place)",
    ],
    "pointer": [
        "w.slots[$index & 1]",
        "(&$place)",
        "(*w.indirect)",
        "w.tree->find($value)",
        "(&w.list.back())",
        "$node->at",
        "($test ? $pointer : $pointer)",
        "second($pointer, $pointer)",
        "w.chooser($pointer, $pointer)",
        "$shape->pick($pointer)",
        "radiusOr($shape, $pointer)",
        "static_cast<U *>(static_cast<void *>($pointer))",
        "([p = $pointer](auto *q) { return *p & 1 ? p : q; }($pointer))",
    ],
    "node": [
        "w.ring",
        "(&w.nodes[$value & 1])",
        "$node->next",
        "$node->hop($value)",
        "($test ? $node : $node)",
    ],
    "shape": ["w.shapes[$index & 1].get()", "($test ? $shape : $shape)"],
    "named": ["w.kept", "($test ? $named : $named)"],
    "object": [
        "Obj{$log, $value, $pointer}",
        "Obj{$log, $effect, $pointer}",
        "Obj($named)",
        "Obj(std::move($named))",
        "$named.next()",
        "$object.next()",
        "($condition ? $object : $object)",
        "($condition ? $named : $object)",
        "($effect, $object)",
        "Obj(Delegating($object))",
        "Obj(Aggregate{$object, $object}.last)",
    ],
    "effect": [
        "$log.add($value)",
        "U($place++)",
        "U($place = $effect)",
        "U($place += $effect)",
        "U($object.v)",
        "$object.note($effect)",
        "($condition ? $effect : $value)",
        "U($condition && $condition)",
        "U($condition || $condition)",
        "Pair{$value, $effect}.mixed()",
        "Pair{$effect, $value}.mixed()",
        "($effect << ($value & 3))",
        "(Disc($log, $pointer).kind())",
    ],
    "condition": ["$test", "$test", "bool($object)", "bool($effect & 1)"],
    "index": ["0", "1", "2", "3"],
    "number": ["1u", "2u", "5u", "12u", "99u"],
    "log": ["log", "log", "w.log"],
}


@dataclass
class Name:
    """An lvalue in scope. What is read from it leads to levels up to `gives`."""

    kind: str
    text: str
    level: int
    gives: int
    # The highest level to which a pointer that is stored in it may lead.
    takes: int


# A declaration of `$n`, and the lvalues that it brings. `$m` is a second name.
DECLARATIONS = [
    ("U $n = $effect;", {"$n": "place"}),
    ("U $n[3] = {$value, $effect};", {"$n[0]": "place", "$n[w.values[2] % 3]": "place"}),
    ("U &$n = $place;", {"$n": "place"}),
    ("U *$n = $pointer;", {"$n": "pointer"}),
    ("U *$n[2] = {$pointer, $pointer};", {"$n[0]": "pointer", "$n[w.values[1] & 1]": "pointer"}),
    ("U *$m = $pointer, **$n = &$m;", {"(*$n)": "pointer", "$m": "pointer"}),
    ("U *$m[] = {$pointer, $pointer}, *&$n = $m[$value & 1];", {"$n": "pointer"}),
    ("auto [$n, $m] = std::pair($pointer, $node);", {"$n": "pointer", "$m": "node"}),
    ("std::array<U *, 2> $n = {$pointer, $pointer};", {"$n[w.numbers[0] & 1]": "pointer"}),
    ("Overlapping $n($pointer, $pointer);", {"$n.at": "pointer", "$n.other": "pointer"}),
    ("Either $n; $n.node = $node;", {"$n.node": "node"}),
    ("Node *$n = $node;", {"$n": "node"}),
    ("Node $n{$value, $node, $pointer};", {"$n": "Node"}),
    ("Node $n = *$node;", {"$n": "Node"}),
    ("Shape *$n = $shape;", {"$n": "shape"}),
    ("Disc $n($log, $pointer);", {"$n": "Shape"}),
    ("Round &&$n = Disc($log, $pointer);", {"$n": "Shape"}),
    ("Filled $n[] = {{$log, $pointer}, {$log, $pointer}};", {"$n[w.values[3] & 1]": "Shape"}),
    ("Obj $n = $object;", {"$n": "named"}),
    ("Obj &&$n = $object;", {"$n": "named"}),
    ("Obj &&$n = Delegating($object).member;", {"$n": "named"}),
    ("Obj $n[] = {$object, $object};", {"$n[1]": "named", "$n[w.values[3] & 1]": "named"}),
    ("Aggregate $n{$object, $object};", {"$n.first": "named", "$n.last": "named"}),
    (
        "std::optional<Obj> $n; if ($test) $n = $object; else $n.emplace($named);",
        {"(*$n)": "named"},
    ),
]
UPDATES = {
    "pointer": ["$n = $pointer;", "$place = aim($n, $pointer);", "*$n = aim($n, $pointer);"],
    "node": ["$n = $node;", "for (U k = $value & 3; k--;) $n = $n->next;"],
    "shape": ["$n = $shape;"],
    "named": ["$n = $object;", "$n = $named;", "$n.at = $pointer;"],
    "Node": ["$n = *$node;", "$n.next = $node;", "$n.at = $pointer;"],
}
SHARING = [
    "totals.sums[0] += $value;",
    "totals.raise($value);",
    "totals ^= $effect;",
    "totals.last = $value;",
    "AddAtEnd $n{totals.sums[$index & 1], $effect};",
    "AddAtEnd{$test ? totals.sums[0] : totals.sums[1], $value};",
    "KeepAtEnd $n{&totals, $effect};",
    "[&t = totals](U v) { t.raise(v); t.sums[1] -= v; }($effect);",
]
# A parameter `$n`, its kind, and an argument for it. Only one argument of a call may log.
PARAMETERS = [
    ("U $n", "place", "$value"),
    ("U &$n", "place", "$place"),
    ("U *$n", "pointer", "$pointer"),
    ("Node *$n", "node", "$node"),
    ("Node $n", "Node", "*$node"),
    ("Shape &$n", "Shape", "*$shape"),
    ("Obj &$n", "named", "$named"),
]
LOGGING_PARAMETERS = [("Obj $n", "named", "$named"), ("Obj &&$n", "named", "$named.next()")]
# The type of a result, what is returned, and a statement that uses the call `$call`.
RESULTS = [
    ("U", "$effect", "$log.add($call);"),
    ("U *", "$pointer", "*$call += 3;"),
    ("U &", "$place", "U &$n = $call; $n ^= 5;"),
    ("Node *", "$node", "$call->v++;"),
    ("Obj", "$object", "Obj $n = $call; $n.note(1);"),
    ("Obj", "$named", "$call.note(2);"),
    ("Obj", "$own", "$call.note(3);"),
]


@dataclass
class Callee:
    name: str
    arguments: list[str]
    use: str
    # The level of what it has captured.
    level: int
    # It takes a pointer by address, and may store any of its arguments there.
    takes_slot: bool


@dataclass
class Scope:
    names: list[Name] = field(default_factory=list)
    callees: list[Callee] = field(default_factory=list)
    # Patterns for the statements that leave, and the level to which a result may lead.
    jumps: list[str] = field(default_factory=list)
    result_level: int = 0
    level: int = 1
    shares: bool = False


def of_host() -> list[Name]:
    slots = [
        ("pointer", "w.slots[0]"),
        ("pointer", "(*w.indirect)"),
        ("named", "w.kept"),
        ("Node", "(*w.ring)"),
        ("Node", "w.nodes[1]"),
    ]
    return [Name(kind, text, 0, 0, 0) for kind, text in slots]


class Case:
    """Writes one function that holds a block or a map, and the helpers that it calls."""

    def __init__(self, rng: random.Random, name: str) -> None:
        self.rng, self.name = rng, name
        self.scope = Scope(names=of_host())
        self.count = 0
        # A map with `goto` stays scalar.
        self.has_goto = rng.random() < 0.3
        # With few patterns, more pointers keep to one space.
        self.patterns = {
            kind: [each[0], *rng.sample(each, (len(each) + 1) // 2)]
            for kind, each in PATTERNS.items()
        }

    def fresh(self) -> str:
        self.count += 1
        return f"{self.name}_{self.count}"

    @contextmanager
    def nested(self) -> Iterator[Scope]:
        outer = self.scope
        self.scope = replace(
            outer, names=[*outer.names], callees=[*outer.callees], jumps=[*outer.jumps]
        )
        yield self.scope
        self.scope = outer

    def uses(self, kind: str, level: int) -> list[str]:
        """The ways in which the names in scope give a `kind` that leads no higher than `level`."""
        addresses = {
            ("Node", "node"): "(&{})",
            ("Node", "place"): "{}.v",
            ("Shape", "shape"): "static_cast<Shape *>(&{})",
            ("named", "place"): "{}.v",
            ("named", "named"): "{}",
            ("place", "place"): "{}",
        }
        found = []
        for name in self.scope.names[len(of_host()) :]:
            if (name.kind, kind) in addresses:
                if name.level <= level:
                    found.append(addresses[name.kind, kind].format(name.text))
            elif name.kind == kind and name.gives <= level:
                found.append(name.text)
        return found

    def make(self, kind: str, level: int, depth: int) -> str:
        if kind in ("value", "test", "effect", "condition"):
            level = self.scope.level
        if (found := self.uses(kind, level)) and self.rng.random() < 0.6:
            return self.rng.choice(found)
        patterns = self.patterns[kind]
        deep = depth > 3 and kind not in ("index", "number", "log")
        return self.fill(patterns[0] if deep else self.rng.choice(patterns), level, depth + 1)

    def fill(self, pattern: str, level: int, depth: int = 0, **given: str) -> str:
        def part(kind: str) -> str:
            return given[kind] if kind in given else self.make(kind, level, depth)

        return Template.pattern.sub(lambda found: part(found["named"]), pattern)

    def some_level(self) -> int:
        return self.rng.choice([0, self.scope.level, self.scope.level, self.scope.level])

    def declaration(self) -> str:
        pattern, names = self.rng.choice(DECLARATIONS)
        holds, n, m = self.some_level(), self.fresh(), self.fresh()
        text = self.fill(pattern, holds, n=n, m=m)
        self.scope.level += 1
        for spelling, kind in names.items():
            name = Template(spelling).substitute(n=n, m=m)
            self.scope.names.append(Name(kind, name, self.scope.level, holds, holds))
        return text

    def update(self) -> str:
        name = self.rng.choice(self.scope.names[-9:] + of_host()[:1])
        if name.kind not in UPDATES:
            return self.fill("$place ^= $effect;", self.scope.level)
        return self.fill(self.rng.choice(UPDATES[name.kind]), name.takes, n=name.text)

    def call(self) -> str:
        if not self.scope.callees:
            return self.declaration()
        callee = self.rng.choice(self.scope.callees)
        level, arguments = max(self.some_level(), callee.level), callee.arguments
        text = ""
        if callee.takes_slot:
            slot = self.fresh()
            text = self.fill("U *$n = $pointer; ", level, n=slot)
            self.scope.level += 1
            self.scope.names.append(Name("pointer", slot, self.scope.level, level, level))
            arguments = [*arguments, f"&{slot}"]
        call = f"{callee.name}({self.fill(', '.join(arguments), level, 2)})"
        return text + self.fill(callee.use, level, call=call, n=self.fresh())

    def function(self, name: str, depth: int) -> tuple[str, str, str, Callee]:
        """Gives a result, parameters and a body that sees the current scope."""
        result, returned, use = self.rng.choice(RESULTS)
        chosen = self.rng.sample(PARAMETERS, 2) + self.rng.sample(LOGGING_PARAMETERS, depth % 2)
        callee = Callee(name, [each[2] for each in chosen], use, self.scope.level, depth % 3 == 0)
        with self.nested() as scope:
            given = scope.result_level = scope.level + 1
            scope.level += 2
            own = self.fresh()
            scope.jumps = [f"return {returned};".replace("$own", own)]
            parameters = []
            for pattern, kind, _ in chosen:
                n = self.fresh()
                parameters.append(Template(pattern).substitute(n=n))
                borrowed = "&$n" in pattern and "&&" not in pattern
                level, takes = (given, 0) if borrowed else (scope.level, given)
                scope.names.append(Name(kind, n, level, given, takes))
            if callee.takes_slot:
                n = self.fresh()
                parameters.append(f"U **{n}")
                scope.names.append(Name("pointer", f"(*{n})", given, given, given))
            body = ""
            if returned == "$own":
                body = self.fill("Obj $n = $object;\n", given, n=own)
                scope.names.append(Name("named", own, scope.level, given, given))
            body += self.statements(depth, 3) + self.fill(scope.jumps[0], given)
        return result, ", ".join(parameters), f"{{\n{body}\n}}", callee

    def helper(self, depth: int) -> str:
        name = self.fresh()
        result, parameters, body, callee = self.function(name, depth)
        arguments = ["w", "$log", *callee.arguments]
        self.scope.callees.append(replace(callee, arguments=arguments, level=0))
        return f"static {result} {name}(World &w, Log &log, {parameters}) {body}"

    def closure(self, depth: int) -> str:
        name, member = self.fresh(), self.fresh()
        capture = self.fill("$n = $object", self.scope.level, n=member)
        self.scope.level += 1
        with self.nested() as scope:
            scope.names.append(Name("named", member, scope.level, scope.level - 1, 0))
            result, parameters, body, callee = self.function(name, depth + 1)
        self.scope.callees.append(callee)
        lambda_ = f"[&, {capture}]({parameters}) mutable -> {result} {body}"
        return f"auto {name} = {lambda_};\n{self.call()}"

    def block(self, depth: int, *jumps: str) -> str:
        with self.nested() as scope:
            scope.jumps += jumps
            return f"{{\n{self.statements(depth + 1, self.rng.randint(1, 3))}}}"

    def compound(self, depth: int) -> str:
        def block(*jumps: str) -> str:
            return self.block(depth, *jumps)

        def head(pattern: str) -> str:
            return self.fill(pattern, self.scope.level, n=n)

        n, loop = self.fresh(), ("break;", "continue;")
        forms: list[Callable[[], str]] = [
            lambda: f"{head('if ($condition)')} {block()} else {block()}",
            lambda: f"{head('if (Obj $n = $object)')} {block()}",
            lambda: f"{head('for (U $n = $value & 3; $n > 0; $effect, $n--)')} {block(*loop)}",
            lambda: (
                f"{head('for (U $n = 0; Obj t = $object; t.note($n))')} {{"
                f" if (++{n} > 2) break; {block(*loop)} }}"
            ),
            lambda: f"{head('for (Obj $n : {$object, $object})')} {block(*loop)}",
            lambda: f"U {n} = 0; do {block(*loop)} {head('while ($condition && ++$n < 3);')}",
            lambda: (
                f"{head('switch (Obj $n = $object; $effect % 4)')} {{ case 0: {block('break;')}"
                f" case 1: {block('break;')} break; default: {self.last_case(depth)} }}"
            ),
            lambda: self.closure(depth),
        ]
        if self.has_goto:
            forms += [
                lambda: f"{block(f'goto {n};')} {n}:;",
                lambda: f"{{ U {n} = 0; {n}: {block(f'if (++{n} < 3) goto {n};')} }}",
            ]
        return self.rng.choice(forms)()

    def last_case(self, depth: int) -> str:
        """Only the last case of a switch may declare objects outside braces."""
        return self.block(depth, "break;")[1:-1]

    def statement(self, depth: int) -> str:
        scope, choice = self.scope, self.rng.randrange(12)
        if choice < 2 and depth < 4:
            return self.compound(depth)
        if choice == 2 and scope.jumps:
            jump = self.fill(self.rng.choice(scope.jumps), scope.result_level)
            return self.fill("if ($condition) { $jump }", scope.level, jump=jump)
        if choice in (3, 4):
            return self.call()
        if choice in (5, 9) and scope.shares:
            return self.fill(self.rng.choice(SHARING), scope.level, n=self.fresh())
        if choice in (5, 6, 7):
            return self.update()
        if choice == 8:
            return self.fill("$log.add($effect);", scope.level)
        return self.declaration()

    def statements(self, depth: int, count: int) -> str:
        lines = [self.statement(depth) for _ in range(count)]
        lines.append(self.fill("$log.add($value);", self.scope.level))
        return "\n".join(lines) + "\n"

    def text(self) -> str:
        helpers = [self.helper(self.rng.randint(2, 4)) for _ in range(self.rng.randint(0, 2))]
        is_map = self.rng.random() < 0.6
        self.scope.shares = True
        self.scope.jumps = ["continue;"]
        body = "World &w = *worlds[i];\nLog log;\nMergeAtEnd merge{w.log, log};\n"
        body += self.statements(1, 8)
        loop = (
            "VECTORIZE_OVER(i, N);\nOFFLOADCC_INDEPENDENT;\nOFFLOADCC_SCHEDULE(lanes, 8);\n"
            f"{body}END_VECTORIZE;"
            if is_map
            else f"for (int i = 0; i < 3; i++) {{\n{body}}}"
        )
        on_host, inside, after = self.rng.choice(
            [
                ("Totals totals;", "", ""),
                ("static Totals totals;", "", ""),
                ("auto heap = std::make_unique<Totals>(); Totals &totals = *heap;", "", ""),
                ("Totals totals, &result = totals;", "Totals totals;", "result = totals;"),
            ]
        )
        return f"""{chr(10).join(helpers)}
static void {self.name}() {{
Node stack[N];
static Node fixed[N];
std::vector<std::unique_ptr<World>> worlds;
for (U k = 0; k < N; k++) worlds.push_back(std::make_unique<World>(k, stack[k], fixed[k]));
{on_host}
__blockingoffload {{
{inside}
{loop}
{after}
}}
Log all;
for (auto &w : worlds) all.add(w->checksum());
std::printf("{self.name} %u", all.sum);
totals.print();
}}"""


def program(seed: int, cases: int) -> str:
    rng = random.Random(seed)
    functions = [Case(rng, f"case{k}").text() for k in range(cases)]
    calls = " ".join(f"case{k}();" for k in range(cases))
    head = CLASSES.read_text() + "\nenum { N = 43 };"
    return "\n".join([head, *functions, f"int main() {{ {calls} }}"])


if __name__ == "__main__":
    print(program(seed=int(sys.argv[1]), cases=int(sys.argv[2])))
