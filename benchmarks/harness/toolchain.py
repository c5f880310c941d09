"""Finds ReqSan's commands, and the Clang and the MPI that they were built for."""

import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from .commands import BenchmarkError, output_of

BENCHMARKS_DIR = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Toolchain:
    tools: Path
    mpicc: Path
    # Makes MPI's wrappers run the same Clang as ReqSan's.
    compiler_environment: dict[str, str]

    def compiler(self, *, has_pass: bool, is_cxx: bool) -> Path:
        if has_pass:
            return self.tools / ("reqsan-c++" if is_cxx else "reqsan-cc")
        return self._beside_mpicc("mpicxx") if is_cxx else self.mpicc

    @property
    def mpiexec(self) -> Path:
        return self._beside_mpicc("mpiexec")

    def _beside_mpicc(self, command: str) -> Path:
        return self.mpicc.with_name(self.mpicc.name.replace("mpicc", command))


def find_toolchain(tools: Optional[Path], mpicc: Optional[Path]) -> Toolchain:
    """Builds ReqSan if no tools are given."""
    if tools is None:
        tools = Path(output_of([BENCHMARKS_DIR / "build-tools"], shows_stderr=True).strip())
    tools = tools.resolve()
    if _cache_value(tools, "REQSAN_CHECKS") == "ON":
        raise BenchmarkError(f"{tools.parent} has REQSAN_CHECKS on, which slows the runtime")
    clang, clangxx = (_clang_of(tools / wrapper) for wrapper in ("reqsan-cc", "reqsan-c++"))
    environment = {"MPICH_CC": clang, "MPICH_CXX": clangxx, "OMPI_CC": clang, "OMPI_CXX": clangxx}
    return Toolchain(tools, mpicc or _mpicc_of(tools), environment)


def _clang_of(wrapper: Path) -> str:
    return shlex.split(output_of([wrapper, "-show"]))[0]


def _mpicc_of(tools: Path) -> Path:
    return Path(_cache_value(tools, "MPI_C_COMPILER") or shutil.which("mpicc.mpich") or "mpicc")


def _cache_value(tools: Path, name: str) -> Optional[str]:
    """Installed tools have no CMake cache."""
    cache = tools.parent / "CMakeCache.txt"
    entry = cache.exists() and re.search(rf"^{name}:\w+=(.+)$", cache.read_text(), re.M)
    return entry[1] if entry else None
