"""A case: a program whose opening comment says how to run it and what ReqSan must do."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

SUPPORT_DIR = Path(__file__).resolve().parent.parent / "cases" / "support"
LANGUAGES = {".c": "c", ".cpp": "c++", ".f90": "fortran"}

_SINGLE_KEYS = {
    *("expect", "warns", "ranks", "rank", "object", "errors", "build", "needs"),
    *("posts-nothing", "leaves-unchecked"),
}
_REPEATABLE_KEYS = {
    *("flags", "options", "with", "library", "contracts", "only-at", "also-at"),
    *("prints", "says", "never-prints", "never-says"),
}
_ALLOWED_VALUES = {
    "ranks": r"[1-9]\d*",
    "rank": r"\d+",
    "errors": r"\d+",
    "build": "plain",
    "needs": "mpi4|mpi41|mpich|openmpi",
}
_ORIGIN_MARKS = ("// @origin", "! @origin")


class Failure(Exception):
    """The case is malformed, or ReqSan did not do what it says."""


@dataclass(frozen=True, order=True)
class Place:
    file_name: str
    line: int

    def __str__(self) -> str:
        return f"{self.file_name}:{self.line}"


class Case:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._header = _read_header(path)

    def values(self, key: str) -> list[str]:
        return self._header.get(key, [])

    def value(self, key: str) -> str | None:
        return next(iter(self.values(key)), None)

    def number(self, key: str) -> int | None:
        value = self.value(key)
        return None if value is None else int(value)

    def words(self, key: str) -> list[str]:
        return [word for value in self.values(key) for word in shlex.split(value)]

    def support_files(self, key: str) -> list[Path]:
        return [SUPPORT_DIR / name for name in self.words(key)]

    @property
    def language(self) -> str:
        return LANGUAGES[self.path.suffix]

    @property
    def ranks(self) -> int:
        return self.number("ranks") or 2

    @property
    def is_plain(self) -> bool:
        return self.value("build") == "plain"

    @property
    def expected_kinds(self) -> list[set[str]]:
        """One kind of each set must be reported. A correct program has no set."""
        (expect,) = self.values("expect")
        if expect == "clean":
            return []
        return [set(choices.strip().split("|")) for choices in expect.split(",")]

    @property
    def main_flag_set(self) -> str:
        return self.value("only-at") or "-O2"

    def origins(self) -> set[Place]:
        sources = [self.path, *self.support_files("with"), *self.support_files("library")]
        return {place for source in sources for place in _marked_places(source)}


def _read_header(path: Path) -> dict[str, list[str]]:
    header: dict[str, list[str]] = {}
    for line in takewhile(lambda line: line.startswith(("//", "!")), _lines(path)):
        match = re.fullmatch(r"(?://|!) ([a-z-]+): (.*\S)\s*", line)
        if not match:
            continue
        key, value = match.groups()
        if key not in _SINGLE_KEYS | _REPEATABLE_KEYS:
            raise Failure(f"the header has the unknown key {key!r}")
        if key in _SINGLE_KEYS and key in header:
            raise Failure(f"the header repeats {key!r}")
        if not re.fullmatch(_ALLOWED_VALUES.get(key, ".*"), value):
            raise Failure(f"the header gives {key!r} the bad value {value!r}")
        header.setdefault(key, []).append(value)
    if "expect" not in header:
        raise Failure("the header lacks 'expect'")
    return header


def _marked_places(source: Path) -> list[Place]:
    # A mark on a line of its own is for a call that is too long to carry it.
    return [
        Place(source.name, number + 1 if line.strip() in _ORIGIN_MARKS else number)
        for number, line in enumerate(_lines(source), 1)
        if line.endswith(_ORIGIN_MARKS)
    ]


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()
