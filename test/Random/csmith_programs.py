"""Prints a program of Csmith's, with its work moved into device code.

usage: csmith_programs.py SEED FORM

Most of Csmith's programs store a local address in a global, which is refused. So only the first
form takes them as they are:

  globals   C. A block calls the first function, and the globals are the host's.
  outer     The same, from a Csmith that takes the address of no local.
  members   C++. Globals and functions become members of an object that a block declares.
  lanes     The same object in each iteration of a map, with integers that differ between them.
"""

import re
import subprocess
import sys
import tempfile

CXX = ["--lang-cpp", "--cpp11"]
OPTIONS = {
    "globals": [],
    "outer": ["--no-addr-taken-of-locals", "--max-funcs", "3"],
    "members": [*CXX, "--max-funcs", "3"],
    # A volatile access would keep the map scalar.
    "lanes": [*CXX, "--max-funcs", "2", "--max-array-dim", "2", "--no-volatiles"],
}

CLASS = """#include "xobjects/headers/common.h"
{types}
struct Program {{
int lane;
{members}
uint64_t hash = 0;
void transparent_crc(uint64_t value, const char *, int) {{ hash = (hash ^ value) * 0x100000001b3; }}
uint64_t run() {{
    int i, j, k;
    const int print_hash_value = 0;
{checksum}
    return hash;
}}
}};
"""
MAIN = {
    "members": """int main() {
  uint64_t hash = 0;
  __blockingoffload { Program program{0}; hash = program.run(); };
  printf("%lx\\n", hash);
}""",
    "lanes": """int main() {
  uint64_t hashes[43];
  __blockingoffload {
    VECTORIZE_OVER(i, 43); OFFLOADCC_SCHEDULE(lanes, 8);
    Program program{int(i % 3)};
    hashes[i] = program.run();
    END_VECTORIZE;
  };
  for (uint64_t hash : hashes) printf("%lx\\n", hash);
}""",
}


def as_class(text):
    types, rest = text.split("/* --- GLOBAL VARIABLES --- */")
    variables, rest = rest.split("/* --- FORWARD DECLARATIONS --- */")
    functions, main = rest.split("/* --- FUNCTIONS --- */")[1].split("int main (void)")
    # Csmith proves its programs safe for any values of their integers.
    variables = re.sub(r"^(static u?int\d+_t g_\d+ = .*?);", r"\1 ^ lane;", variables, flags=re.M)
    members = re.sub(r"^static ", "", variables + functions, flags=re.M)
    checksum = main[main.index("    func_1();") : main.index("    platform_main_end")]
    checksum = re.sub(r".*printf.*\n", "", checksum)
    return CLASS.format(types=types, members=members, checksum=checksum)


def main():
    seed, form = sys.argv[1:]
    # Csmith leaves a file in its working folder.
    with tempfile.TemporaryDirectory() as folder:
        command = ["csmith", "--seed", seed, "--no-argc", *OPTIONS[form]]
        text = subprocess.check_output(command, cwd=folder, text=True)
    if form in MAIN:
        print(as_class(text) + MAIN[form])
    else:
        print(text.replace("\n    func_1();", "\n    __blockingoffload { func_1(); };"))


if __name__ == "__main__":
    main()
