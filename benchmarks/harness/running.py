"""Runs the variants of a workload in turn, and refuses runs that prove nothing."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .building import Program
from .commands import BenchmarkError, Word, output_of

TIME_LIMIT_S = 120
SHARED_MEMORY_ONLY = {"UCX_TLS": "self,sm", "OMPI_MCA_btl": "self,vader"}


@dataclass(frozen=True)
class Run:
    fastest_slice_ns: float  # for one unit of work
    outcome: str  # what all variants must agree on


def run_rounds(programs: Sequence[Program], mpiexec: Path, rounds: int) -> list[list[float]]:
    """Returns for each program its time in each round."""
    runs: list[list[Run]] = [[] for _ in programs]
    for round_number in range(rounds):
        # The order rotates, so that no variant always follows the same other one.
        for turn in range(len(programs)):
            index = (round_number + turn) % len(programs)
            run = _run_once(programs[index], mpiexec)
            runs[index].append(run)
            if run.outcome != runs[0][0].outcome:
                raise BenchmarkError(
                    f"{programs[index]} gave {run.outcome}, "
                    f"but {programs[0]} gave {runs[0][0].outcome}"
                )
    return [[run.fastest_slice_ns for run in series] for series in runs]


def _run_once(program: Program, mpiexec: Path) -> Run:
    command: list[Word] = ["timeout", "--verbose", "--foreground", "--kill-after=3"]
    command += [str(TIME_LIMIT_S), mpiexec, "-n", str(program.workload.ranks), program.path]
    with tempfile.TemporaryDirectory(dir=program.path.parent) as report_dir:
        options = {"REQSAN_OPTIONS": f"report_dir={report_dir}"}
        output = output_of(command, SHARED_MEMORY_ONLY | options | {**program.variant.environment})
        if program.variant.has_reqsan:
            _check_active_and_silent(program, Path(report_dir), output)

    fields = dict(line.split(": ", 1) for line in output.splitlines() if ": " in line)
    if not fields.keys() >= {"slices_ns", "result", "mpi"}:
        raise BenchmarkError(f"{program} did not print its times and its result:\n{output}")
    mpi = " ".join(fields["mpi"].split())
    return Run(min(map(float, fields["slices_ns"].split())), f"{fields['result']} on '{mpi}'")


def _check_active_and_silent(program: Program, report_dir: Path, output: str) -> None:
    records = [
        json.loads(line)
        for path in report_dir.glob("*.jsonl")
        for line in path.read_text().splitlines()
    ]
    kinds = sorted({record["kind"] for record in records} - {"summary"})
    if kinds or "ReqSan:" in output:
        raise BenchmarkError(f"ReqSan was not silent on {program}: {' '.join(kinds)}\n{output}")
    active_ranks = {record["rank"] for record in records if record["posted"] > 0}
    if active_ranks != set(range(program.workload.ranks)):
        raise BenchmarkError(f"ReqSan did not see operations on every rank of {program}")
