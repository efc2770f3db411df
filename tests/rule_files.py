"""Holds that the name of each rule of `check` leads to one source, one knowledge entry and one test: rule_files.py ROOT

A rule can only report the name that it registers, or that of the entry whose [[trigger]] is being applied. So those
are the rules of `check`. Any other entry must be of use to `explain`, by a [[log]], or to code that names it.
"""

import re
import sys
from pathlib import Path

import tomllib

root = Path(sys.argv[1])
rules = root / "src/rules"
entries = {path.stem: path for path in root.glob("knowledge/*/*.toml")}
problems = []
if len(entries) != len(list(root.glob("knowledge/*/*.toml"))):
    problems.append("two families have an entry of one name")
for name, path in entries.items():
    if tomllib.loads(path.read_text())["summary"].endswith("."):
        problems.append(f"the summary of {name} ends in a full stop")


def registered_names():
    for source in rules.rglob("*.cpp"):
        names = set(re.findall(r'Rule\s+k\w+\(\s*"([^"]+)"', source.read_text()))
        if not names and not source.with_suffix(".h").exists():
            problems.append(f"{source} is neither a rule nor shared through a header")
        for name in names:
            if name not in entries:
                problems.append(f"{name} has no knowledge entry")
            elif source != (home := rules / entries[name].parent.name / f"{name.replace('-', '_')}.cpp"):
                problems.append(f"{name} belongs in {home}, not in {source}")
            yield name


def check_test(name):
    test = root / f"tests/rules/{name}.test"
    if not test.exists():
        problems.append(f"{name} has no test")
        return
    text = test.read_text()
    cases = re.findall(r"(?ms)^//--- \S+\.(?:cu|cpp)\b(.*?)(?=^//--- |\Z)", text)
    if f"[{name}] on " not in text:
        problems.append(f"{test} has no failing case")
    if "// look-alike" not in text and all(f"[{name}] on " in case for case in cases):
        problems.append(f"{test} has no look-alike")


tables = {name: tomllib.loads(path.read_text()) for name, path in entries.items()}
checked = set(registered_names()) | {name for name, table in tables.items() if "trigger" in table}
for name in sorted(checked):
    check_test(name)
problems += [f"{test} is no rule's test" for test in root.glob("tests/rules/*") if test.stem not in checked]
other_code = "".join(path.read_text() for path in root.glob("src/**/*.cpp") if rules not in path.parents)
for name in entries.keys() - checked:
    if "log" not in tables[name] and f'"{name}"' not in other_code:
        problems.append(f"nothing uses the entry {name}")
sys.exit("\n".join(problems) or None)
