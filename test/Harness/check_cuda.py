"""Checks one run of a built program on CUDA: on the stand-in driver, or later in a pack."""

import argparse
import shutil
import sys
from pathlib import Path

from cases import Case


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", required=True)
    parser.add_argument("--work-dir", type=Path, required=True, help="emptied first")
    parser.add_argument("--cuda-stand-in", required=True, help="the stand-in driver's library")
    parser.add_argument("--pack", type=Path, help="saves the case in this folder instead")
    expectation = parser.add_mutually_exclusive_group(required=True)
    expectation.add_argument("--prints", help="the one line of its output")
    expectation.add_argument("--fails-with", help="a pattern in its one message")
    parser.add_argument("--env", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--file", action="append", default=[], type=Path, help="goes beside it")
    parser.add_argument("--alone", action="store_true", help="it needs the device to itself")
    parser.add_argument("--needs", help="a Python module")
    parser.add_argument("program", type=Path)
    parser.add_argument("arguments", nargs="*")
    options = parser.parse_args()

    case = Case(
        Path(options.name).relative_to(Path(__file__).resolve().parents[1]).as_posix(),
        [options.program.name, *options.arguments],
        output=options.prints and options.prints + "\n",
        error=options.fails_with,
        variables=dict(each.split("=", 1) for each in options.env),
        alone=options.alone,
        needs=options.needs,
    )
    shutil.rmtree(options.work_dir, ignore_errors=True)
    folder = case.save(options.pack or options.work_dir, [options.program, *options.file])
    stand_in = {
        "OFFLOADCC_TARGET": "cuda",
        "OFFLOADCC_CUDA_DRIVER": options.cuda_stand_in,
        "OFFLOADCC_NVRTC": options.cuda_stand_in,
    }
    if not options.pack and (fault := case.find_fault(folder, stand_in)):
        sys.exit(f"FAILED: the program {fault}")


if __name__ == "__main__":
    main()
