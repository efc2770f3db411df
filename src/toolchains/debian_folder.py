"""Unpacks one folder of Debian's packages: FOLDER DESTINATION SUITE,SUITE... PACKAGE=VERSION...

A package moves from suite to suite and gets a new revision each time, so it is asked for by the start of its version.
"""

import hashlib
import io
import lzma
import os
import re
import shutil
import sys
import tarfile
import urllib.error
import urllib.request
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

MIRROR = os.environ.get("DEBIAN_MIRROR", "https://deb.debian.org/debian").rstrip("/")
AR_MAGIC_SIZE = 8
AR_HEADER_SIZE = 60


def download(path: str) -> bytes:
    try:
        with urllib.request.urlopen(f"{MIRROR}/{path}", timeout=180) as response:
            content: bytes = response.read()
    except urllib.error.URLError as error:
        sys.exit(f"cannot download {MIRROR}/{path}: {error.reason}")
    return content


def records_in(suite: str, names: set[str]) -> Iterator[dict[str, str]]:
    index = lzma.decompress(download(f"dists/{suite}/main/binary-amd64/Packages.xz")).decode()
    for paragraph in index.split("\n\n"):
        if paragraph.partition("\n")[0].removeprefix("Package: ") in names:
            yield dict(re.findall(r"^(\S+): (.*)$", paragraph, re.MULTILINE))


def find(suites: list[str], wanted: dict[str, str]) -> list[dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for suite in suites:
        for record in records_in(suite, set(wanted) - set(found)):
            if record["Version"].startswith(wanted[record["Package"]] + "."):
                found[record["Package"]] = record
        if len(found) == len(wanted):
            return list(found.values())
    missing = ", ".join(f"{name} {version}" for name, version in wanted.items() if name not in found)
    sys.exit(f"Debian's {' and '.join(suites)} no longer have {missing}")


def payload_of(package: bytes) -> tarfile.TarFile:
    position = AR_MAGIC_SIZE
    while True:
        header = package[position : position + AR_HEADER_SIZE]
        size = int(header[48:58])
        position += AR_HEADER_SIZE
        if header.startswith(b"data.tar"):
            return tarfile.open(fileobj=io.BytesIO(package[position : position + size]))
        position += size + size % 2


def unpack(record: dict[str, str], folder: str, destination: Path) -> None:
    package = download(record["Filename"])
    if hashlib.sha256(package).hexdigest() != record["SHA256"]:
        sys.exit(f"{record['Filename']} is not the file that Debian's index lists")
    with payload_of(package) as payload:
        for member in payload:
            name = PurePosixPath(member.name)
            if not member.isfile() or not name.is_relative_to(folder) or ".." in name.parts:
                continue
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            with open(destination / name, "wb") as target:
                shutil.copyfileobj(payload.extractfile(member) or io.BytesIO(), target)


def main(folder: str, destination: str, suites: str, *packages: str) -> None:
    wanted = dict(package.split("=") for package in packages)
    for record in find(suites.split(","), wanted):
        unpack(record, folder, Path(destination))


if __name__ == "__main__":
    main(*sys.argv[1:])
