import shlex
import sys

config.name = "stress"
config.suffixes = {".test"}

first, end = lit_config.params.get("seeds", "0-12").split("-")
tools = config.toolchain
command = [sys.executable, "-B", config.test_source_root + "/run.py", "--seeds", first, end]
command += ["--tools", str(tools.bin_dir), "--mpicc", str(tools.mpicc)]
command += ["--mpiexec", shlex.join(tools.launcher)]
if "mpi4" in config.available_features:
    command.append("--mpi4")
config.substitutions.append(("%stress", shlex.join(command)))
