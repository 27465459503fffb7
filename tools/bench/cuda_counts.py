"""Prints the registers, spills and instructions of our CUDA beside the hand-written kernels'."""

import argparse
import importlib.metadata
import re
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from kernel_programs import HERE, KERNELS, execute

NVCC = str(importlib.metadata.distribution("nvidia-cuda-nvcc").locate_file("nvidia/cu13/bin/nvcc"))
REPORT = re.compile(
    r"Compiling entry function '(\w+)'.*?(\d+) bytes spill stores.*?Used (\d+) registers", re.DOTALL
)
INSTRUCTION_BYTES = 16
NOP = b"\x18\x79"


@dataclass(frozen=True)
class Counts:
    registers: int
    spilled_bytes: int
    instructions: int


def sections(elf: bytes) -> dict[str, bytes]:
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    entry_size, count, names = struct.unpack_from("<HHH", elf, 0x3A)
    headers = [struct.unpack_from("<I20xQQ", elf, table + i * entry_size) for i in range(count)]
    strings = elf[headers[names][1] :]
    return {
        strings[name : strings.index(0, name)].decode(): elf[offset : offset + size]
        for name, offset, size in headers
    }


def count_instructions(code: bytes) -> int:
    """Leaves out the padding, and includes the subroutines that the kernel calls."""
    return sum(not code.startswith(NOP, at) for at in range(0, len(code), INSTRUCTION_BYTES))


def count_kernels(source: Path, architecture: str, folder: Path) -> dict[str, Counts]:
    cubin = folder / "counted.cubin"
    report = subprocess.check_output(
        [NVCC, "-w", "-cubin", f"-arch={architecture}", "-Xptxas=-v", source, "-o", cubin],
        stderr=subprocess.STDOUT,
        text=True,
    )
    code = sections(cubin.read_bytes())
    return {
        name: Counts(int(registers), int(spilled), count_instructions(code[f".text.{name}"]))
        for name, spilled, registers in REPORT.findall(report)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--architecture", default="sm_90")
    architecture = parser.parse_args().architecture
    print(f"For {architecture}, offloadcc / by hand")
    print(f"{'':14}{'registers':>14}{'spilled bytes':>16}{'instructions':>16}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        by_hand = count_kernels(HERE / "cuda/kernels.cu", architecture, folder)
        for kernel in KERNELS:
            source = folder / "ours.cu"
            execute("offloadcc", "--emit-source=cuda", HERE / f"kernels/{kernel}.c", "-o", source)
            ours = count_kernels(source, architecture, folder)[f"{kernel}_launch1_once"]
            theirs = by_hand[kernel]
            print(
                f"{kernel:14}{ours.registers:9} / {theirs.registers:<3}"
                f"{ours.spilled_bytes:10} / {theirs.spilled_bytes:<3}"
                f"{ours.instructions:10} / {theirs.instructions}"
            )


if __name__ == "__main__":
    main()
