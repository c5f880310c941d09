"""Builds one variant of one workload."""

from dataclasses import dataclass
from pathlib import Path

from .catalog import Variant, Workload
from .commands import Word, output_of
from .toolchain import BENCHMARKS_DIR, Toolchain

SOURCE_DIR = BENCHMARKS_DIR / "workloads"
COMMON_FLAGS = ("-O2", "-g")
CXX_FLAGS = ("-std=c++20", "-DMPICH_SKIP_MPICXX", "-DOMPI_SKIP_MPICXX")


@dataclass(frozen=True)
class Program:
    workload: Workload
    variant: Variant
    path: Path
    text_bytes: int

    def __str__(self) -> str:
        return f"{self.workload.name} ({self.variant.name})"


def build(workload: Workload, variant: Variant, toolchain: Toolchain, work_dir: Path) -> Program:
    def run_compiler(source: str, *arguments: Word) -> None:
        is_cxx = source.endswith(".cpp")
        compiler = toolchain.compiler(has_reqsan=variant.has_reqsan, is_cxx=is_cxx)
        flags = [*COMMON_FLAGS, *(CXX_FLAGS if is_cxx else ()), *variant.flags]
        output_of([compiler, *flags, *arguments], toolchain.compiler_environment)

    def object_of(source: str) -> Path:
        path = work_dir / f"{source}.{variant.name}.o"
        if not path.exists():
            run_compiler(source, "-c", SOURCE_DIR / source, "-o", path)
        return path

    own_object = object_of(workload.source)
    path = work_dir / f"{workload.name}.{variant.name}"
    run_compiler(workload.source, own_object, object_of("measure.c"), "-o", path)
    # The executable would also count ASan's runtime, which is linked statically.
    return Program(workload, variant, path, _text_bytes(own_object))


def _text_bytes(object_file: Path) -> int:
    sections = (line.split() for line in output_of(["size", "-A", object_file]).splitlines())
    return sum(int(words[1]) for words in sections if words and words[0].startswith(".text"))
