"""Runs generated MPI programs: the correct one must be silent, and the other's defect be named."""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from generator import MARK, PLAIN, Program
from jobs import ERROR_EXIT_CODE, read_records, run_limited


class Failure(Exception):
    pass


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, required=True, help="ReqSan's bin folder")
    parser.add_argument("--mpicc", required=True)
    parser.add_argument("--mpiexec", type=shlex.split, required=True, help="with its options")
    parser.add_argument("--mpi4", action="store_true", help="use the calls of MPI 4 too")
    parser.add_argument("--work", type=Path, required=True, help="where failures are kept")
    parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "END"))
    return parser.parse_args()


def build(source: str, folder: Path, compiler: list) -> None:
    folder.mkdir(parents=True)
    (folder / "program.c").write_text(source)
    flags = ["-g", "-w", "-pthread", f"-I{Path(__file__).resolve().parent}"]
    subprocess.run([*compiler, *flags, "program.c"], cwd=folder, check=True)


def launch(program: Program, folder: Path, mpiexec: list[str], *runner: str | Path) -> int:
    command = [*mpiexec, "-n", str(program.ranks), *runner, "./a.out"]
    job = run_limited(command, folder, {**os.environ, "REQSAN_OPTIONS": "report_dir=."})
    (folder / "output").write_text(job.stdout + job.stderr)
    return job.returncode


def run(
    program: Program, source: str, folder: Path, arguments: argparse.Namespace
) -> tuple[int, list[dict]]:
    if program.build == PLAIN:
        build(source, folder, [arguments.mpicc, "-O2"])
        code = launch(program, folder, arguments.mpiexec, arguments.tools / "reqsan", "run")
    else:
        build(source, folder, [arguments.tools / "reqsan-cc", *program.build.split()])
        code = launch(program, folder, arguments.mpiexec)
    return code, [record for record in read_records(folder) if record["kind"] != "start"]


def fails_natively(program: Program, folder: Path, arguments: argparse.Namespace) -> bool:
    """The libraries have defects too, some of which show only now and then."""
    build(program.source(with_defect=False), folder / "native", [arguments.mpicc, "-O2"])
    return any(launch(program, folder / "native", arguments.mpiexec) != 0 for _ in range(8))


def check_correct(program: Program, folder: Path, arguments: argparse.Namespace) -> None:
    code, records = run(program, program.source(with_defect=False), folder / "correct", arguments)
    kinds = [record["kind"] for record in records]
    if code != 0 or kinds != ["summary"] * program.ranks:
        raise Failure(f"the correct program gave exit code {code} and {kinds}")
    if any(record["posted"] == 0 or record["unchecked"] != 0 for record in records):
        raise Failure(f"the correct program was not checked in full: {records}")


def check_defective(program: Program, folder: Path, arguments: argparse.Namespace) -> None:
    source = program.source(with_defect=True)
    marked = {number for number, line in enumerate(source.splitlines(), 1) if line.endswith(MARK)}
    code, records = run(program, source, folder / "defective", arguments)
    errors = [record for record in records if record["severity"] == "error"]
    if code != ERROR_EXIT_CODE or {error["kind"] for error in errors} != {program.kind}:
        raise Failure(
            f"{program.kind} gave exit code {code} and {[each['kind'] for each in errors]}"
        )
    for error in errors:
        frames = [frame for operation in error["operations"] for frame in operation["origin"]]
        if not any(
            frame["line"] in marked and frame["file"].endswith("program.c") for frame in frames
        ):
            raise Failure(f"{program.kind} has no origin on lines {sorted(marked)}")
        if program.variable and error.get("object", {}).get("name") != program.variable:
            raise Failure(f"{program.kind} does not name '{program.variable}'")


def main() -> int:
    arguments = parse_arguments()
    arguments.tools = arguments.tools.resolve()
    seeds = range(*arguments.seeds)
    failures = 0
    for seed in seeds:
        program = Program(seed, has_mpi4=arguments.mpi4)
        folder = arguments.work / str(seed)
        shutil.rmtree(folder, ignore_errors=True)
        try:
            check_correct(program, folder, arguments)
            check_defective(program, folder, arguments)
            shutil.rmtree(folder)
        except Failure as failure:
            failures += 1
            aside = ", and fails without ReqSan too" * fails_natively(program, folder, arguments)
            print(
                f"{folder} ({program.build}, {program.ranks} ranks): {failure}{aside}", flush=True
            )
    print(f"{len(seeds) - failures} of {len(seeds)} seeds passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
