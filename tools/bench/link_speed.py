"""Measures link time against the number of files, and compile time against Clang's.

Each time is the least CPU time of several rounds, with all the tools that a command starts. The
status is 1 if a program prints a wrong result.
"""

import argparse
import os
import resource
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ORDINARY = Path(__file__).resolve().parent / "ordinary"
COUNTS = (20, 50, 100, 200)

# Each file has the same private names, and calls the one at half its number.
PART = """
static int scale = {number};
static int step(const int *x) {{ return *x + scale; }}
int part{below}(const int *x);
int part{number}(const int *x) {{
  int own = step(x);
  return {result};
}}
"""
BLOCK = """
int block{number}(int x) {{
  __blockingoffload {{ x = part{below}(&x); }}
  return x;
}}
"""
MAIN = """
#include <stdio.h>
{declarations}
int main(void) {{
  int x = 1, sum = 0;
  {body}
  printf("%d\\n", sum);
}}
"""


def part(number: int) -> str:
    result = f"part{number // 2}(&own)" if number else "own"
    return PART.format(number=number, below=number // 2, result=result)


def one_block(count: int) -> list[str]:
    calls = "".join(f"sum += part{n}(&x);\n" for n in range(count))
    main = MAIN.format(
        declarations="".join(f"int part{n}(const int *);\n" for n in range(count)),
        body=f"__blockingoffload {{ {calls} }}",
    )
    return [main, *map(part, range(count))]


def block_in_each(count: int) -> list[str]:
    main = MAIN.format(
        declarations="".join(f"int block{n}(int);\n" for n in range(count)),
        body="".join(f"sum += block{n}(x);\n" for n in range(count)),
    )
    return [main, *(part(n) + BLOCK.format(number=n, below=n // 2) for n in range(count))]


SHAPES: dict[str, Callable[[int], list[str]]] = {
    "one block that reaches every file": one_block,
    "a block in each file": block_in_each,
}


def cpu_time(command: Sequence[object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compile_part(source: Path) -> Path:
    output = source.with_suffix(".o")
    subprocess.run(["offloadcc", "-O2", "-c", source, "-o", output], check=True)
    return output


def check_result(program: Path, sources: list[Path]) -> None:
    whole = program.with_name("sequential.c")
    whole.write_text(
        "".join(
            f"#define scale scale{n}\n#define step step{n}\n"
            f'#include "{source.name}"\n#undef scale\n#undef step\n'
            for n, source in enumerate(sources)
        )
    )
    sequential = whole.with_suffix("")
    subprocess.run(["clang-22", "-D__blockingoffload=", whole, "-o", sequential], check=True)
    on_cpu = os.environ | {"OFFLOADCC_TARGET": "cpu_openmp"}
    if subprocess.check_output([program], env=on_cpu) != subprocess.check_output([sequential]):
        sys.exit(f"{program} prints another result than the sequential program")


def link_times(folder: Path, rounds: int, counts: Sequence[int]) -> None:
    for label, shape in SHAPES.items():
        print(label)
        objects: dict[str, Path] = {}
        for count in counts:
            texts = shape(count)
            names = [f"main{count}", *(f"part{n}" for n in range(count))]
            sources = [folder / f"{name}.c" for name in names]
            new = {s: text for s, text in zip(sources, texts, strict=True) if s.stem not in objects}
            for source, text in new.items():
                source.write_text(text)
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                objects |= {each.stem: each for each in pool.map(compile_part, new)}
            program = folder / "program"
            command = ["offloadcc", *(objects[name] for name in names), "-o", program]
            seconds = min(cpu_time(command) for _ in range(rounds))
            check_result(program, sources)
            print(f"  {count:3} files: {seconds:6.2f} s, {seconds / count * 1e3:5.1f} ms a file")


def compile_times(folder: Path, rounds: int) -> None:
    print("compiling a file without offloading, against Clang")
    for source in sorted(ORDINARY.iterdir()):
        for level in ("-O0", "-O2"):
            flags = [level, "-c", source, "-o", folder / "ordinary.o"]
            if source.suffix == ".cpp":
                flags.append("-std=c++20")
            pairs = [
                (cpu_time(["offloadcc", *flags]), cpu_time(["clang-22", *flags]))
                for _ in range(rounds)
            ]
            ours, theirs = map(min, zip(*pairs, strict=True))
            print(
                f"  {source.name:15} {level}: {ours:5.2f} s against {theirs:5.2f} s, "
                f"ratio {ours / theirs:.2f}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="for the files that it makes")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--counts", type=int, nargs="+", default=COUNTS, help="numbers of files")
    parser.add_argument("--only", choices=["link", "compile"])
    options = parser.parse_args()
    folder = options.folder / "link"
    folder.mkdir(parents=True, exist_ok=True)
    if options.only != "compile":
        link_times(folder, options.rounds, options.counts)
    if options.only != "link":
        compile_times(folder, options.rounds)


if __name__ == "__main__":
    main()
