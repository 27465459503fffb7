"""Reads the text form of the compiler's IR, which docs/ir.md describes."""

import re
from dataclasses import dataclass, field
from typing import Any

_TOKEN = re.compile(r'[(){}]|(?:"[^"]*"|[^\s(){}"])+')


@dataclass(eq=False)
class Node:
    """`(KIND ITEM... :flag :attribute= VALUE {BODY}...)`. An item is a node or a word."""

    kind: str = ""
    items: list[Any] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    bodies: list[list["Node"]] = field(default_factory=list)


def read(text: str) -> list[Node]:
    forms: list[Node] = []
    nesting: list[Any] = [forms]
    tokens = iter(_TOKEN.findall(text))
    for token in tokens:
        inner = nesting[-1]
        if token in ")}":
            nesting.pop()
        elif token == "(":
            nesting.append(Node(next(tokens)))
            (inner if isinstance(inner, list) else inner.items).append(nesting[-1])
        elif token == "{":
            inner.bodies.append([])
            nesting.append(inner.bodies[-1])
        elif token.startswith(":"):
            inner.attributes[token.strip(":=")] = next(tokens) if token.endswith("=") else ""
        else:
            inner.items.append(token)
    return forms


def string(word: str) -> str:
    """Returns what a quoted word stands for."""
    code = word[1:-1].encode(errors="surrogateescape")
    code = re.sub(rb"\\([0-9A-F]{2})", lambda byte: bytes([int(byte[1], 16)]), code)
    return code.decode(errors="surrogateescape")


def matches(pattern: Any, item: Any, bound: dict[str, Any]) -> bool:
    """In a pattern, `%name` stands for one variable throughout, and `{(any)}` for any body.

    `bound` gets them by these names. Of the attributes, only a field's member counts.
    """
    if isinstance(pattern, list):
        if [getattr(each, "kind", None) for each in pattern] == ["any"]:
            return bound.setdefault("any", item) is item
        pairs = zip(pattern, item, strict=False)
        return len(pattern) == len(item) and all(matches(*pair, bound) for pair in pairs)
    if isinstance(pattern, Node):
        return (
            isinstance(item, Node)
            and pattern.attributes.get("member") == item.attributes.get("member")
            and matches(pattern.kind, item.kind, bound)
            and matches(pattern.items, item.items, bound)
            and matches(pattern.bodies, item.bodies, bound)
        )
    if pattern.startswith("%") and isinstance(item, str) and item.startswith("%"):
        return bool(bound.setdefault(pattern, item) == item)
    return bool(pattern == item)
