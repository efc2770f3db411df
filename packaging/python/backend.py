"""Builds cuvet's wheel: the tree of `cmake --install`, which pip unpacks under the environment's prefix."""

import platform
import re
import subprocess
import tempfile
from pathlib import Path

from wheel.wheelfile import WheelFile  # type: ignore[import-not-found]

VERSION = re.findall(r'kVersion = "(.+)"', Path("src/support/version.h").read_text())[0]
METADATA = f"""Metadata-Version: 2.1
Name: cuvet
Version: {VERSION}
Summary: Tells you where CUDA code will not build
License: MIT
Requires-Python: >=3.9
Requires-Dist: pip>=22
Description-Content-Type: text/markdown

{Path("README.md").read_text()}"""


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as tree:
        prefix = Path(tree, f"cuvet-{VERSION}.data/data")
        subprocess.run(["make", "install", f"PREFIX={prefix}"], check=True)
        # A wheel has no links, and would hold each such library twice.
        for link in [path for path in prefix.glob("lib/cuvet/*") if path.is_symlink()]:
            link.resolve().replace(link)
        # It carries its other libraries, so it runs wherever glibc is as new as the one that it was built against.
        sysroots = [path.name.split("-")[2] for path in Path("build/dependencies/conda-meta").glob("sysroot_*")]
        glibc = sysroots[0] if sysroots else platform.libc_ver()[1]
        tag = f"py3-none-manylinux_{glibc.replace('.', '_')}_{platform.machine()}"
        name = f"cuvet-{VERSION}-{tag}.whl"
        information = Path(tree, f"cuvet-{VERSION}.dist-info")
        information.mkdir()
        (information / "METADATA").write_text(METADATA)
        (information / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: cuvet\nRoot-Is-Purelib: false\nTag: {tag}\n"
        )
        with WheelFile(Path(wheel_directory, name), "w") as wheel:
            wheel.write_files(tree)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"cuvet-{VERSION}.tar.gz"
    metadata = f"--add-virtual-file=cuvet-{VERSION}/PKG-INFO:{METADATA}"
    command = ["git", "archive", f"--prefix=cuvet-{VERSION}/", metadata, "-o", f"{sdist_directory}/{name}", "HEAD"]
    subprocess.run(command, check=True)
    return name
