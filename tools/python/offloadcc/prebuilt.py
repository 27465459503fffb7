"""Keeps libraries that were built ahead of time for many classes, and finds one for a kernel.

A library serves any program that has its settings, and some of its classes and kernels. A line
numbers its classes in its own way, so a prebuilt `track_line` takes a table of cases in place of
its first argument, which xtrack does not use.
"""

import copy
import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

import xobjects as xo

from .cache import Product
from .entries import entry_name, entry_parameters
from .library import Built, Recipe
from .source import Program, line_classes

# Elements, and the other classes, whose headers cannot all stand in one file with theirs. Those of
# xcoll call a library, and a kernel that does needs the runtime.
Group = Literal["elements", "xcoll", "others"]

_SWITCH = re.compile(r"switch\(elem_type\)\{.*\} //switch", re.DOTALL)


def _contents(program: Program, descriptions: Sequence[xo.Kernel]) -> set[str]:
    # The list of a line's elements is read alike whatever their classes are.
    texts = [piece.text for piece in program.of_classes if "ElementRef" not in piece.name]
    texts += [f"{entry_name(each)}({entry_parameters(each)})" for each in descriptions]
    return {hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in texts}


def _settings(recipe: Recipe) -> list[object] | None:
    """What a library must have been built with, if the program can use a prebuilt one."""
    program = recipe.program
    skeleton = "".join(_SWITCH.sub("", piece.text) for piece in program.sources)
    is_known = all(each.__module__.startswith("xtrack.") for each in program.transforms)
    if not is_known or not program.specialize or len(re.findall(r"\bbuffer\b", skeleton)) > 1:
        return None
    # A line's settings come in any order, and one that is off may be missing.
    config = sorted(p.text for p in program.headers if not re.fullmatch(r"#undef \w+", p.text))
    options = [recipe.target, recipe.form, recipe.is_cxx, recipe.compiler.math, recipe.link_flags]
    files = [program.flags, sorted(program.include_folders)]
    return [*recipe.compiler.identity(), *options, *files, config, skeleton]


def prebuild(recipe: Recipe, descriptions: Sequence[xo.Kernel], group: Group) -> None:
    if not (settings := _settings(recipe)):
        raise ValueError("offloadcc cannot prebuild the kernels of this release of xtrack")
    program = copy.copy(recipe.program)
    program.source = program.source.replace(
        "switch(elem_type){", "switch(((const int32_t *)buffer)[elem_type]){"
    )
    built = replace(recipe, program=program).build(descriptions, may_be_slow=False)
    cases = [cls.__name__ for cls in line_classes(descriptions)]
    index = {"contents": sorted(_contents(program, descriptions)), "cases": cases}
    cache, key, text = recipe.compiler.cache, [group, *settings], json.dumps(index).encode()
    cache.store([*key, index], Product(built.library, built.inputs))
    if built.emitted:
        cache.store([*key, index, "emitted"], Product(built.emitted))
    cache.store(key, Product(text))


def find(recipe: Recipe, descriptions: Sequence[xo.Kernel]) -> Built | None:
    if not (settings := _settings(recipe)):
        return None
    cache, contents = recipe.compiler.cache, _contents(recipe.program, descriptions)
    wanted = [cls.__name__ for cls in line_classes(descriptions)]
    for group in get_args(Group):
        key = [group, *settings]
        if not (text := cache.find(key)):
            continue
        index = json.loads(text.content)
        has_all = contents <= set(index["contents"]) and set(wanted) <= set(index["cases"])
        if has_all and (library := cache.find([*key, index])):
            emitted = cache.find([*key, index, "emitted"])
            cases = [index["cases"].index(name) for name in wanted]
            source = emitted.content if emitted else None
            return Built(library.content, source, library.inputs, cases=cases)
    return None
