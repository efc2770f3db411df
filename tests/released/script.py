"""Uses each command and flag of cuvet 0.1.0 on the files that it stored, as a user's script would: script.py SCRATCH

0.1.0 passes this too. It wrote `stored/` and the dot file in it, and `interface.json` through this script's --record.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
scratch = Path(sys.argv[1]).resolve()
project = scratch / "project"
OLD, NEW = "nvcc@12.9+gcc@12", "nvcc@13.2+gcc@12"
WORK = "--jobs 2 --timeout 900"
COMPILE = f"{WORK} --offline --depth syntax"
used = {}
keys = {}


def key_paths(value, prefix=""):
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, prefix)}
    if not isinstance(value, dict):
        return set()
    return {path for key, item in value.items() for path in {prefix + key, *key_paths(item, f"{prefix}{key}.")}}


def run(status, line):
    words = shlex.split(line)
    done = subprocess.run(["cuvet", *words], cwd=project, capture_output=True, text=True)
    assert done.returncode == status, f"{line}: status {done.returncode}\n{done.stdout}{done.stderr}"
    command = " ".join(words[: 2 if words[0] == "toolchain" else 1])
    used.setdefault(command, set()).update(word.partition("=")[0] for word in words)
    if "--format json" not in line:
        return done.stdout
    document = json.loads(done.stdout)
    keys.setdefault(command, set()).update(key_paths(document))
    return document


def reset():
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(HERE / "project", project)
    shutil.copytree(HERE / "stored", scratch / "stored")
    shutil.copy(HERE / "stored/cuvet.toml", project)
    (project / "build.log").write_text("".join(f"nvcc -arch=sm_80 -c src/{name}.cu\n" for name in ("clock", "posix")))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        subprocess.run([*git, *words], cwd=project, check=True)


def use_stored_files():
    found = run(1, "check --format json")
    assert [target["name"] for target in found["targets"]] == [OLD, NEW, "nvcc@12.9+msvc"]
    assert {"removed-api", "posix-only", "math-constants"} <= {one["rule"] for one in found["findings"]}
    shutil.copy(HERE / "stored/cuvet-baseline.json", project)
    assert run(0, "check --format json")["findings"] == []
    assert len(run(1, "check --no-baseline --format json")["findings"]) == len(found["findings"])
    (project / "cuvet-baseline.json").unlink()
    run(0, "check --baseline ../stored/cuvet-baseline.json")

    merged = run(1, "matrix --merge ../stored/shard-1.json ../stored/shard-2.json --format json")
    assert [(cell["target"], cell["result"]) for cell in merged["cells"]] == [(OLD, "pass"), (NEW, "fail")]
    assert "clockRate" in merged["cells"][1]["causes"][0]["message"]
    assert "13.2" in run(0, "doctor --compare ../stored/doctor-12.9.json ../stored/doctor-13.2.json")

    # The record tells port's own output, which it replaces, from an edited file, which it keeps.
    ported = scratch / "stored/hip"
    (project / "src/clock.cu").write_text("void stop() { cudaDeviceReset(); }\n")
    (project / "src/posix.cu").write_text("__global__ void fill() {}\n")
    (ported / "posix.cu").write_text("// mine\n")
    run(3, "port src --to hip --output ../stored/hip")
    assert "stop() { hipDeviceReset" in (ported / "clock.cu").read_text()
    assert "khz" not in (ported / "clock.cu").read_text() and (ported / "posix.cu").read_text() == "// mine\n"
    run(0, "port src --to hip -o ../stored/hip --force --format json")
    assert "fill" in (ported / "posix.cu").read_text()


def use_check():
    for form in ("text", "concise", "github", "gitlab", "html", "junit", "markdown", "sarif"):
        assert "removed-api" in run(1, f"check --format {form}")
    run(0, f"check src/clock.cu --build build.log --target {OLD} --no-cache {WORK}")
    run(1, f"check src/clock.cu -p build.log -t {NEW} -j 1 -- -DUNUSED")
    assert "removed-api" in run(1, "check --statistics")
    assert run(0, "check --changed-since HEAD --format json")["files"] == []
    confirmed = run(1, f"check src/clock.cu -t {NEW} --confirm {COMPILE} --format json")
    assert confirmed["findings"][0]["evidence"] == "compiled"
    assert "+void stop() { cudaDeviceReset(); }" in run(1, f"check src/clock.cu -t {NEW} --diff")
    run(0, f"check src/clock.cu -t {NEW} --fix --unsafe-fixes")
    run(0, "check --write-baseline")
    run(0, "check")


def use_compilers():
    both = f"src/clock.cu -t {OLD} --target {NEW}"
    assert run(0, f"matrix {both} --build build.log {COMPILE} --shard 1/2 --no-cache --format json")["shard"] == "1/2"
    run(1, f"matrix {both} -p build.log -j 2 --offline --depth syntax --executor local --format junit")
    assert json.loads(run(0, f"matrix {both} --emit github"))["include"]
    # These reach the cluster's own programs, which slurm.test runs. Here there is no folder for them.
    run(2, f"matrix {both} --offline --executor slurm --shared build.log/none --tasks 2 --sbatch=--time=5")
    found = run(1, f"bisect src/clock.cu --target nvcc@12.9..13.2+gcc@12 --build build.log {COMPILE} --format json")
    assert found["last_good"] == OLD
    run(0, "bisect src/posix.cu -t nvcc@12.9..13.0+gcc@12 -p build.log -j 2 --offline --depth syntax --no-cache")
    run(0, f"port src/posix.cu --to hip -o ../confirmed --target hip@5.7 --confirm {COMPILE} --no-cache")
    run(0, "port src/posix.cu --to hip -o ../header -t hip@5.7 -j 1 --compat-header")


def use_others():
    run(0, f"support src/clock.cu --build build.log --target nvcc@12.9..13.0+gcc {WORK} --no-cache --format json")
    assert "12.9" in run(0, "support -p build.log -t nvcc@12.9..13.0+gcc -j 1 --format markdown")
    (project / "failed.log").write_text('a.cu(1): error: identifier "cudaThreadExit" is undefined\n')
    assert run(1, f"explain failed.log --target {NEW} --format json")["causes"][0]["rule"] == "removed-api"
    run(1, f"explain failed.log -t {NEW}")
    assert run(0, "api cudaThreadExit --format json")
    assert "removed-api" in run(0, "rule --format markdown") and run(0, "rule removed-api --format json")
    run(0, "compdb --build build.log --target clang@22+cuda@12.9 --output a.json --offline --format json")
    run(0, "compdb -p build.log -t clang@22+cuda@12.9 -o b.json --offline")
    assert all(run(0, f"generate {kind}") for kind in ("bash", "zsh", "fish", "man"))
    run(1, f"prune --target {OLD} --format json")
    assert "-#if CUDART_VERSION < 9000" in run(1, f"prune -t {OLD} --diff")
    run(0, f"prune -t {OLD} --fix --retire INLINE=__forceinline__")
    assert "INLINE" not in (project / "src/warp.cuh").read_text()
    (project / "cuvet.toml").unlink()
    run(0, f"init --target {OLD} -t {NEW} --format json")

    toolkit = next(one for one in run(0, "toolchain list --format json")["toolchains"] if one["name"] == "cuda@12.9")
    run(0, "toolchain install cuda@12.9 --with curand --format json")
    os.environ.update(CUDA_HOME=toolkit["root"], CUVET_TOOLCHAIN_DIR=str(scratch / "empty"))
    run(2, "toolchain remove cuda@12.9 --format text")
    (project / "old.log").write_text("nvcc -arch=sm_20 -c src/clock.cu\n")
    assert run(1, "doctor --build old.log --gpu sm_80 --driver-cuda 13.0 --format json")
    run(1, "doctor -p old.log")


def flags_of(command):
    usage = subprocess.check_output(["cuvet", *command.split(), "--help"], text=True)
    flags = {flag for line in re.findall(r"(?m)^  (-\S+)", usage) for flag in line.split(",")}
    return sorted(flags - {"-h", "--help"})


for use in (use_stored_files, use_check, use_compilers, use_others):
    reset()
    use()
rules = sorted(rule["name"] for rule in run(0, "rule --format json")["rules"])
if "--record" in sys.argv:
    flags = {command: flags_of(command) for command in used}
    recorded = {"flags": flags, "keys": {command: sorted(paths) for command, paths in keys.items()}, "rules": rules}
    (HERE / "interface.json").write_text(json.dumps(recorded, indent=1, sort_keys=True) + "\n")
released = json.loads((HERE / "interface.json").read_text())
for command, flags in released["flags"].items():
    assert not set(flags) - used[command], f"{command} was not run with {set(flags) - used[command]}"
# What doctor finds depends on the machine, so only its outer keys are held.
for command, paths in released["keys"].items():
    lost = {path for path in paths if command != "doctor" or "." not in path} - keys[command]
    assert not lost, f"{command} has lost {lost}"
assert not set(released["rules"]) - set(rules), set(released["rules"]) - set(rules)
