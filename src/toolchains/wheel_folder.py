"""Unpacks one folder of a wheel: PACKAGE VERSION FOLDER DESTINATION.

A wheel of PyTorch or cuDNN has hundreds of megabytes of code beside its headers, so only the needed ranges are read.
"""

import io
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path
from typing import IO, Any

PLATFORMS = ["manylinux1", "manylinux2014", "manylinux_2_18", "manylinux_2_27", "manylinux_2_28"]
BLOCK = 4 << 20


class RemoteFile(io.RawIOBase):
    def __init__(self, url: str, size: int) -> None:
        self.url = url
        self.size = size
        self.position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self.position = offset + (0, self.position, self.size)[whence]
        return self.position

    def readinto(self, buffer: Any) -> int:
        end = min(self.position + len(buffer), self.size)
        if end <= self.position:
            return 0
        with request(self.url, self.position, end) as response:
            count: int = response.readinto(memoryview(buffer)[: end - self.position])
        self.position += count
        return count


def request(url: str, start: int, end: int) -> Any:
    return urllib.request.urlopen(
        urllib.request.Request(url, headers={"Range": f"bytes={start}-{end - 1}"}), timeout=180
    )


def find_url(package: str, version: str) -> str:
    """Asks pip, which knows the user's indexes."""
    command = [sys.executable, "-I", "-m", "pip", "index", "versions", "-vv", package, "--only-binary=:all:"]
    command += ["--ignore-requires-python", "--python-version=3.11", *(f"--platform={one}_x86_64" for one in PLATFORMS)]
    listing = subprocess.run(command, capture_output=True, text=True).stdout
    link = re.search(rf"Found link (\S+) .*version: {re.escape(version)}$", listing, re.MULTILINE)
    if not link:
        sys.exit(f"pip finds no wheel of {package} {version}")
    return link[1]


def open_url(url: str) -> IO[bytes]:
    with request(url, 0, 1) as response:
        if response.status == 206:
            return io.BufferedReader(RemoteFile(url, int(response.headers["Content-Range"].split("/")[1])), BLOCK)
        # This index sends whole files only.
        whole = tempfile.TemporaryFile()  # noqa: SIM115
        shutil.copyfileobj(response, whole)
        return whole


def main(package: str, version: str, folder: str, destination: str) -> None:
    with zipfile.ZipFile(open_url(find_url(package, version))) as wheel:
        members = [member for member in wheel.infolist() if member.filename.startswith(folder + "/")]
        for member in sorted(members, key=lambda one: one.header_offset):
            wheel.extract(member, destination)
    if not (Path(destination) / folder).is_dir():
        sys.exit(f"the wheel of {package} {version} has no {folder}")


if __name__ == "__main__":
    main(*sys.argv[1:])
