"""fenced.py PAGE TEXT: prints the block of code in a page that holds the text."""

import re
import sys
from pathlib import Path

page, wanted = sys.argv[1:]
blocks = re.findall(r"^```\S*\n(.*?)^```", Path(page).read_text(), re.DOTALL | re.MULTILINE)
found = [block for block in blocks if wanted in block]
if len(found) != 1:
    sys.exit(f"{len(found)} blocks of {page} hold '{wanted}'")
print(found[0], end="")
