"""Holds what `cuvet check` predicts against what `cuvet matrix` finds, cell by cell."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import cuvet_json

# On another toolchain than the build's own, these are warnings, since its scripts may choose other flags there.
FLAG_RULES = {"header-needs-newer-standard", "unsupported-arch", "unsupported-flag", "unsupported-standard"}
FAILING = ("error", "warned", "unknown", "missed")


def cells_of(findings: list[Any], wanted: Callable[[Any], bool]) -> dict[tuple[str, str], Any]:
    return {
        (source["file"], target): finding
        for finding in filter(wanted, findings)
        for source in finding["sources"]
        for target in source["targets"]
    }


def is_for_front_end(finding: Any) -> bool:
    """Whether nvcc's Windows front end can judge it, with no cl.exe and none of Microsoft's headers."""
    is_of_library = finding["rule"].startswith(("msvc-library-", "msvc-standard-library"))
    return finding["severity"] == "error" and finding["evidence"] != "reported" and not is_of_library


def lacking_a_dependency(cells: list[Any]) -> set[str]:
    """The files that no compiler can judge on this machine, since each stops at a header that is not installed."""

    def lacks_header(cell: Any) -> bool:
        messages = [cell["reason"]] if "msvc" in cell["target"] else [cause["message"] for cause in cell["causes"]]
        return any(re.search("No such file|file not found", message) for message in messages)

    return {cell["file"] for cell in cells} - {cell["file"] for cell in cells if not lacks_header(cell)}


def score(folder: Path, paths: list[str], targets: list[str], depth: str, build: list[str]) -> Counter[str]:
    """Prints each disagreement and counts the outcomes. `build` says how to compile: `-p BUILD`, `-- FLAGS` or both."""

    def run(command: str, paths: list[str], targets: list[str], *more: str) -> Any:
        return cuvet_json(command, *paths, *(f"--target={one}" for one in targets), *more, *build, cwd=folder)

    check = run("check", paths, targets)
    errors = cells_of(check["findings"], lambda finding: finding["severity"] == "error")
    judged = cells_of(check["findings"], is_for_front_end)
    warned = cells_of(check["findings"], lambda finding: finding["rule"] in FLAG_RULES)
    unknown = {(entry["file"], target) for entry in check["unanalyzed"] for target in entry["targets"]}
    cells = run("matrix", paths, targets, f"--depth={depth}")["cells"]
    aside = lacking_a_dependency(cells)
    files = set(check["files"]) - aside
    tally = Counter(files=len(files), aside=len(aside), unanalysed=len({file for file, _ in unknown} & files))
    tally["undecided"] = len({file for file, _ in unknown - errors.keys()} & files)
    for file in sorted(aside):
        print(f"{'aside':8} {file}")
    for cell in (cell for cell in cells if cell["file"] not in aside):
        file, target = key = cell["file"], cell["target"]
        result = cell["result"]
        # Some faults show only when code is generated.
        if result == "pass" and key in errors and depth != "full":
            result = run("matrix", [file], [target], "--depth=full")["cells"][0]["result"]
        if result == "pass" and key in errors and "msvc" in target and key not in judged:
            outcome, blamed = "beyond", errors[key]
        elif result == "pass":
            outcome, blamed = ("false", errors[key]) if key in errors else ("pass", None)
        elif result == "fail" and key not in errors:
            outcome, blamed = (
                "warned" if key in warned else "unknown" if key in unknown else "missed",
                cell["causes"][0],
            )
        else:
            outcome, blamed = "error" if result == "fail" else result, None
        tally[outcome] += 1
        if blamed:
            print(f"{outcome:8} {target} {file}: {blamed['file']}:{blamed['line']}: {blamed['message']}")
        elif outcome == "unavailable":
            print(f"{outcome:8} {target} {file}: {cell['reason']}")
    return tally


def share(part: int, whole: int) -> str:
    return f"{part}/{whole}" + (f" ({part / whole:.1%})" if whole else "")


def print_score(tally: Counter[str]) -> None:
    right, failing = tally["error"], sum(tally[outcome] for outcome in FAILING)
    print(f"{failing + tally['pass'] + tally['false']} cells compiled, {tally['unavailable']} unavailable")
    print(f"{failing} fail:", ", ".join(f"{tally[outcome]} {outcome}" for outcome in FAILING))
    print(f"precision {share(right, right + tally['false'])}")
    print(f"recall {share(right, failing)}; with the warnings about flags {share(right + tally['warned'], failing)}")
    if tally["beyond"]:
        print(f"cells with an error that only cl.exe could judge: {tally['beyond']}")
    print(f"files not fully analysed: {share(tally['unanalysed'], tally['files'])}")
    print(f"files that are `unknown` on some target: {share(tally['undecided'], tally['files'])}")
    print(f"files set aside for a header that this machine lacks: {tally['aside']}", flush=True)
