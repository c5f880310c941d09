"""Writes the figures as a table or as JSON."""

import json
import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import Optional

from .catalog import NATIVE, VARIANTS
from .figures import METHOD, Figure
from .model import Against, Quantity

LEGEND = (
    "A figure with a sign is a difference, and any other a ratio. 'Met' names the highest target "
    "that the pass and 'reqsan run' both meet, or those of them that miss the lowest."
)


def as_json(figures: Sequence[Figure], rounds: int) -> str:
    entries = [
        vars(figure)
        | {
            "quantity": figure.quantity.name,
            "unit": figure.quantity.meter.value,
            "value": figure.value,
            "quartiles": figure.quartiles,
            "misses_must": figure.misses_must,
            "misses_goal": figure.misses_goal,
        }
        for figure in figures
    ]
    return json.dumps({"method": METHOD, "rounds": rounds, "figures": entries}, indent=2)


def as_table(figures: Sequence[Figure], rounds: int) -> str:
    """A line for each quantity of each row, and a column for each variant."""
    variants = [each.name for each in VARIANTS if any(f.variant == each.name for f in figures)]
    table = [["Workload", "Quantity", NATIVE.name, *variants, "Must", "Goal", "Met"]]
    for _, line in groupby(figures, lambda figure: (figure.row, figure.quantity)):
        table.append(_cells(list(line), variants))
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]
    notes = textwrap.fill(f"{LEGEND} Interleaved rounds: up to {rounds}. {METHOD}", 100)
    return "\n".join([*lines, "", notes])


def as_miss(figure: Figure) -> str:
    value, limit = (_number(each, figure.quantity) for each in (figure.value, figure.limit))
    return f"{figure.row} ({figure.variant}): {figure.quantity.name} {value}, above {limit}"


def _cells(line: Sequence[Figure], variants: Sequence[str]) -> list[str]:
    first, quantity = line[0], line[0].quantity
    by_variant = {figure.variant: _with_spread(figure) for figure in line}
    if quantity.against is Against.NATIVE:
        decimals = 1 if first.reference < 100 else 0
        by_variant[NATIVE.name] = f"{first.reference:,.{decimals}f} {quantity.meter.value}"
    cells = [first.row, quantity.name]
    cells += [by_variant.get(name, "") for name in (NATIVE.name, *variants)]
    judged = [figure for figure in line if figure.must is not None]
    if not judged:
        return [*cells, "", "", ""]
    targets = [_number(target, quantity) for target in (judged[0].must, judged[0].goal)]
    return [*cells, *targets, _verdict(judged)]


def _verdict(judged: Sequence[Figure]) -> str:
    if misses := [figure.variant for figure in judged if figure.misses_must]:
        return f"NO: {', '.join(misses)}"
    return "must" if any(each.goal is None or each.misses_goal for each in judged) else "goal"


def _with_spread(figure: Figure) -> str:
    value = _number(figure.value, figure.quantity)
    spread = " ".join(_number(each, figure.quantity) for each in figure.quartiles or ())
    return f"{value} [{spread}]" if spread else value


def _number(value: Optional[float], quantity: Quantity) -> str:
    if value is None:
        return ""
    if quantity.is_difference:
        return f"{value:+.{1 if abs(value) < 100 else 0}f}"
    return f"{value:.{3 if value < 1.2 else 2 if value < 10 else 1}f}"
