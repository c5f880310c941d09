import sys

from watchpoints import why_watchpoints_are_denied

config.name = "programs"
config.suffixes = {".c", ".cpp", ".f90", ".test"}
config.excludes = {"Inputs", "case_runner", "support"}

sys.path.insert(0, config.test_source_root)

if denial := why_watchpoints_are_denied():
    lit_config.note(f"tests that need hardware watchpoints are skipped ({denial})")
else:
    config.available_features.add("watchpoints")
