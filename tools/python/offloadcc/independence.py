"""Proves, from the IR, that an element acts on each particle by itself.

Such an element cannot tell which particles are tracked with one, nor in which order, nor how often
it is called. The proof follows every call, and knows what each pointer may point to. It allows
only this:

- Anywhere: arithmetic, and reads of the element's data, of globals, and of what all particles have
  in common. Outside a per-particle block, also stores to locals.
- In a block: the particle's own coordinates, the block's locals, and printing. A variable from
  outside may be assigned if each particle does so before it reads it. An `atomicAdd` may add to a
  field that the element does not read.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from . import ir
from .ir import Node

_PARTICLE_TYPE = "$LocalParticle"
_COMMON_MEMBERS = {
    *["q0", "mass0", "t_sim", "time_s", "reference_turns"],
    *["start_tracking_at_element", "track_flags", "line_length", "io_buffer"],
}
_OPERATORS = {
    *["negate", "complement", "not", "add", "sub", "mul", "div", "rem", "shl", "shr", "and", "or"],
    *["xor", "eq", "ne", "lt", "le", "gt", "ge", "logical-and", "logical-or", "mul-add"],
}
_PLACES = {"global", "deref", "field", "index"}
_MOST_CALLS = 50_000

# What START_PER_PARTICLE_BLOCK and its end become, for threads.
_BLOCK = """(scope {
  (declare (%start i64) (field i64 :member= IPART (deref $LocalParticle %beam)))
  (declare (%end i64) (field i64 :member= ENDPART (deref $LocalParticle %beam)))
  (scope {
    (declare (%i i64) %start)
    (loop (lt bool %i %end) {
      (declare (%copy $LocalParticle) (deref $LocalParticle %beam))
      (declare (%particle (ptr $LocalParticle)) (address-of (ptr $LocalParticle) %copy))
      (assign (field i64 :member= IPART (deref $LocalParticle %particle)) %i)
      (if (gt bool (call i64 @LocalParticle_get_state %particle) (int i64 0)) {(any)} {})} {
      (assign %i (add i64 %i (int i64 1)))})})})"""


class Doubt(Exception):  # noqa: N818
    """The proof failed. The message says what the code does."""


@dataclass(eq=False)
class _Local:
    """A variable or an allocation, on one path of calls."""

    is_in_block: bool
    type: Any = "void"
    # What the pointers in it may point to.
    holds: set["_Target"] = field(default_factory=set)
    # It is from outside a block, which assigns it.
    is_scratch: bool = False


@dataclass(frozen=True)
class _Data:
    """An element's data: one of its fields, or with no name, whatever it reaches."""

    name: str = ""


@dataclass(frozen=True)
class _Coordinate:
    """An item of one of the beam's arrays, which belongs to the block's particle."""

    type: str


# The other targets. The beam is the `LocalParticle` outside a block.
_BEAM, _PARTICLE, _COMMON, _GLOBAL, _UNKNOWN = "beam", "particle", "common", "global", "unknown"
_Target = _Local | _Data | _Coordinate | str


@dataclass(eq=False)
class _Call:
    function: Node
    caller: "_Call | None"
    # By a variable's name, or by the expression that allocates.
    locals: dict[str | Node, _Local] = field(default_factory=dict)
    callees: dict[Node, "_Call"] = field(default_factory=dict)
    result: _Local = field(default_factory=lambda: _Local(is_in_block=True))


@dataclass(frozen=True)
class _Scope:
    call: _Call
    is_in_block: bool = False
    # The labels that a `goto` may reach without entering or leaving a block.
    labels: Collection[str] = ()
    may_break: bool = False
    may_return: bool = True


def _is_pointer(type_: Any) -> bool:
    return isinstance(type_, Node) and type_.kind == "ptr"


class Proof:
    """Takes the elements of one module in turn.

    `accessors` maps each function that gives a number of an element's own, its address or the
    length of an array, to the name of that field. `files` are the user's.
    """

    def __init__(self, text: str, accessors: Mapping[str, str], files: Collection[str]) -> None:
        forms = [form for form in ir.read(text) if form.kind in ("record", "function", "entry")]
        self._forms = {form.items[0]: form for form in forms}
        self._accessors, self._files = accessors, files
        self._members: list[Node] = self._forms[_PARTICLE_TYPE].items[3:]
        names = [member.kind for member in self._members]
        block = _BLOCK.replace("IPART", str(names.index("ipart")))
        (self._block,) = ir.read(block.replace("ENDPART", str(names.index("endpart"))))
        self._blocks: dict[Node, dict[str, Any]] = {}
        self._read: set[_Data] = set()
        self._added: set[_Data] = set()
        # The locals that the block's particle has assigned by now, whichever way it came.
        self._assigned: set[_Local] = set()
        self._has_grown = False
        self._calls = 0
        # The user's file and line that the proof last passed.
        self.location = ""

    def require_independence(self, function: str) -> None:
        """Raises `Doubt` if it cannot show this for a function of an element and its beam."""
        call = _Call(self._forms[f"@{function}"], None)
        self._read, self._added, self._assigned = set(), set(), set()
        self._has_grown, self.location = True, ""
        try:
            while self._has_grown:
                self._has_grown, self._calls = False, 0
                self._enter(call, [{_Data()}, {_BEAM}], is_in_block=False)
        except RecursionError:
            raise Doubt("is nested too deeply to follow") from None

    def _grow(self, local: _Local, targets: set[_Target]) -> None:
        self._has_grown |= not targets <= local.holds
        local.holds |= targets

    def _declare(self, node: Node, scope: _Scope, targets: set[_Target]) -> _Local:
        """`node` is `(%NAME TYPE)`, or an expression that makes an object with no name."""
        key = node.kind if node.kind.startswith("%") else node
        local = scope.call.locals.setdefault(key, _Local(scope.is_in_block, node.items[0]))
        self._grow(local, targets)
        return local

    def _has_pointers(self, type_: Any) -> bool:
        if isinstance(type_, Node):
            return type_.kind == "ptr" or self._has_pointers(type_.items[-1])
        members = self._forms[type_].items[3:] if type_ in self._forms else []
        return any(self._has_pointers(member.items[1]) for member in members)

    def _locate(self, node: Node, scope: _Scope) -> None:
        file = node.attributes.get("file") or scope.call.function.attributes.get("file", "")
        if "at" in node.attributes and (file := ir.string(file)) in self._files:
            self.location = f"{file}:{node.attributes['at'].partition(':')[0]}"

    # Statements

    def _enter(self, call: _Call, arguments: list[set[_Target]], is_in_block: bool) -> None:
        parameters = call.function.items[2:]
        if len(parameters) != len(arguments) or len(call.function.bodies) != 1:
            raise Doubt("calls a function whose code is not known")
        (body,) = call.function.bodies
        scope = _Scope(call, is_in_block, self._labels(body))
        for parameter, targets in zip(parameters, arguments, strict=True):
            self._declare(parameter, scope, targets)
        self._run(body, scope)

    def _labels(self, body: list[Node]) -> set[str]:
        labels = {each.items[0] for each in body if each.kind == "label"}
        nested = (inner for each in body if not self._as_block(each) for inner in each.bodies)
        return labels.union(*map(self._labels, nested))

    def _as_block(self, statement: Node) -> dict[str, Any]:
        if statement not in self._blocks:
            bound: dict[str, Any] = {}
            self._blocks[statement] = bound if ir.matches(self._block, statement, bound) else {}
        return self._blocks[statement]

    def _run(self, body: list[Node], scope: _Scope) -> None:
        for statement in body:
            self._locate(statement, scope)
            if block := self._as_block(statement):
                self._run_block(block, scope)
            else:
                self._run_statement(statement, scope)

    def _branch(self, body: list[Node], scope: _Scope) -> set[_Local]:
        """Runs code that may be skipped, and returns what is assigned at its end."""
        before = set(self._assigned)
        self._run(body, scope)
        after, self._assigned = self._assigned, before
        return after

    def _run_block(self, block: dict[str, Any], scope: _Scope) -> None:
        if scope.is_in_block or self._value(block["%beam"], scope) - {_BEAM}:
            raise Doubt("has one per-particle block inside another")
        inside = _Scope(scope.call, True, self._labels(block["any"]), may_return=False)
        particle = Node(block["%particle"], [Node("ptr", [_PARTICLE_TYPE])])
        self._declare(particle, inside, {_PARTICLE})
        self._branch(block["any"], inside)

    def _run_statement(self, statement: Node, scope: _Scope) -> None:
        items, bodies = statement.items, statement.bodies
        match statement.kind:
            case "declare":
                self._declare(items[0], scope, self._values(items[1:], scope))
            case "declare-array":
                self._values(items[1:], scope)
                array = self._declare(items[0], scope, set())
                self._grow(array, {array} if _is_pointer(items[0].items[0]) else set())
            case "assign":
                self._assign(items[0], self._value(items[1], scope), scope)
            case "evaluate" if getattr(items[0], "kind", "") == "atomic-add":
                self._add_atomically(items[0], scope)
            case "evaluate":
                self._value(items[0], scope)
            case "scope":
                self._run(bodies[0], scope)
            case "if":
                self._value(items[0], scope)
                self._assigned = self._branch(bodies[0], scope) & self._branch(bodies[1], scope)
            case "loop" | "switch":
                self._value(items[0], scope)
                for body in bodies:
                    self._branch(body, replace(scope, may_break=True))
            case "case":
                self._branch(bodies[0], scope)
            case "continue" | "fail" | "label":
                pass
            case "break" if scope.may_break:
                pass
            case "goto" if items[0] in scope.labels:
                pass
            case "return" if scope.may_return:
                self._grow(scope.call.result, self._values(items, scope))
            case "break" | "goto" | "return":
                raise Doubt("jumps out of a per-particle block, or into one")
            case "print" if scope.is_in_block:
                self._load(self._values(items[1:], scope), "i8")
            case "print":
                raise Doubt("prints outside a per-particle block")
            case "refuse":
                raise Doubt("calls a library, or does something else that only host code may")
            case other:
                raise Doubt(f"has a statement of the kind '{other}'")

    def _assign(self, place: Any, value: set[_Target], scope: _Scope) -> None:
        targets = self._place(place, scope)
        for target in targets:
            if isinstance(target, _Local):
                self._grow(target, value)
                if isinstance(place, str) and scope.is_in_block and not target.is_in_block:
                    self._has_grown |= not target.is_scratch
                    target.is_scratch = True
                    # A `goto` might pass the assignment.
                    self._assigned |= set() if scope.labels else {target}
                    return
        self._store(targets, scope)

    def _store(self, targets: set[_Target], scope: _Scope) -> None:
        for target in targets:
            if isinstance(target, _Local):
                if scope.is_in_block and not target.is_in_block:
                    raise Doubt("changes, in a per-particle block, memory from outside it")
            elif isinstance(target, _Data):
                raise Doubt("changes its own data")
            elif target == _GLOBAL:
                raise Doubt("changes a global or static variable")
            elif not isinstance(target, _Coordinate):
                raise Doubt("changes memory that is not its particle's own")

    def _add_atomically(self, addition: Node, scope: _Scope) -> None:
        targets = self._value(addition.items[1], scope)
        self._values(addition.items[2:], scope)
        fields = {target for target in targets if isinstance(target, _Data) and target.name}
        if not scope.is_in_block or "by" in addition.attributes or targets != fields:
            raise Doubt("has an atomic operation other than a particle's addition to a field")
        self._note(self._added, fields)

    def _note(self, accesses: set[_Data], data: set[_Data]) -> None:
        accesses |= data
        if self._added & self._read or (self._added and _Data() in self._read):
            raise Doubt("may read what `atomicAdd` changes")

    # Expressions

    def _values(self, expressions: list[Any], scope: _Scope) -> set[_Target]:
        return set().union(*(self._value(each, scope) for each in expressions))

    def _value(self, expression: Any, scope: _Scope) -> set[_Target]:
        """Returns what the pointers in a value may point to."""
        if isinstance(expression, str):
            local = self._local(expression, scope)
            if local.is_scratch and local not in self._assigned:
                name = expression[1:].partition(".")[0]
                raise Doubt(f"carries '{name}' from one particle to others")
            return set(local.holds)
        kind, (type_, *operands) = expression.kind, expression.items
        if kind in _PLACES:
            return self._load(self._place(expression, scope), type_)
        if kind in _OPERATORS or kind == "math":
            self._values(operands[kind == "math" :], scope)
            return set()
        match kind:
            case "int" if _is_pointer(type_) and operands != ["0"]:
                return {_UNKNOWN}
            case "int" | "float" | "zero":
                return set()
            case "text":
                return {_GLOBAL}
            case "aggregate" | "select" | "convert":
                return self._values(operands, scope)
            case "address-of":
                return self._address(operands[0], scope)
            case "offset" | "difference":
                return self._offset(expression, scope)
            case "cast" | "bitcast":
                return self._cast(type_, operands[0], scope)
            case "call":
                return self._call(expression, scope)
            case "native" if operands[0].startswith('"offloadcc_new_'):
                self._values(operands[1:], scope)
                return {self._declare(expression, scope, set())}
            case "native" if operands[0].startswith('"offloadcc_delete_'):
                self._store(self._values(operands[1:], scope), scope)
                return set()
            case "atomic-add":
                raise Doubt("uses the result of an atomic operation")
        raise Doubt("calls a library, or a function whose code is not known")

    @staticmethod
    def _local(name: str, scope: _Scope) -> _Local:
        # The variables of a block's own loop are never declared.
        if name not in scope.call.locals:
            raise Doubt("uses its particle's place in the arrays")
        return scope.call.locals[name]

    def _address(self, place: Any, scope: _Scope) -> set[_Target]:
        targets = self._place(place, scope)
        if any(isinstance(target, _Local) and target.is_scratch for target in targets):
            raise Doubt("may carry a variable from one particle to others")
        return {_UNKNOWN if target == _COMMON else target for target in targets}

    def _place(self, place: Any, scope: _Scope) -> set[_Target]:
        """Returns what a place may be, or be a part of."""
        if isinstance(place, str):
            return {self._local(place, scope)}
        type_, *operands = place.items
        match place.kind:
            case "global":
                return {_GLOBAL}
            case "deref":
                targets = self._value(operands[0], scope)
                if any(isinstance(t, _Coordinate) and t.type != type_ for t in targets):
                    raise Doubt("reads a coordinate as another type")
                return targets
            case "field" if self._type(operands[0], scope) == _PARTICLE_TYPE:
                member = self._member(place, scope, among={_BEAM, _PARTICLE})
                if member and member.kind in _COMMON_MEMBERS:
                    return {_COMMON}
                raise Doubt("may use another particle, a place in the arrays or their length")
            case "field" | "index":
                whole = self._forms.get(self._type(operands[0], scope))
                if whole and "union" in whole.attributes and self._has_pointers(whole.items[0]):
                    raise Doubt("has a union with a pointer in it")
                self._values(operands[1:], scope)
                targets = self._address(operands[0], scope)
                return {_UNKNOWN if target in (_BEAM, _PARTICLE) else target for target in targets}
        # A part of a value, such as a call's result.
        return {self._declare(place, scope, self._value(place, scope))}

    def _type(self, expression: Any, scope: _Scope) -> Any:
        if isinstance(expression, Node):
            return expression.items[0]
        return self._local(expression, scope).type

    def _member(self, place: Any, scope: _Scope, among: set[_Target]) -> Node | None:
        """Returns which member of a `LocalParticle` this is, if that is one of these."""
        if not isinstance(place, Node) or place.kind != "field":
            return None
        whole = place.items[1]
        if self._type(whole, scope) != _PARTICLE_TYPE or self._place(whole, scope) - among:
            return None
        return self._members[int(place.attributes.get("member", 0))]

    def _load(self, targets: set[_Target], type_: Any) -> set[_Target]:
        if targets & {_BEAM, _PARTICLE}:
            raise Doubt("copies a `LocalParticle`")
        if _UNKNOWN in targets:
            raise Doubt("follows a pointer that may point anywhere")
        self._note(self._read, {target for target in targets if isinstance(target, _Data)})
        if not self._has_pointers(type_):
            return set()
        return set().union(*(t.holds if isinstance(t, _Local) else {_UNKNOWN} for t in targets))

    def _offset(self, expression: Node, scope: _Scope) -> set[_Target]:
        type_, pointer, count = expression.items
        array, index = (self._member(each, scope, {_PARTICLE}) for each in (pointer, count))
        if array and index and index.kind == "ipart" and array.kind not in _COMMON_MEMBERS:
            return {_Coordinate(type_.items[-1])}
        targets = self._values([pointer, count], scope)
        if any(isinstance(t, _Coordinate) or t in (_BEAM, _PARTICLE) for t in targets):
            raise Doubt("computes with the address of a particle")
        return targets if expression.kind == "offset" else set()

    def _cast(self, type_: Any, operand: Any, scope: _Scope) -> set[_Target]:
        """No number stands for a pointer, so only pointers need following."""
        targets, old = self._value(operand, scope), self._type(operand, scope)
        if not _is_pointer(old):
            is_null = isinstance(operand, Node) and operand.items[1:] == ["0"]
            return {_UNKNOWN} if _is_pointer(type_) and not is_null else set()
        if not _is_pointer(type_):
            if type_ not in ("bool", "void"):
                raise Doubt("turns a pointer into a number")
            return set()
        is_local = any(isinstance(target, _Local) for target in targets)
        if is_local and any(self._has_pointers(each.items[-1]) for each in (old, type_)):
            raise Doubt("reads pointers as another type")
        return targets

    def _call(self, expression: Node, scope: _Scope) -> set[_Target]:
        type_, name, *operands = expression.items
        arguments = [self._value(operand, scope) for operand in operands]
        function, caller = self._forms[name], scope.call
        is_generated = function.attributes.get("file", "").endswith('_accessors.h"')
        if is_generated and name[1:] in self._accessors and arguments[0] == {_Data()}:
            data = _Data(self._accessors[name[1:]])
            if "_get_" in name:
                self._note(self._read, {data})
            return {data} if _is_pointer(type_) else set()
        outer: _Call | None = caller
        while outer and outer.function is not function:
            outer = outer.caller
        self._calls += 1
        if outer or self._calls > _MOST_CALLS:
            raise Doubt("is recursive, or makes too many calls to follow")
        callee = caller.callees.setdefault(expression, _Call(function, caller))
        location = self.location
        self._enter(callee, arguments, scope.is_in_block)
        self.location = location
        return set(callee.result.holds)
