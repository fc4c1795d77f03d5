"""Best play, as a table or a map over the variables that decide it."""
import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from . import plots, survey, words
from .details import Details, real
from .markup import Html, join, paragraph, remark, table

_MOST_ROWS = 24
_MOST_COLUMNS = 13
_MOST_MAPS = 6
_MOST_CELLS = 1000
_MOST_KINDS = 3
_OPTIONS = "the options"


@dataclass
class _Decision:
    values: dict[str, Hashable]
    choice: str
    visits: float

    def at(self, names: Sequence[str]) -> tuple[Any, ...]:
        return tuple(self.values[name] for name in names)


def _decides(names: list[str], decisions: list[_Decision]) -> bool:
    choices: dict[object, str] = {}
    return all(choices.setdefault(one.at(names), one.choice) == one.choice for one in decisions)


def _levels(name: str, decisions: list[_Decision]) -> list[Any]:
    return sorted({one.values[name] for one in decisions}, key=lambda v: (isinstance(v, str), v))


def _deciding(decisions: list[_Decision]) -> list[str]:
    """Drops each variable that the choice does not need, those with the most values first."""
    names = list(decisions[0].values)
    for name in sorted(names, key=lambda name: -len(_levels(name, decisions))):
        if _decides(fewer := [other for other in names if other != name], decisions):
            names = fewer
    return names


def _text(value: Any) -> str:
    if not isinstance(value, str):
        return words.number(value, 6)
    return re.sub(r"(?<=\d), (?=\d)", ",", value)  # A list of numbers then stays on one line.


def _ranges(name: str, decisions: list[_Decision]) -> Html:
    choices = {one.values[name]: one.choice for one in decisions}
    rows = []
    for choice, run in groupby(_levels(name, decisions), choices.__getitem__):
        values = list(run)
        is_span = len(values) > 2 and not isinstance(values[-1], str)
        rows.append([f"{_text(values[0])} to {_text(values[-1])}" if is_span
                     else words.listed(list(map(_text, values))), choice])
    return table([name, "best choice"], rows) if len(rows) <= _MOST_ROWS else Html()


def _grid(names: list[str], decisions: list[_Decision]) -> Html:
    """A column for each value of one variable, and a row for the likeliest values of the rest."""
    narrow = [name for name in names if len(_levels(name, decisions)) <= _MOST_COLUMNS
              and all(len(_text(level)) <= 12 for level in _levels(name, decisions))]
    across = [max(narrow, key=lambda name: len(_levels(name, decisions)))] if narrow else []
    down = [name for name in names if name not in across]
    visits: dict[tuple[Any, ...], float] = defaultdict(float)
    for one in decisions:
        visits[one.at(down)] += one.visits
    rows = sorted(visits, key=lambda row: -visits[row])[:_MOST_ROWS]
    if len(visits) <= _MOST_ROWS:
        rows.sort(key=lambda row: [(isinstance(value, str), value) for value in row])
    else:
        firsts = [row[0] for row in rows]
        rows.sort(key=lambda row: firsts.index(row[0]))
    columns: list[tuple[Any, ...]] = [()]
    if across:
        columns = [(level,) for level in _levels(across[0], decisions)]
    choices = {one.at(down + across): one.choice for one in decisions}
    header = [_text(column[0]) if column else "best choice" for column in columns]
    return join([
        remark(f"The best choice, with a column for each {across[0]}. An empty cell has no choice "
               "to make, or does not come up." if across else ""),
        table([*down, *header], [[*map(_text, row), *(_text(choices.get(row + column, ""))
                                                      for column in columns)] for row in rows]),
        remark(f"The {len(rows)} most visited of {len(visits):,} rows."
               if len(rows) < len(visits) else "")])


def _is_mappable(levels: list[Any]) -> bool:
    return all(not isinstance(level, str) and level % 1 == 0 for level in levels) and (
        levels[-1] - levels[0] < _MOST_CELLS)


def _maps(names: list[str], decisions: list[_Decision]) -> Html:
    levels = {name: _levels(name, decisions) for name in names}
    across, down, *rest = sorted(names, key=lambda name: -len(levels[name]))
    choices = [choice for choice, _ in Counter(one.choice for one in decisions).most_common()]
    if (len(rest) > 1 or len(choices) > len(plots.COLOURS) or len(levels[down]) <= _MOST_COLUMNS
            or not (_is_mappable(levels[across]) and _is_mappable(levels[down]))):
        return Html()
    slices: list[tuple[Any, ...]] = [()]
    if rest:
        third = levels[rest[0]]
        slices = [(third[i],) for i in survey.spread_over(len(third) * 9 // 10 + 1, _MOST_MAPS)]
    left, right, low, high = (int(levels[name][end]) for name in (across, down) for end in (0, -1))
    panels = plots.panels(len(slices), height=3.4)
    for axes, fixed in zip(panels, slices):
        cells = np.full((high - low + 1, right - left + 1), math.nan)
        for one in decisions:
            if one.at(rest) == fixed:
                x, y = one.at([across, down])
                cells[int(y) - low, int(x) - left] = choices.index(one.choice)
        axes.imshow(cells, ListedColormap(plots.COLOURS), vmin=-0.5, vmax=len(plots.COLOURS) - 0.5,
                    aspect="auto", origin="lower", interpolation="nearest",
                    extent=(left - 0.5, right + 0.5, low - 0.5, high + 0.5))
        axes.set(xlabel=words.shortened(across, 40), ylabel=words.shortened(down, 40))
        axes.figure.set_figwidth(plots.NARROW if rest else 6)
        plots.number_ticks(axes.xaxis, whole=True)
        plots.number_ticks(axes.yaxis, whole=True)
        plots.title(axes, f"{rest[0]} = {_text(fixed[0])}" if rest else "The best choice")
        plots.legend(axes, [(Patch(color=colour), choice) for choice, colour
                            in zip(choices, plots.COLOURS)], loc="upper right", frameon=True)
    return plots.picture(panels[0], f"The best choice by {words.listed(names)}. White has no "
                         "choice to make, or does not come up under best play.")


def _by_totals(decisions: list[_Decision]) -> list[_Decision]:
    """Options that are all ways to make one total, as of a roll, are known by that total."""
    shorter = []
    for one in decisions:
        values = dict(one.values)
        ways = re.findall(r"[\[(](\d+(?:, \d+)*),?[])]", str(values.pop(_OPTIONS, ""))[1:-1])
        totals = {sum(map(int, way.split(", "))) for way in ways}
        if len(totals) != 1:
            return decisions
        shorter.append(_Decision({**values, "total to make": totals.pop()}, one.choice, one.visits))
    return shorter if _decides(list(shorter[0].values), shorter) else decisions


def _policy(decisions: list[_Decision]) -> Html:
    decisions = _by_totals(decisions)
    if not _decides(names := _deciding(decisions), decisions):
        return remark("The best choice also depends on where in the script it is made; "
                      "`oddsmith explain` lists each.")
    if not names:
        return paragraph(f"Wherever it comes up, the best choice is {decisions[0].choice}.")
    idle = [name for name in decisions[0].values
            if name not in names and len(_levels(name, decisions)) > 1]
    shown = (_ranges(names[0], decisions) if len(names) == 1 else _maps(names, decisions)
             ) or _grid(names, decisions)
    return join([shown, remark(f"Given {words.listed(names)}, the choice does not depend on "
                               f"{words.listed(idle)}." if idle else "")])


def section(details: Details) -> Html:
    """A game may ask several kinds of question, which are told apart by the variables in play."""
    kinds: dict[object, list[_Decision]] = defaultdict(list)
    for state in details["states"] or []:
        if "choice" not in state:
            continue
        values: dict[str, Hashable] = dict(state.get("variables") or {"state": state["state"]})
        kinds[tuple(values)].append(_Decision(values, state["choice"], real(state["visits"])))
    return join(map(_policy, sorted(kinds.values(), key=len, reverse=True)[:_MOST_KINDS]))
