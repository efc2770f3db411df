"""Holds the reports of `check` against the schemas of their formats: schemas.py FOLDER-OF-SCHEMAS"""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema

folder = Path(sys.argv[1])
# GitLab publishes no package with its schema. These are the fields that its manual requires of a Code Quality report.
TEXT = {"type": "string", "minLength": 1}
LINES = {"required": ["begin"], "properties": {"begin": {"type": "integer", "minimum": 1}}}
GITLAB = {
    "type": "array",
    "items": {
        "required": ["description", "check_name", "fingerprint", "severity", "location"],
        "properties": {
            "description": TEXT,
            "check_name": TEXT,
            "fingerprint": TEXT,
            "severity": {"enum": ["info", "minor", "major", "critical", "blocker"]},
            "location": {
                "required": ["path", "lines"],
                "properties": {"path": {**TEXT, "not": {"pattern": "^[.]?/"}}, "lines": LINES},
            },
        },
    },
}


def report(form):
    return subprocess.run(["cuvet", "check", "--format", form], capture_output=True).stdout


sarif = json.loads(report("sarif"))
jsonschema.validate(sarif, json.loads(next(folder.glob("*/sarif-2.1.0*.json")).read_text()))
run = sarif["runs"][0]
assert {"error", "warning"} <= {result["level"] for result in run["results"]}
assert any("fixes" in result for result in run["results"])
assert any(result["relatedLocations"] for result in run["results"])
assert run["invocations"][0]["toolExecutionNotifications"]

issues = json.loads(report("gitlab"))
jsonschema.validate(issues, GITLAB)
assert len({issue["fingerprint"] for issue in issues}) == len(issues) > len(run["results"])

junit = report("junit")
xsd = next(folder.glob("*/testing/example_scripts/junit-10.xsd"))
subprocess.run(["xmllint", "--noout", "--schema", xsd, "-"], input=junit, check=True)
assert all(tag in junit for tag in (b"<failure", b"<skipped", b"<system-out"))
