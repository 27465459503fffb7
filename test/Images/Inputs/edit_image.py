"""edit_image.py [--seal] IN OUT [OLD NEW]...: replaces text inside a program's images.

It first checks their checksums, by the rule in docs/images.md. With --seal it writes new ones.
"""

import re
import struct
import sys
import zlib
from pathlib import Path


def sealed(program: bytes) -> bytes:
    result = bytearray(program)
    starts = [found.start() for found in re.finditer(b"\x10\xff\x10\xad\1", program)]
    assert starts
    for start in starts:
        container = program[start:]
        (entry,) = struct.unpack_from("<Q", container, 16)
        table, count, payload, size = struct.unpack_from("<4Q", container, entry + 8)
        offsets = struct.unpack_from(f"<{2 * count}Q", container, table)
        texts = [container[at : container.index(0, at) + 1] for at in offsets]
        keys = dict(zip(texts[::2], texts[1::2], strict=True))
        del keys[b"checksum\0"]
        summed = b"".join(key + keys[key] for key in sorted(keys)) + container[payload:][:size]
        place = start + offsets[texts.index(b"checksum\0") + 1]
        result[place : place + 9] = b"%08x\0" % zlib.crc32(summed)
    return bytes(result)


seals = sys.argv[1] == "--seal"
source, output, *edits = sys.argv[1 + seals :]
program = Path(source).read_bytes()
assert program == sealed(program)
for old, new in zip(edits[::2], edits[1::2], strict=True):
    assert len(old) == len(new) and old.encode() in program
    program = program.replace(old.encode(), new.encode())
Path(output).write_bytes(sealed(program) if seals else program)
Path(output).chmod(0o755)
