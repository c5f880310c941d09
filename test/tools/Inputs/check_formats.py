"""Usage: check_formats.py REQSAN REPORTS SOURCE_ROOT

Reads the merged report of old_code.c in each format, as the programs that take it would.
"""

import json
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

reqsan, reports, root = sys.argv[1:]
[source] = Path(root).rglob("*.c")
path = str(source.relative_to(root))
KINDS = ["request-outlives-stack", "request-outlives-heap", "dead-frame-write"]


def merged(name: str) -> str:
    command = [reqsan, "report", reports, "--format", name, "--source-root", root]
    process = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    assert process.returncode == 66, process.returncode
    text = process.stdout.decode()
    assert not any(sign != "\n" and not sign.isprintable() for sign in text), name
    return text


document = json.loads(merged("json"))
assert document["verdict"] == "failed"
assert [entry["kind"] for entry in document["entries"]] == KINDS
stack, heap, _ = document["entries"]
assert (stack["count"], stack["rank_ranges"], stack["object"]["name"]) == (3, [[0, 2]], "header")
assert (heap["count"], heap["rank_ranges"]) == (1, [[1, 1]])
assert stack["object"]["file"].endswith(source.name)
assert (document["summary"]["checked"], document["summary"]["unchecked"]) == (4, 0)

sarif = json.loads(merged("sarif"))
assert sarif["version"] == "2.1.0"
[run] = sarif["runs"]
assert [result["ruleId"] for result in run["results"]] == KINDS
assert set(KINDS) <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
result = run["results"][0]
place = result["locations"][0]["physicalLocation"]
artifact = place["artifactLocation"]
assert (unquote(artifact["uri"]), place["region"]["startLine"]) == (path, 8)
assert not set(artifact["uri"]) & set(' <>"#&')
base = run["originalUriBaseIds"][artifact["uriBaseId"]]["uri"]
assert unquote(base) == f"file://{Path(root).resolve()}/"
origin = [frame["location"]["logicalLocations"][0] for frame in result["stacks"][0]["frames"]]
assert [frame["fullyQualifiedName"] for frame in origin] == ["post", "expect_header", "main"]
assert result["partialFingerprints"]["reqsan/v1"] == stack["fingerprint"]
steps = [step["location"] for step in result["codeFlows"][0]["threadFlows"][0]["locations"]]
assert [step["physicalLocation"]["region"]["startLine"] for step in steps] == [8, 18]

suite = ElementTree.fromstring(merged("junit")).find("testsuite")
assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("4", "3", "0")
assert [failure.get("type") for failure in suite.iter("failure")] == KINDS
assert suite.find("testcase").get("file") == path.replace("\x1b", "\\x1b")


class Page(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list) -> None:
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.text += data


page = Page(merged("html"))
assert not any(tag == "script" or {"src", "href"} & attrs.keys() for tag, attrs in page.elements)
assert path.replace("\x1b", "\\x1b") in page.text
assert "int header = 0;" in page.text
cells = [attrs.get("class") for tag, attrs in page.elements if tag == "i"]
assert cells[:6] == ["all", "all", "all", None, "all", None]

assert path.replace("\x1b", "\\x1b") + ":8: error" in merged("text")
