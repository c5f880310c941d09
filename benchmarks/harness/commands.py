"""Runs other programs, and turns their failures into one kind of error."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Optional, Union

Word = Union[str, Path]


class BenchmarkError(Exception):
    """There is no figure that could be trusted."""


def output_of(
    command: Sequence[Word],
    environment: Optional[Mapping[str, str]] = None,
    *,
    shows_stderr: bool = False,
    exit_code: int = 0,
) -> str:
    """Returns the standard output, with the standard error too unless that is shown."""
    try:
        process = subprocess.run(
            command,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=None if shows_stderr else subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise BenchmarkError(f"cannot run {command[0]}: {error.strerror}") from error
    if process.returncode != exit_code:
        line = shlex.join(map(str, command))
        raise BenchmarkError(f"exit code {process.returncode} from {line}\n{process.stdout}")
    return process.stdout
