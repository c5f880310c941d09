"""Whether gdb can be used here, and its command."""

from __future__ import annotations

import shlex
import shutil
import subprocess

from lit.LitConfig import LitConfig
from lit.TestingConfig import TestingConfig

GDB = ["gdb", "-batch", "-nx", "-iex", "set debuginfod enabled off"]


def why_gdb_is_of_no_use() -> str | None:
    if shutil.which("gdb") is None:
        return "gdb is not installed"
    trial = subprocess.run([*GDB, "-ex", "run", "true"], capture_output=True, check=False)
    return "ptrace is denied" if trial.returncode else None


def offer_gdb(config: TestingConfig, lit_config: LitConfig) -> None:
    config.substitutions.append(("%gdb", shlex.join(GDB)))
    if obstacle := why_gdb_is_of_no_use():
        lit_config.note(f"tests that need gdb are skipped ({obstacle})")
    else:
        config.available_features.add("gdb")
