import sys

config.name = "programs"
config.suffixes = {".c", ".cpp", ".test"}
config.excludes = {"Inputs", "case_runner", "support"}

sys.path.insert(0, config.test_source_root)
