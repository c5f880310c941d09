"""Whether gdb can be used here, and its command."""

from __future__ import annotations

import shutil
import subprocess

GDB = ["gdb", "-batch", "-nx", "-iex", "set debuginfod enabled off"]


def why_gdb_is_of_no_use() -> str | None:
    if shutil.which("gdb") is None:
        return "gdb is not installed"
    trial = subprocess.run([*GDB, "-ex", "run", "true"], capture_output=True, check=False)
    return "ptrace is denied" if trial.returncode else None
