"""Prints a C program that passes one of the compiler's limits."""

import sys


def each(count, line):
    return "".join(line.format(k=k, next=k + 1) + "\n" for k in range(count))


def block(body):
    return f"void entry(double *x) {{ __blockingoffload {{ {body} }} }}"


CHAIN = "static void f{next}(double *x) {{ f{k}(x); }}"
FORK = "static void f{next}(double *x) {{ f{k}(x); f{k}(x); }}"
PROGRAMS = {
    "expression": block("*x = *x" + " + *x" * 20000 + ";"),
    "pointers": block("double " + "*" * 20000 + "p = 0; *x = p == 0;"),
    "calls": "static void f0(double *x) {}\n" + each(10000, CHAIN) + block("f10000(x);"),
    "loops": block("while (*x)" * 257 + "--*x;"),
    "members": "union U0 { double *p; };\n"
    + each(40, "union U{next} {{ union U{k} a, b; }};")
    + block("union U40 u; *x = sizeof u;"),
    "chains": "#include <liboffload>\n"
    "static void f0(double *x) { VECTORIZE_OVER(i, 9); x[i]++; END_VECTORIZE; }\n"
    + each(40, FORK)
    + block("f40(x);"),
    "notes": "double *g; static void f0(double *x) { g = x; }\n"
    + each(60, CHAIN)
    + block("double own; f60(&own);"),
}
print(PROGRAMS[sys.argv[1]])
