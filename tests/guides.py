"""Runs a guide's commands in a copy of its example, and holds them to the statuses and the output that it shows."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

root, scratch, name = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
guide = (root / f"docs/guides/{name}.md").read_text()
project = scratch / "project"
shutil.rmtree(scratch, ignore_errors=True)
shutil.copytree(root / re.search(r"`(examples/\w+)`", guide)[1], project)
(project / ".git").mkdir()
steps = re.findall(r"(?m)^\$ (.*?)(?: +# exits (\d))?\n((?:[^$`].*\n)*)", guide)
assert len(steps) >= 3, steps
for command, status, shown in steps:
    done = subprocess.run(command, shell=True, cwd=project, capture_output=True, text=True)
    assert done.returncode == int(status or 0), f"{command}: status {done.returncode}\n{done.stdout}{done.stderr}"
    assert shown in done.stdout, f"{command} does not print\n{shown}but\n{done.stdout}"
