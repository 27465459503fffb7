"""C and C++ programs that each grow in one way. A function takes the size and returns the text."""

from collections.abc import Callable

HEADER = "#include <xobjects/headers/common.h>\n"


def each(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(k) + "\n" for k in range(count))


def kernel(iteration: str, before: str = "") -> str:
    return (
        f"{HEADER}{before}\nGPUKERN void all(int n, double *x, double *z) {{\n"
        f"VECTORIZE_OVER(i, n); double y = x[i];\n{iteration}\nx[i] = y; END_VECTORIZE; }}\n"
    )


def functions(n: int) -> str:
    return kernel(
        each(n, lambda k: f"f{k}(&y, z);"),
        each(n, lambda k: f"static void f{k}(double *y, double *z) {{ if (*y > z[{k}]) ++*y; }}"),
    )


def call_depth(n: int) -> str:
    chain = each(n, lambda k: f"static void f{k + 1}(double *y) {{ f{k}(y); *y = *y * *y + 1; }}")
    return kernel(f"f{n}(&y);", "static void f0(double *y) { ++*y; }\n" + chain)


def call_paths(n: int) -> str:
    """The number of paths through its calls doubles with each function."""
    chain = each(n, lambda k: f"static void f{k + 1}(double *y) {{ f{k}(y); if (*y) f{k}(y); }}")
    return kernel(f"f{n}(z + i);", "static void f0(double *y) { ++*y; }\n" + chain)


def mixes_of_spaces(n: int) -> str:
    """Each function is reached with every mix of spaces of its twelve pointers."""
    names = [f"p{k}" for k in range(12)]
    parameters, rest = ", ".join(f"double *{p}" for p in names), ", ".join(names[1:])
    chain = each(
        n,
        lambda k: (
            f"static void f{k + 1}({parameters}) {{ double own = *p0;"
            f" if (own) f{k}({rest}, &own); else f{k}({rest}, p0); }}"
        ),
    )
    first = f"static void f0({parameters}) {{ *p0 += *p11; }}\n"
    return kernel(f"f{n}({', '.join(['z + i'] * 12)});", first + chain)


def statements(n: int) -> str:
    return kernel(each(n, lambda k: f"double v{k} = y * z[{k}]; if (v{k} > {k}) y -= v{k};"))


def gathers(n: int) -> str:
    return kernel(each(n, lambda k: f"y += z[(i * {k + 2} + {k}) % n] * {k}.5;"))


def loops(n: int) -> str:
    return kernel(each(n, lambda k: f"for (int k = 0; k < y; ++k) y -= z[k + {k}];"))


def nesting(n: int) -> str:
    return kernel(
        each(n, lambda k: f"if (y > z[{k}]) for (int k = 0; k < n; ++k, --y)") + "y /= 2;"
    )


def cases(n: int) -> str:
    return kernel(f"switch ((int)y) {{ {each(n, lambda k: f'case {k}: y *= z[{k}]; break;')} }}")


def jumps(n: int) -> str:
    return kernel(each(n, lambda k: f"if (y > {k}) goto l{k}; y += z[{k}]; l{k}: y *= 2;"))


def pointer_chain(n: int) -> str:
    """Each pointer learns its space from one that is assigned later."""
    return kernel(
        each(n + 1, lambda k: f"double *p{k} = 0;")
        + f"for (int k = 0; k < n; ++k) {{ {each(n, lambda k: f'p{k} = p{k + 1};')} p{n} = &y; }}"
        + "y += *p0;"
    )


def fields(n: int) -> str:
    return kernel(
        "struct Wide w;"
        + each(n, lambda k: f"w.p{k} = {'&y' if k % 2 else 'z'};")
        + each(n, lambda k: f"y += *w.p{k};"),
        f"struct Wide {{ {each(n, lambda k: f'double *p{k};')} }};",
    )


def table(n: int) -> str:
    values = each(n, lambda k: f"{k}.5,")
    return kernel("y *= table[(int)y];", f"static const double table[] = {{ {values} }};")


def reductions(n: int) -> str:
    return kernel(each(n, lambda k: f"z[{k}] += y * {k};"))


def maps(n: int) -> str:
    body = each(n, lambda k: f"VECTORIZE_OVER(i, n); x[i] += z[i + {k}]; END_VECTORIZE;")
    return f"{HEADER}GPUKERN void all(int n, double *x, double *z) {{ {body} }}"


def kernels(n: int) -> str:
    return HEADER + each(
        n,
        lambda k: (
            f"GPUKERN void k{k}(int n, double *x)"
            f"{{ VECTORIZE_OVER(i, n); x[i] += {k}; END_VECTORIZE; }}"
        ),
    )


def globals_(n: int) -> str:
    return kernel(each(n, lambda k: f"y += g{k}[i];"), each(n, lambda k: f"double *g{k};"))


def classes(n: int) -> str:
    derived = each(
        n,
        lambda k: (
            f"struct D{k} : Base {{ double f(double y) override {{ return y + {k}; }} }} d{k};"
        ),
    )
    base = "struct Base { virtual double f(double) = 0; } *objects[9];\n"
    return kernel("y = objects[i % 9]->f(y);", base + derived)


def objects(n: int) -> str:
    """Each return leaves a scope of its own."""
    body = each(n, lambda k: f"{{ Guard g{{y}}; if (*y > {k}) return; *y *= 3; }}")
    guard = "struct Guard { double *p; ~Guard() { ++*p; } };\n"
    return kernel("work(&y);", f"{guard}static void work(double *y) {{ {body} }}")


def decompositions(n: int) -> str:
    """Eigen's SVD of a 3 by 3 matrix, once at the larger size and not at the smaller."""
    body = """
        Eigen::Map<Eigen::Matrix3d> m(z + 9 * i);
        Eigen::JacobiSVD<Eigen::Matrix3d> svd(m, Eigen::ComputeFullU | Eigen::ComputeFullV);
        m = svd.matrixU() * svd.matrixV().transpose();
        y = svd.singularValues()[0];"""
    return kernel(body * (n // 10), "#define EIGEN_DONT_VECTORIZE\n#include <eigen3/Eigen/Dense>")


# The program, the smaller of its two sizes, and its suffix.
PROGRAMS: dict[str, tuple[Callable[[int], str], int, str]] = {
    "functions": (functions, 200, ".c"),
    "call depth": (call_depth, 100, ".c"),
    "call paths": (call_paths, 20, ".c"),
    "mixes of spaces": (mixes_of_spaces, 14, ".c"),
    "statements": (statements, 30, ".c"),
    "gathers": (gathers, 30, ".c"),
    "loops": (loops, 100, ".c"),
    "nesting": (nesting, 10, ".c"),
    "cases": (cases, 100, ".c"),
    "jumps": (jumps, 200, ".c"),
    "pointer chain": (pointer_chain, 100, ".c"),
    "fields": (fields, 100, ".c"),
    "table": (table, 10000, ".c"),
    "reductions": (reductions, 30, ".c"),
    "maps": (maps, 50, ".c"),
    "kernels": (kernels, 100, ".c"),
    "globals": (globals_, 100, ".c"),
    "classes": (classes, 100, ".cpp"),
    "objects": (objects, 100, ".cpp"),
    "Eigen": (decompositions, 1, ".cpp"),
}
