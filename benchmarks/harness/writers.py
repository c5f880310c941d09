"""Writes the figures as a table or as JSON."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict

from .catalog import Scale
from .figures import METHOD, Figure

HEADINGS = [
    "Workload",
    "Variant",
    "Quantity",
    "Native",
    "Measured",
    "Against native",
    "Spread",
    "Target",
    "Met",
]
LEFT_ALIGNED_COLUMNS = 3
SCALE_FORMATS = {
    Scale.RATIO: "{:.3f}",
    Scale.EXTRA_NS: "{:+.1f} ns",
    Scale.EXTRA_MS: "{:+.1f} ms",
    Scale.EXTRA_MB: "{:+.1f} MB",
    Scale.EXTRA_BYTES: "{:+.0f} B",
}
VERDICTS = {None: "", True: "yes", False: "NO"}


def as_json(figures: Sequence[Figure], rounds: int) -> str:
    rows = [
        asdict(figure) | {"scale": figure.scale.value, "met": figure.is_met} for figure in figures
    ]
    return json.dumps({"method": METHOD, "rounds": rounds, "figures": rows}, indent=2)


def as_table(figures: Sequence[Figure], rounds: int) -> str:
    rows = [HEADINGS, *map(_cells, figures)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = [_aligned(row, widths) for row in rows]
    return "\n".join([*lines, "", textwrap.fill(f"Interleaved rounds: {rounds}. {METHOD}", 100)])


def _cells(figure: Figure) -> list[str]:
    scaled = SCALE_FORMATS[figure.scale].format
    return [
        figure.workload,
        figure.variant,
        figure.quantity,
        _amount(figure.native),
        _amount(figure.measured),
        scaled(figure.against_native),
        " to ".join(map(scaled, figure.quartiles or ())),
        "" if figure.target is None else scaled(figure.target),
        VERDICTS[figure.is_met],
    ]


def _amount(value: float) -> str:
    return f"{value:.1f}" if value < 1000 else f"{value:,.0f}"


def _aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    padded = (
        cell.ljust(width) if column < LEFT_ALIGNED_COLUMNS else cell.rjust(width)
        for column, (cell, width) in enumerate(zip(cells, widths))
    )
    return "  ".join(padded).rstrip()
