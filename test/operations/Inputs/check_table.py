"""Usage: check_table.py ROWS HEADER. Compares the output of list_rows with a preprocessed mpi.h."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PROTOTYPE = re.compile(r"\b(\w+)\s+(MPIX?_\w+)\s*\(([^()]*)\)")
REQUEST = re.compile(r"\bMPIO?_Request\b")

# A pointer to a request is taken for a result, unless the standard says that it is an input.
TAKES_REQUEST_BY_POINTER = re.compile(
    r"MPI_((Wait|Test)(all|any|some)?|Start(all)?|Cancel|Request_free|Request_get_status_\w+)"
)

EXEMPT = {
    r"MPIX?_Grequest_(start|class_allocate)": "the program does the work, so it uses no buffer",
    r"MPI_Grequest_complete": "a generalized request has no operation to complete",
    r"MPI_Request_(c2f|f2c|toint|fromint)": "converts a handle, and leaves its operation as it is",
    r"MPIX_(Stream_\w+|\w+_enqueue(_c)?)": "MPICH's streams are documented as unchecked",
}


def functions_with_requests(header: str) -> Iterator[tuple[str, bool]]:
    """Yields each name, and whether the function yields the request."""
    for result, name, parameters in PROTOTYPE.findall(header):
        requests = [each for each in parameters.split(",") if REQUEST.search(each)]
        if REQUEST.search(result):
            yield name, True
        elif requests:
            has_pointer = any("*" in each or "[" in each for each in requests)
            yield name, has_pointer and not TAKES_REQUEST_BY_POINTER.fullmatch(name)


def complaint_about(name: str, yields: bool, row: str | None) -> str | None:
    for pattern, reason in EXEMPT.items():
        if re.fullmatch(pattern, name):
            return f"{name} posts, but is exempt: {reason}" if row == "posts" else None
    if row is None:
        return f"{name} {'yields' if yields else 'takes'} a request, but has no row"
    if yields and row != "posts":
        return f"{name} yields a request, but its row does not post"
    if not yields and row == "posts":
        return f"{name} only takes a request, but its row posts"
    return None


def main() -> int:
    rows = dict(line.split() for line in Path(sys.argv[1]).read_text().splitlines())
    functions = dict(functions_with_requests(Path(sys.argv[2]).read_text()))
    complaints = [
        complaint
        for name, yields in sorted(functions.items())
        if (complaint := complaint_about(name, yields, rows.get(name)))
    ]
    complaints += [
        f"{name} was not found in the header, so it was misread"
        for name in ("MPI_Isend", "MPI_File_iread", "MPI_Waitall", "MPI_Request_get_status")
        if name not in functions
    ]
    print(*complaints, f"{len(functions)} functions yield or take a request", sep="\n")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
