"""Installs conda-forge packages where there is no conda: STORE PREFIX [--no-deps] SPEC...

conda's own library, py-rattler, does the work. pip puts it into the store on first use.
"""

import asyncio
import contextlib
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

CHANNELS = ["conda-forge"]


def load_rattler(store: Path) -> Any:
    folder = store / f"rattler-{sys.implementation.cache_tag}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=store) as scratch:
            install = [sys.executable, "-I", "-m", "pip", "install", "--quiet", "--only-binary=:all:"]
            if subprocess.run([*install, f"--target={scratch}/part", "py-rattler>=0.15,<0.31"]).returncode != 0:
                sys.exit("there is no conda on PATH, and pip could not install py-rattler")
            # Another download may have got there first.
            with contextlib.suppress(OSError):
                Path(scratch, "part").rename(folder)
    sys.path.insert(0, str(folder))
    return importlib.import_module("rattler")


async def newest_build(rattler: Any, spec: str) -> Any:
    platforms = [str(rattler.Platform.current()), "noarch"]
    found = await rattler.Gateway().query(CHANNELS, platforms, [spec], recursive=False)
    records = [record for platform in found for record in platform]
    if not records:
        sys.exit(f"conda-forge has no {spec}")
    return max(records, key=lambda record: record.build_number)


async def main(store: str, prefix: str, *specs: str) -> None:
    rattler = load_rattler(Path(store))
    if specs[0] == "--no-deps":
        records = [await newest_build(rattler, spec) for spec in specs[1:]]
    else:
        # What the solution lacks is removed.
        present = ["==".join(path.stem.rsplit("-", 2)[:2]) for path in Path(prefix).glob("conda-meta/*.json")]
        records = await rattler.solve(CHANNELS, [*specs, *present], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    # rattler's threads sometimes crash an interpreter that is shutting down.
    os._exit(0)
