import shlex
import sys
from pathlib import Path

config.name = "operations"
config.suffixes = {".c", ".test"}
config.excludes = {"Inputs"}

config.substitutions += [
    ("%python", shlex.join([sys.executable, "-B"])),
    ("%list-rows", shlex.quote(str(Path(config.test_exec_root, "reqsan_list_rows")))),
]
