"""edit_image.py IN OUT [OLD NEW]...: replaces text inside a program's images.

It first checks their checksums, by the rule in docs/images.md.
"""

import re
import struct
import sys
import zlib
from pathlib import Path


def check(container: bytes) -> None:
    (entry,) = struct.unpack_from("<Q", container, 16)
    table, count, payload, size = struct.unpack_from("<4Q", container, entry + 8)
    offsets = struct.unpack_from(f"<{2 * count}Q", container, table)
    texts = [container[at : container.index(0, at) + 1] for at in offsets]
    keys = dict(zip(texts[::2], texts[1::2], strict=True))
    stored = keys.pop(b"checksum\0")
    summed = b"".join(key + keys[key] for key in sorted(keys)) + container[payload:][:size]
    assert stored == b"%08x\0" % zlib.crc32(summed)


program = Path(sys.argv[1]).read_bytes()
starts = [found.start() for found in re.finditer(b"\x10\xff\x10\xad\1", program)]
assert starts
for start in starts:
    check(program[start:])
for old, new in zip(sys.argv[3::2], sys.argv[4::2], strict=True):
    assert len(old) == len(new) and old.encode() in program
    program = program.replace(old.encode(), new.encode())
Path(sys.argv[2]).write_bytes(program)
Path(sys.argv[2]).chmod(0o755)
