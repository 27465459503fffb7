"""Checks that new files have the form of release 0.1's: STORED_TRACE TRACE STORED_ENTRY ENTRY."""

import json
import sys
import zlib
from pathlib import Path


def fields_of_trace(file):
    return {
        (event["cat"], name, type(value))
        for event in json.loads(file.read_bytes())["traceEvents"]
        for name, value in {**event, **event["args"]}.items()
    }


def check_cache_entry(file):
    whole = file.read_bytes()
    magic, length, rest = whole[:-4].split(b"\n", 2)
    assert magic == b"offloadcc-cache 1" and 0 < int(length) < len(rest), file
    assert whole[-4:] == zlib.crc32(whole[:-4]).to_bytes(4, "little"), file


stored_trace, trace, stored_entry, entry = map(Path, sys.argv[1:])
lost = fields_of_trace(stored_trace) - fields_of_trace(trace)
assert not lost, lost
check_cache_entry(stored_entry)
check_cache_entry(entry)
