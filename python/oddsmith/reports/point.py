"""The section on one point in depth."""
import math

import numpy as np

from . import board, chain, distribution, loot, plots, policy, race, words
from .details import Details, column, real, reals
from .markup import Html, bullets, folded, join, message, paragraph, part, tag
from .result import Result

_MOST_ROWS = 20
_MOST_MODEL_LINES = 200


def _seats(details: Details) -> Html:
    chances = details.seats()[:_MOST_ROWS]
    if not np.isfinite(chances).any():
        return Html()
    axes = plots.bars([f"seat {seat + 1}" for seat in range(len(chances))], chances,
                      [words.percent(chance) for chance in chances])
    fair = 1 / len(details.seats())
    return plots.picture(axes, f"Each seat's chance of winning; {words.percent(fair, 3)} is fair.")


def endings(details: Details) -> Html:
    names = [name for name in details["metrics"] if name.startswith("end_")][:_MOST_ROWS]
    if len(names) < 2:
        return Html()
    axes = plots.bars([name.removeprefix("end_") for name in names],
                      reals(map(details.metric, names)),
                      [details.metric_text(name, is_chance=True) for name in names])
    return plots.picture(axes, "The chance of each ending.")


def _model(details: Details) -> Html:
    lines = "\n".join(details["model"]).splitlines()
    if len(lines) > _MOST_MODEL_LINES:
        lines[_MOST_MODEL_LINES:] = [f"… and {len(lines) - _MOST_MODEL_LINES:,} more lines"]
    return folded("The game as oddsmith read it", tag("pre", "\n".join(lines)))


def _series(result: Result, details: Details) -> Html:
    """A sweep draws these for several of its points instead."""
    drawn = "pmf" + details["lead"].get("suffix", "?") if details["distribution"] else ""
    pictures = []
    for metric in result.metrics if result.points == 1 and not details.settings else []:
        if (len(metric.own_axes) != 1 or metric.name in ("win", drawn) or metric.is_by_name
                or metric.is_over_time):
            continue
        axes = plots.panel(2.6)
        distribution.masses(axes, metric.own_axes[0].labels, metric.values({}), plots.BLUE)
        axes.set_xlabel(words.shortened(metric.time_name, 40))
        plots.number_ticks(axes.xaxis, whole=True)
        plots.number_ticks(axes.yaxis, metric.is_chance)
        pictures.append(plots.picture(axes, f"{metric.title}."))
    return join(pictures)


def _sensitivity(result: Result, details: Details) -> Html:
    found = details["sensitivity"] or {"parameters": []}
    ranked = sorted(found["parameters"],
                    key=lambda one: -abs(float(np.nan_to_num(real(one["change"])))))
    effects = [effect for effect in ranked
               if 0 < abs(real(effect["change"])) < math.inf][:10]
    if not effects:
        return Html()
    if (abs(column(effects, "change")) < 2 * column(effects, "standard_error")).all():
        return paragraph("No setting's effect stands out from the noise of the simulation. More "
                         "games would show more.")
    is_chance = any(m.is_chance for m in result.metrics if m.name == found["metric"])
    scale, unit = (100, ", in percentage points,") if is_chance else (1, "")
    changes = scale * column(effects, "change")
    texts = [words.signed(change) + (f" ± {words.number(error, 2)}" if error > 0 else "")
             for change, error in zip(changes, scale * column(effects, "standard_error"))]
    axes = plots.bars([f"{e['name']} = {words.number(real(e['value']))}" for e in effects], changes,
                      texts, np.where(changes > 0, plots.ORANGE, plots.BLUE))
    return plots.picture(axes, f"The change in {found['metric']}{unit} when one setting is raised "
                         "by 1% of its value.")


def section(result: Result, details: Details) -> Html:
    first = details["lead"].get("metric", "")  # Its picture opens the page.
    caveats = result.attribute("caveats").splitlines()  # The summary has them.
    return join([
        paragraph("At ", tag("b", details["point"]), ".") if details["point"] else "",
        part("Where the value comes from",
             "" if first == "rate_value" else loot.value_sources(result, details)),
        part("Who wins", _seats(details)),
        part("How it ends", "" if first.startswith("end_") else endings(details)),
        part("The distributions", _series(result, details)),
        part("The board", board.pictures(details)),
        part("The items", loot.items(result, details)),
        part("The race", race.pictures(details)),
        part("Best play", policy.section(details)),
        part("What matters most", _sensitivity(result, details)),
        part("From state to state", chain.picture(details)),
        bullets(message(note) for note in details["notes"] if note not in caveats),
        _model(details)])
