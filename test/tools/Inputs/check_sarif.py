"""Checks the SARIF on standard input for all that GitHub's code scanning requires."""

import json
import sys

[run] = json.load(sys.stdin)["runs"]
rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
for rule in rules.values():
    for text in ("shortDescription", "fullDescription", "help"):
        assert 0 < len(rule[text]["text"]) <= 1000, rule

alerts = set()
for result in run["results"]:
    assert result["ruleId"] in rules
    flows = [flow["threadFlows"][0]["locations"] for flow in result.get("codeFlows", [])]
    steps = [step["location"] for flow in flows for step in flow]
    for location in [result["locations"][0], *result.get("relatedLocations", []), *steps]:
        place = location["physicalLocation"]
        assert place["artifactLocation"]["uri"], location
        assert place["region"]["startLine"] >= 1, location
    alerts.add((result["ruleId"], result["partialFingerprints"]["primaryLocationLineHash"]))
assert len(alerts) == len(run["results"]) > 0
