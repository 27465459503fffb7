"""Prints the benchmarks' tables."""


def print_table(rows: list[list[str]]) -> None:
    """Prints Markdown that also lines up in a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for label, *cells in [rows[0], rule, *rows[1:]]:
        padded = [label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]
        print("| " + " | ".join(padded) + " |")


# A case's name, and its time in two forms.
Pair = tuple[str, float, float]


def read_pairs(lines: list[str]) -> list[Pair]:
    """Reads what a benchmark's program prints, with tabs between the fields."""
    fields = (line.split("\t") for line in lines)
    return [(name, float(first), float(second)) for name, first, second in fields]


def print_ratios(headings: list[str], pairs: list[Pair]) -> None:
    rows = [[name, f"{a:.2f}", f"{b:.2f}", f"{a / b:.3f}"] for name, a, b in pairs]
    print_table([[*headings, "Ratio"], *rows])
