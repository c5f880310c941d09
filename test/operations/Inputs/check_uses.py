"""Usage: check_uses.py ROWS LOGS REPORTS. Compares what each use expected with what was reported.

A rank's log is its standard error, where each attempt announces itself before it runs. The errors
there come in the same order as those in the rank's JSON file.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from jobs import read_records

HEADLINE = re.compile(r"==\d+==(ERROR|WARNING): ReqSan")
WITHOUT_BUFFERS = {"MPI_Ibarrier", "MPI_Barrier_init", "MPIX_Barrier_init"}
# A flush uses no buffer either. One that is never completed is among the cases.
FLUSHES = {"MPI_Buffer_iflush", "MPI_Comm_iflush_buffer", "MPI_Session_iflush_buffer"}


@dataclass
class Attempt:
    call: str
    victim: str  # empty in a correct use
    description: str
    reported: list[str] = field(default_factory=list)

    @property
    def expected(self) -> list[str]:
        if not self.victim:
            return []
        if self.call in WITHOUT_BUFFERS:
            return [f"request-leak {self.call}"]
        return [f"request-outlives-heap {self.call} {self.victim}"]


def summary_of(record: dict) -> str:
    words = [record["kind"]]
    for operation in record["operations"]:
        if operation["call"] != "MPI_Start":
            words += filter(None, [operation["call"], operation["argument"]])
    return " ".join(words)


def attempts_in(log: Path, records: list[dict]) -> Iterator[Attempt]:
    own = [record for record in records if record["pid"] == int(log.stem)]
    if [record["unchecked"] for record in own if record["kind"] == "summary"] != [0]:
        sys.exit(f"{log}: the rank did not end well, or left operations unchecked")
    findings = (record for record in own if record["severity"] != "note")
    attempt = Attempt("", "", "before the first use")
    for line in log.read_text().splitlines():
        if line.startswith("attempt|"):
            yield attempt
            attempt = Attempt(*line.split("|")[1:])
        elif HEADLINE.match(line):
            attempt.reported.append(summary_of(next(findings)))
    yield attempt


def main() -> int:
    rows, logs, reports = map(Path, sys.argv[1:])
    records = read_records(reports)
    attempts = [each for log in sorted(logs.glob("*.log")) for each in attempts_in(log, records)]
    complaints = [
        f"{each.call}, {each.description}: expected {each.expected}, got {each.reported}"
        for each in attempts
        if each.reported != each.expected
    ]

    posting = {line.split()[0] for line in rows.read_text().splitlines() if line.endswith(" posts")}
    defective = {each.call for each in attempts if each.victim} | FLUSHES
    correct = {each.call for each in attempts if not each.victim}
    complaints += [f"{call} has no defective use" for call in sorted(posting - defective)]
    complaints += [f"{call} has no correct use" for call in sorted(posting - correct)]
    print(*complaints, f"{len(attempts)} attempts at {len(posting)} rows", sep="\n")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
