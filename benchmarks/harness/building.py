"""Builds one variant of one workload."""

from dataclasses import dataclass
from pathlib import Path

from .catalog import Variant, Workload
from .commands import Word, output_of
from .toolchain import BENCHMARKS_DIR, Toolchain

SOURCE_DIR = BENCHMARKS_DIR / "workloads"
# Valgrind 3.19 cannot read Clang's DWARF 5.
COMMON_FLAGS = ("-O2", "-gdwarf-4", "-pthread")
CXX_FLAGS = ("-std=c++20", "-DMPICH_SKIP_MPICXX", "-DOMPI_SKIP_MPICXX")


@dataclass(frozen=True)
class Program:
    workload: Workload
    variant: Variant
    toolchain: Toolchain
    path: Path

    def __str__(self) -> str:
        return f"{self.workload} ({self.variant.name})"

    @property
    def object_file(self) -> Path:
        return self.path.with_name(self.path.name + ".o")

    def compile(self) -> None:
        source = self.workload.source
        self.run_compiler(source, "-c", SOURCE_DIR / source, "-o", self.object_file)

    def run_compiler(self, source: str, *arguments: Word) -> None:
        is_cxx = source.endswith(".cpp")
        compiler = self.toolchain.compiler(has_reqsan=self.variant.has_reqsan, is_cxx=is_cxx)
        flags = [*COMMON_FLAGS, *(CXX_FLAGS if is_cxx else ())]
        flags += [*self.variant.flags, *self.workload.flags]
        output_of([compiler, *flags, *arguments], self.toolchain.compiler_environment)

    def text_bytes(self) -> int:
        """The executable would also count ASan's runtime, which is linked statically."""
        lines = output_of(["size", "-A", self.object_file]).splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith(".text"))


def build(workload: Workload, variant: Variant, toolchain: Toolchain, work_dir: Path) -> Program:
    program = Program(workload, variant, toolchain, work_dir / f"{workload}.{variant.name}")
    shared_object = work_dir / f"measure.{variant.name}.o"
    if not shared_object.exists():
        program.run_compiler("measure.c", "-c", SOURCE_DIR / "measure.c", "-o", shared_object)
    if not program.path.exists():
        program.compile()
        program.run_compiler(
            workload.source, program.object_file, shared_object, "-o", program.path
        )
    return program
