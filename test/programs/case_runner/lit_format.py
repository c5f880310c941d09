"""Presents each case to lit as one test for each of its flag sets."""

from __future__ import annotations

import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from lit.formats.base import FileBasedTest
from lit.LitConfig import LitConfig
from lit.Test import FAIL, PASS, UNRESOLVED, UNSUPPORTED, Result, Test, TestSuite
from lit.TestingConfig import TestingConfig
from toolchain import Toolchain, chosen_levels

from .case import Case, Failure
from .job import Job
from .verdict import judge

_FOLDERS_ABOUT_THE_PLUGIN = {"access", "library", "stack", "writes"}


def _chosen(flag_sets: list[str]) -> list[str]:
    choices = {"all": flag_sets, "first": flag_sets[:1], "rest": flag_sets[1:] or flag_sets}
    return choices[chosen_levels()]


class CaseFormat(FileBasedTest):
    def __init__(self, toolchain: Toolchain) -> None:
        self._toolchain = toolchain

    def getTestsForPath(
        self, suite: TestSuite, path: tuple[str, ...], lit: LitConfig, config: TestingConfig
    ) -> Iterator[Test]:
        for whole in super().getTestsForPath(suite, path, lit, config):
            source = whole.getSourcePath()
            try:
                case = Case(Path(source))
            except Failure:
                yield whole  # execute() reports it, without keeping the other cases from running
                continue
            for flags in _chosen(self._flag_sets(case)):
                yield Test(suite, (*path, flags), config, file_path=source)

    def execute(self, test: Test, _lit: LitConfig) -> Result:
        try:
            case = Case(Path(test.getFilePath()))
        except Failure as failure:
            return Result(UNRESOLVED, str(failure))
        if not test.config.available_features.issuperset(case.values("needs")):
            return Result(UNSUPPORTED, f"needs {case.value('needs')}")

        *path, flags = test.path_in_suite
        work_dir = Path(test.suite.exec_root, "Output", *path, "".join(flags.split()))
        shutil.rmtree(work_dir, ignore_errors=True)
        work_dir.mkdir(parents=True)
        job = Job(case, shlex.split(flags), self._toolchain, test.config.environment, work_dir)
        try:
            judge(case, job.run())
        except Failure as failure:
            return Result(FAIL, f"{job.transcript}\nFailed: {failure}\nFiles: {work_dir}")
        return Result(PASS, job.transcript)

    def _flag_sets(self, case: Case) -> list[str]:
        usual = ["-O0", "-O2"]
        is_built_by_clang = not case.is_plain and case.language != "fortran"
        if is_built_by_clang and case.path.parent.name in _FOLDERS_ABOUT_THE_PLUGIN:
            usual.append(f"-O3 -flto=thin {self._toolchain.use_lld}")
        return (case.values("only-at") or usual) + case.values("also-at")
