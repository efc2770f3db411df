"""Holds that each folder of src/ includes only those above it in docs/architecture.md: layout.py ROOT"""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
table = (root / "docs/architecture.md").read_text().partition("## Folders")[2].partition("\n## ")[0]
order = re.findall(r"(?m)^\| `([\w/]+)` \|", table)


def folder_of(path):
    return next((folder for folder in order if path.startswith(folder + "/")), None)


def problems():
    for source in sorted([*root.glob("src/**/*.cpp"), *root.glob("src/**/*.h")]):
        name = source.relative_to(root / "src").as_posix()
        own = folder_of(name)
        if own is None:
            yield f"{name} is in a folder that the table lacks"
            continue
        text = source.read_text()
        for header in re.findall(r'(?m)^#include "(.+)"', text):
            other = folder_of(header)
            are_two_jobs = other != own and own.startswith("jobs/") and header.startswith("jobs/")
            if other is None or order.index(other) > order.index(own) or are_two_jobs:
                yield f"{name} may not include {header}"
        if "llvm::outs()" in text and own not in ("support", "report", "cli"):
            yield f"{name} prints, where it should return a value"


sys.exit("\n".join(problems()) or None)
