"""Prints the benchmarks' tables."""


def print_table(rows: list[list[str]]) -> None:
    """Prints Markdown that also lines up in a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for label, *cells in [rows[0], rule, *rows[1:]]:
        padded = [label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]
        print("| " + " | ".join(padded) + " |")
