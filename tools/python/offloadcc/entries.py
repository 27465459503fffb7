"""Writes the entry through which Python calls a C function.

Only entries count as kernels, so the compiler sees just what they reach. An entry has the types of
the kernel's description, and C converts them, as it does for stock Xsuite.
"""

from collections.abc import Sequence

import xobjects as xo

from .source import Program, line_marker

_CONTEXT_MACROS = {
    "cpu_serial": "XO_CONTEXT_CPU_SERIAL",
    "cpu_openmp": "XO_CONTEXT_CPU_OPENMP",
    "opencl": "XO_CONTEXT_CL",
    "cuda": "XO_CONTEXT_CUDA",
}


def entry_name(description: xo.Kernel) -> str:
    return f"python_entry_{description.c_name}"


def is_pointer(argument: xo.Arg) -> bool:
    return bool(argument.pointer) or not hasattr(argument.atype, "_dtype")


def has_result(description: xo.Kernel) -> bool:
    return bool(description.ret) and description.ret.get_c_type() != "void"


def entry_arguments(description: xo.Kernel) -> list[xo.Arg]:
    """An entry returns nothing, and takes a place for the result last."""
    result = [xo.Arg(xo.Int8, pointer=True)] if has_result(description) else []
    return [*description.args, *result]


def entry_parameters(description: xo.Kernel, with_offsets: bool = False) -> str:
    """OpenCL cannot pass a pointer into a buffer, so for devices each comes with an offset."""
    pointer = "char *a{0}_, int64_t offset{0}_" if with_offsets else "void *a{0}_"
    declared = [
        pointer.format(i) if is_pointer(argument) else f"{argument.get_c_type()} a{i}_"
        for i, argument in enumerate(entry_arguments(description))
    ]
    return ", ".join(declared) or "void"


def _body(description: xo.Kernel, with_offsets: bool) -> str:
    pointer = "(a{0}_ + offset{0}_)" if with_offsets else "a{0}_"
    values = [
        f"OFFLOADCC_AS({argument.get_c_type()}, {pointer.format(i)})"
        if is_pointer(argument)
        else f"a{i}_"
        for i, argument in enumerate(description.args)
    ]
    call = f"{description.c_name}({', '.join(values)})"
    if not has_result(description):
        return f"{call};"
    result = description.ret.get_c_type()
    return f"*({result} *){pointer.format(len(values))} = ({result}){call};"


def write_entries(
    descriptions: Sequence[xo.Kernel], *, with_offsets: bool, empty: bool = False
) -> str:
    unique = {description.c_name: description for description in descriptions}
    return "".join(
        f"\n{line_marker(f'description of {name}')}"
        f"OFFLOADCC_ENTRY void {entry_name(each)}({entry_parameters(each, with_offsets)}) "
        f"{{ {'' if empty else _body(each, with_offsets)} }}\n"
        for name, each in unique.items()
    )


# xobjects gives each coordinate an array of its own, with an element for each particle.
SEPARATE_ARRAYS = """\
#ifdef XTRACK_PARTICLES_LOCAL_PARTICLE_SCALAR_H
typedef LocalParticle LocalParticle __attribute__((annotate("offloadcc.separate_arrays")));
#endif
"""


def only_in_context(
    context: str, program: Program, descriptions: Sequence[xo.Kernel], *, with_offsets: bool
) -> str:
    """Returns the program and its entries, hidden from the host's reading of the file.

    That saves a parse, and lets through source that was written for one context alone.
    """
    return (
        f"#ifdef {_CONTEXT_MACROS[context]}\n{program.text()}\n{SEPARATE_ARRAYS}"
        f"{write_entries(descriptions, with_offsets=with_offsets)}#else"
        f"{write_entries(descriptions, with_offsets=with_offsets, empty=True)}#endif\n"
    )
