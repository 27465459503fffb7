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
from .source import Program

# Elements, and the other classes, whose headers cannot all stand in one file with theirs. Those of
# xcoll call a library, and a kernel that does has slower atomics.
Group = Literal["elements", "xcoll", "others"]

_SWITCH = re.compile(r"switch\(elem_type\)\{.*\} //switch", re.DOTALL)


def _classes(descriptions: Sequence[xo.Kernel]) -> list[str]:
    """The classes of a line, by their numbers."""
    data = [a.atype for each in descriptions for a in each.args if a.name == "tracker_data"]
    return [cls.__name__ for each in data for cls in each.elements.ftype._itemtype._reftypes]


def _contents(program: Program, descriptions: Sequence[xo.Kernel]) -> set[str]:
    # The list of a line's elements is read alike whatever their classes are.
    texts = [piece.text for piece in program.of_classes if "ElementRef" not in piece.name]
    texts += [f"{entry_name(each)}({entry_parameters(each)})" for each in descriptions]
    return {hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in texts}


def _key(recipe: Recipe, group: Group) -> list[object] | None:
    program = recipe.program
    skeleton = "".join(_SWITCH.sub("", piece.text) for piece in program.sources)
    is_known = all(each.__module__.startswith("xtrack.") for each in program.transforms)
    if not is_known or not program.specialize or len(re.findall(r"\bbuffer\b", skeleton)) > 1:
        return None
    # A line's settings come in any order, and one that is off may be missing.
    settings = sorted(p.text for p in program.headers if not re.fullmatch(r"#undef \w+", p.text))
    options = [recipe.target, recipe.form, recipe.is_cxx, recipe.compiler.math, recipe.link_flags]
    files = [program.flags, sorted(program.include_folders)]
    return [group, *recipe.compiler.identity(), *options, *files, settings, skeleton]


def prebuild(recipe: Recipe, descriptions: Sequence[xo.Kernel], group: Group) -> None:
    key = _key(recipe, group)
    if not key:
        raise ValueError("offloadcc cannot prebuild the kernels of this release of xtrack")
    program = copy.copy(recipe.program)
    program.source = program.source.replace(
        "switch(elem_type){", "switch(((const int32_t *)buffer)[elem_type]){"
    )
    built = replace(recipe, program=program).build(descriptions, may_be_slow=False)
    index = {"contents": sorted(_contents(program, descriptions)), "cases": _classes(descriptions)}
    cache, text = recipe.compiler.cache, json.dumps(index).encode()
    cache.store([*key, index], Product(built.library, built.inputs))
    if built.emitted:
        cache.store([*key, index, "emitted"], Product(built.emitted))
    cache.store(key, Product(text))


def find(recipe: Recipe, descriptions: Sequence[xo.Kernel]) -> Built | None:
    return next(filter(None, (_find(recipe, descriptions, g) for g in get_args(Group))), None)


def _find(recipe: Recipe, descriptions: Sequence[xo.Kernel], group: Group) -> Built | None:
    key, cache = _key(recipe, group), recipe.compiler.cache
    if not key or not (text := cache.find(key)):
        return None
    index, wanted = json.loads(text.content), _classes(descriptions)
    has_all = _contents(recipe.program, descriptions) <= set(index["contents"])
    if not has_all or not set(wanted) <= set(index["cases"]):
        return None
    if not (library := cache.find([*key, index])):
        return None
    emitted = cache.find([*key, index, "emitted"])
    cases = [index["cases"].index(name) for name in wanted]
    return Built(library.content, emitted.content if emitted else None, library.inputs, cases=cases)
