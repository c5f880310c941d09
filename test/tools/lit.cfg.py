import shlex
from pathlib import Path

config.name = "tools"
config.suffixes = {".test"}
config.excludes = {"Inputs"}

inputs = Path(config.test_source_root, "Inputs")
config.substitutions += [
    ("%inputs", shlex.quote(str(inputs))),
    ("%expect-checked", shlex.quote(str(inputs / "expect-checked"))),
    ("%enter-empty-dir", "rm -rf %t && mkdir %t && cd %t"),
]
