"""Runs one file of rule cases: run_cases.py [--replay [--ends]] FILE SCRATCH

    // TARGETS: 12.9 13.2 msvc             for all cases, or for the one it stands in; names from ALIASES, or targets
    // FLAGS: -std=c++17 -arch=sm_80       likewise
    // UNEXPLAINED: name.cu                cases whose log says too little for `explain` to name the rule
    // UNKNOWN: name.cu                    cases that have an error which only the target's own headers could settle
    // STAND-IN: name.cu                   cases whose error on Windows may come of a stand-in, so it is not replayed
    //--- name.cu -arch=sm_60              a case, with flags of its own; a .h or .cuh is there to be included
    code;  // error[rule] on 13.2          the finding on this line, with exactly these targets, or `on all`
    // next: warning[rule] on msvc         the same for the line below
    // command: error[rule] on 11.8        a finding that has no line
    code;  // look-alike                   a line that resembles the fault; so does a case that expects nothing
    // fixed: text                         what the case must contain after --fix --unsafe-fixes

Any other finding, and any other file that is not fully analysed, fails the test. With --replay every case is also
compiled on the real toolchains, before and after its fixes, and must fail exactly where an error is predicted, with a
log from which `explain` names the same rule. The Windows front end may pass what only cl.exe refuses.
With --ends, of the releases of nvcc with GCC that have one prediction, only the first and last are run.
"""

import itertools
import json
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ALIASES = {
    "11.8": "nvcc@11.8+gcc@11",
    "12.2": "nvcc@12.2+gcc@12",
    "12.9": "nvcc@12.9+gcc@12",
    "13.2": "nvcc@13.2+gcc@12",
    "gcc13": "nvcc@12.9+gcc@13",
    "clang": "clang@19+cuda@12.2",
    "clang18": "clang@18+cuda@12.2",
    "msvc": "nvcc@13.0+msvc@19.44",
    "msvc12": "nvcc@12.2+msvc@19.38",
    "hip": "hip@5.7",
}
EXPECTATION = re.compile(r"// (next: |command: )?(error|warning|note)\[([\w-]+)\] on (.+?)(?= //|$)")
# A target without facts or headers is `unknown` whatever the code.
LIMIT_OF_TARGET = "so only some faults can be seen"
NOT_RUN = r"@1[12]\.\d+\+msvc|@13\.[1-9]\+msvc|windows|dpcpp|aarch64|hip@(?!5\.7|6\.4|7\.2)|nvcc@(11\.[0-7]|12\.5)"
KNOWLEDGE = Path(__file__).parent.parent / "knowledge"
NEED_MSVC = {path.stem for path in KNOWLEDGE.glob("*/*.toml") if 'shown-by = "msvc"' in path.read_text()}
problems = []


def setting(text, name, default):
    found = re.search(rf"^// {name}: (.*)", text, re.M)
    return shlex.split(found[1] if found else default)


def expand(names):
    return [ALIASES.get(name, name) for name in names]


def expectations(name, body, targets):
    for number, line in enumerate(body.splitlines(), 1):
        for place, severity, rule, names in EXPECTATION.findall(line):
            where = {"": (name, number), "next: ": (name, number + 1), "command: ": (None, None)}[place]
            yield (*where, severity, rule, frozenset(targets if names == "all" else expand(names.split())))


class Group:
    """Cases that share their targets and flags, and so one run."""

    def __init__(self, folder, targets, flags, cases, head):
        self.unexplained = setting(head, "UNEXPLAINED", "")
        self.stand_in = setting(head, "STAND-IN", "")
        self.unknown = set(setting(head, "UNKNOWN", "")) & set(cases)
        self.folder, self.targets, self.flags, self.cases = folder, targets, flags, cases

    def cuvet(self, *words, cases=None, targets=None):
        options = [f"--target={target}" for target in targets or self.targets]
        command = ["cuvet", *words, *(cases or self.cases), *options, "--format=json", "--", *self.flags]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode in (0, 1, 3), f"{shlex.join(command)}: {done.returncode}\n{done.stderr}"
        return json.loads(done.stdout)

    def check(self, is_fixed=False):
        report = self.cuvet("check")
        gaps = [entry for entry in report["unanalyzed"] if not entry["reason"].endswith(LIMIT_OF_TARGET)]
        problems.extend(f"{entry['file']}: {entry['reason']}" for entry in gaps if entry["file"] not in self.unknown)
        if not is_fixed:
            problems.extend(f"{name} is not unknown" for name in self.unknown - {entry["file"] for entry in gaps})
        return report["findings"]

    def ends(self, case, failing):
        def prediction(target):
            return failing.get((case, target)) if re.fullmatch(r"nvcc@[\d.]+\+gcc@1[12]", target) else target

        runs = [list(run) for _, run in itertools.groupby(self.targets, prediction)]
        return tuple(dict.fromkeys(target for run in runs for target in (run[0], run[-1])))

    def compile(self, failing):
        by_targets = defaultdict(list)
        for case in self.cases:
            by_targets[self.ends(case, failing) if "--ends" in sys.argv else self.targets].append(case)
        for targets, cases in by_targets.items():
            yield from self.cuvet("matrix", "--offline", cases=cases, targets=targets)["cells"]

    def replay(self, findings, stage):
        errors = [finding for finding in findings if finding["severity"] == "error"]
        failing = defaultdict(set)
        shown = set()
        for finding in errors:
            for key in ((s["file"], target) for s in finding["sources"] for target in s["targets"]):
                failing[key].add(finding["rule"])
                if "msvc" not in key[1] or (finding["evidence"] != "reported" and finding["rule"] not in NEED_MSVC):
                    shown.add(key)
        for cell in self.compile(failing):
            key = (cell["file"], cell["target"])
            if cell["result"] == "unavailable":
                if not re.search(NOT_RUN, cell["target"]) and cell["file"] not in self.stand_in:
                    problems.append(f"{stage} {key}: cannot be replayed: {cell['reason']}")
            elif cell["result"] == "pass" and key not in shown:
                continue
            elif (cell["result"] == "fail") != (key in failing):
                causes = [cause["message"] for cause in cell["causes"][:2]]
                problems.append(f"{stage} {key}: the real compiler says {cell['result']} {causes}")
            elif key in failing and cell["file"] not in self.unexplained:
                command = ["cuvet", "explain", "-", "--format=json", "--target", cell["target"]]
                done = subprocess.run(command, cwd=self.folder, input=cell["log"], capture_output=True, text=True)
                causes = json.loads(done.stdout)["causes"]
                if not causes or causes[0]["rule"] not in failing[key]:
                    told = [(cause["rule"], cause["message"][:200]) for cause in causes[:1]]
                    problems.append(f"{stage} {key}: check says {failing[key]}, explain says {told}")

    def fix(self, before, replay):
        self.cuvet("check", "--fix", "--unsafe-fixes", "--quick")
        after = self.check(is_fixed=True)
        problems.extend(f"still fixable: {f['file']}:{f['line']} {f['rule']}" for f in after if f["fix"])
        rules_left = {(f["file"], f["rule"]) for f in before if not f["fix"]}
        problems.extend(
            f"after the fix: {f['file']}:{f['line']} {f['message']}"
            for f in after
            if f["severity"] == "error" and (f["file"], f["rule"]) not in rules_left
        )
        if replay:
            self.replay(after, "fixed")


def main(source, folder, replay):
    head, *parts = re.split(r"^//--- (\S+)(.*)\n", source.read_text(), flags=re.M)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / ".git").mkdir(parents=True)
    bodies = dict(zip(parts[0::3], parts[2::3], strict=True))
    targets = {name: expand(setting(body + head, "TARGETS", "11.8 12.2 12.9 13.2")) for name, body in bodies.items()}
    by_command = defaultdict(list)
    for name, flags in zip(parts[0::3], parts[1::3], strict=True):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(re.sub(r"(?m)^// fixed: .*", "", bodies[name]))
        if name.endswith((".cu", ".cpp")):
            all_flags = setting(bodies[name] + head, "FLAGS", "-std=c++17 -arch=sm_80") + shlex.split(flags)
            by_command[tuple(targets[name]), tuple(all_flags)].append(name)
    groups = [Group(folder, *command, cases, head) for command, cases in by_command.items()]
    assert groups, "no cases"

    reports = [group.check() for group in groups]
    merged = defaultdict(set)
    for f in (finding for findings in reports for finding in findings):
        merged[f["file"] if f["line"] else None, f["line"], f["severity"], f["rule"]].update(f["targets"])
    wanted = defaultdict(set)
    for *key, names in (one for name, body in bodies.items() for one in expectations(name, body, targets[name])):
        wanted[tuple(key)].update(names)
    for key in merged.keys() | wanted.keys():
        if merged[key] != wanted[key]:
            problems.append(f"{key}: found on {sorted(merged[key])}, expected on {sorted(wanted[key])}")

    for group, findings in zip(groups, reports, strict=True):
        if replay:
            group.replay(findings, "as written")
    for group, findings in zip(groups, reports, strict=True):
        if any(finding["fix"] for finding in findings):
            group.fix(findings, replay)
    for name, body in bodies.items():
        text = (folder / name).read_text()
        missing = [line for line in re.findall(r"(?m)^// fixed: (.*)", body) if line not in text]
        problems.extend(f"{name} lacks `{line}` after the fix:\n{text}" for line in missing)


main(Path(sys.argv[-2]), Path(sys.argv[-1]), "--replay" in sys.argv)
sys.exit("\n".join(problems) or None)
