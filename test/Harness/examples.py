"""Saves a page's examples, and what it says that they print, into a folder. Lists their names."""

import re
import sys
from pathlib import Path

page, folder = map(Path, sys.argv[1:])
folder.mkdir(parents=True, exist_ok=True)
example = re.compile(r"```cpp\n(// (\w+)\.cpp\n.*?)```\n\n```text\n(.*?)```", re.DOTALL)
for source, name, output in example.findall(page.read_text()):
    (folder / f"{name}.cpp").write_text(source)
    (folder / f"{name}.expected").write_text(output)
    print(name, end=" ")
print("of", page.read_text().count("```cpp"))
