"""What the benchmarks share: real projects from Debian's sources, and timed runs."""

import json
import os
import re
import resource
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CUVET = os.path.abspath(os.environ.get("CUVET", ROOT / "build/bin/cuvet"))
SOURCES = Path(os.environ.get("CUVET_BENCH_SOURCES", Path.home() / ".cache/cuvet-bench"))
FAISS_FLAGS = ["-std=c++17", "-arch=sm_80", "-I."]


@dataclass
class Run:
    cpu: float
    wall: float
    peak_megabytes: float
    output: str


def timed(command: list[str], cwd: Path, stdin: str = "", statuses: tuple[int, ...] = (0,), **env: str) -> Run:
    """Runs a command, counting the time of all its descendants and the memory of the largest."""
    start = time.monotonic()
    with subprocess.Popen(
        command, cwd=cwd, env=os.environ | env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.write(stdin)
        process.stdin.close()
        output = process.stdout.read()
        usage: resource.struct_rusage
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        raise SystemExit(f"{command[0]} ended with status {os.waitstatus_to_exitcode(status)}")
    return Run(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024, output)


def cuvet_json(*arguments: str, cwd: Path) -> Any:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    command = [CUVET, *arguments[:end], "--format=json", *arguments[end:]]
    return json.loads(timed(command, cwd, statuses=(0, 1, 3)).output)


def first_errors(*arguments: str, cwd: Path) -> dict[str, dict[str, str]]:
    """Runs `matrix`. For each target, gives each file's first error or an empty string."""
    errors: dict[str, dict[str, str]] = defaultdict(dict)
    for cell in cuvet_json("matrix", *arguments, cwd=cwd)["cells"]:
        error = cell["causes"][0]["message"] if cell["causes"] else cell["reason"]
        errors[cell["target"]][cell["file"]] = errors[cell["target"]].get(cell["file"]) or error
    return errors


def debian_packages(*arguments: str) -> None:
    SOURCES.mkdir(parents=True, exist_ok=True)
    subprocess.run([ROOT / "scripts/debian-packages", *arguments], check=True, stdout=subprocess.DEVNULL)


def debian_source(package: str, version: str) -> Path:
    folder = SOURCES / f"{package}-{version}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory() as downloads:
            debian_packages("bookworm", "source", downloads, "--tar-only", "--download-only", package)
            for archive in sorted(Path(downloads).glob("*.orig*.tar.*"), reverse=True):
                # A package's further tarballs, such as OpenCV's orig-contrib, are folders of its tree.
                part = folder / archive.name.partition(".orig")[2].partition(".tar")[0].lstrip("-")
                part.mkdir(parents=True, exist_ok=True)
                subprocess.run(["tar", "xf", archive, "--strip-components=1", "-C", part], check=True)
    return folder


def debian_binary(suite: str, package: str) -> Path:
    """A binary package, unpacked and not installed."""
    folder = SOURCES / package
    if not folder.is_dir():
        with tempfile.TemporaryDirectory() as downloads:
            debian_packages(suite, "download", downloads, package)
            subprocess.run(["dpkg-deb", "-x", next(Path(downloads).glob("*.deb")), folder], check=True)
    return folder


def pypi_source(package: str, version: str) -> Path:
    """A source distribution, unpacked. pip would run its setup.py, so the index is asked directly."""
    folder = SOURCES / f"{package}-{version}"
    if not folder.is_dir():
        with urllib.request.urlopen(f"https://pypi.org/simple/{package}/") as index:
            link = re.search(rf'href="([^"#]*-{re.escape(version)}\.tar\.gz)', index.read().decode())
            assert link, f"PyPI has no source of {package} {version}"
        folder.mkdir(parents=True)
        with urllib.request.urlopen(urllib.parse.urljoin(index.url, link[1])) as archive:
            subprocess.run(["tar", "xz", "--strip-components=1", "-C", folder], input=archive.read(), check=True)
    return folder


def cuda_samples() -> Path:
    return debian_binary("bookworm", "nvidia-cuda-samples") / "usr/share/doc/nvidia-cuda-toolkit/examples"


def output_of(command: list[str]) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


def samples_commands() -> str:
    """What the samples' own Makefiles would run for sm_80, with the graphics libraries or without."""
    make = ["make", "--dry-run", "--always-make", "SMS=80", "SAMPLE_ENABLED=1", "EXEC=", "-C"]
    folders = sorted(path.parent for path in cuda_samples().glob("Samples/*/*/Makefile"))
    log = "".join(output_of([*make, str(folder)]) for folder in folders)
    # A dry run leaves these to the shell, and cuvet does not guess what they give.
    return re.sub(r"`(pkg-config [^`]*)`", lambda call: output_of(call[1].split()).strip(), log)


def sources_in(folder: Path) -> list[Path]:
    suffixes = {".cu", ".cuh", ".h", ".hpp", ".cpp", ".cc", ".c", ".inl", ".hu", ".tpp"}
    return sorted(path for path in folder.rglob("*") if path.suffix in suffixes and path.is_file())


def faiss() -> tuple[Path, list[str]]:
    """faiss 1.7.3 and the 62 CUDA files of its GPU library."""
    folder = debian_source("faiss", "1.7.3")
    files = (path.relative_to(folder) for path in folder.glob("faiss/gpu/**/*.cu"))
    return folder, sorted(str(path) for path in files if not {"test", "perf"} & set(path.parts))
