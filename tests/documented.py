"""Runs the manual's `$ cuvet ...` lines on a copy of the example, and holds each JSON output against its schema."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema

root, scratch = map(Path, sys.argv[1:])
project = scratch / "particles"
# These take long, or files that only a reader has. Their flags are still checked against --help.
NOT_RUN = re.compile(r"cuvet toolchain (install|remove)|-p build|build/app|theirs\.json|--confirm|make ")


def fresh_project():
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(root / "examples/particles", project)
    for name in ("build.log", "fragment.txt"):
        (project / name).write_text('a.cu(1): error: identifier "cudaThreadExit" is undefined\n')
    commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first"
    subprocess.run(commit, shell=True, cwd=project, check=True)


count = 0
for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
    fresh_project()
    for line in re.findall(r"^\$ ([^#\n]*cuvet .*?)(?:\s+#.*)?$", page.read_text(), re.M):
        words = re.search(r"cuvet (toolchain \w+|\w+)", line)[1].split()
        usage = subprocess.check_output(["cuvet", *words, "--help"], text=True)
        for flag in re.findall(r" (--[a-z-]+)", line.partition(" -- ")[0]):
            assert flag in usage, f"{page.name}: {line}: no {flag}"
        if not NOT_RUN.search(line):
            done = subprocess.run(line, shell=True, cwd=project, capture_output=True, text=True)
            assert done.returncode in (0, 1, 3), f"{page.name}: {line}\n{done.stderr}"
            count += 1
assert count > 15, count

fresh_project()
(project / "old.cu").write_text("#if CUDART_VERSION < 9000\n#endif\nint refused = nothing;\n")
compile_old = ["old.cu", "--offline", "--depth=syntax", "-t"]
for command in (
    ["matrix", *compile_old, "nvcc@12.9+gcc@12"],
    ["bisect", *compile_old, "nvcc@12.9..13.2+gcc@12"],
    ["explain", "build.log"],
    ["port", "src", "--to=hip", "-o", "../hip"],
    *([name] for name in ("check", "doctor", "prune", "support")),
):
    output = subprocess.run(["cuvet", *command, "--format=json"], cwd=project, capture_output=True, text=True).stdout
    jsonschema.validate(json.loads(output), json.loads((root / f"docs/schemas/{command[0]}.json").read_text()))
subprocess.run(["cuvet", "check", "--write-baseline"], cwd=project, capture_output=True)
baseline = json.loads((project / "cuvet-baseline.json").read_text())
jsonschema.validate(baseline, json.loads((root / "docs/schemas/baseline.json").read_text()))
