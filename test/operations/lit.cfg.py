import shlex
from pathlib import Path

config.name = "operations"
config.suffixes = {".c", ".test"}
config.excludes = {"Inputs"}

config.substitutions += [
    ("%list-rows", shlex.quote(str(Path(config.test_exec_root, "reqsan_list_rows")))),
]
