"""The first section: what was asked, in plain words."""
import re
from collections.abc import Iterator

from . import distribution, lead, loot, point, progression, survey, variance, words
from .details import Details
from .markup import Html, bullets, join, message, paragraph, remark, table, tag
from .result import Result

_TROUBLES = {
    "invalid": "No answer at {}: the settings are not valid there.",
    "too_large": "Answers are missing at {}: the game is too large there.",
    "not_converged": "Answers are missing or unsure at {}: they did not settle.",
    "may_never_finish": "The game may never end at {}, so its average length is infinite there."}


def _which_point(result: Result, details: Details) -> Html:
    pinned = {axis.name for axis in result.all_axes}
    changes = [word for word in details.settings if word.partition("=")[0].strip() not in pinned]
    return paragraph(
        *(["At ", tag("b", details["point"])] if details["point"] else []),
        f", one of {result.points:,} points" if result.points > 1 and not details.settings else "",
        *([", with " if details["point"] else "With ", tag("b", words.listed(changes)),
           " set for this page alone"] if changes else []),
        ":" if details["point"] or changes else "")


def _unbroken(text: str) -> Html:
    """No line ends within a short `army = 20` or `25% ± 1.4%`."""
    pieces = re.split(r"((?<!\S)\S{1,12} [=±] \S{1,12}(?!\S))", text)
    return join(tag("span", piece, class_="unbroken") if i % 2 else piece
                for i, piece in enumerate(pieces))


def _ranges(result: Result) -> Html:
    rows = []
    for metric in survey.foremost(survey.by_interest(result), 5):
        extent = survey.extent(metric)
        row = [metric.title]
        for value, number in extent.lowest[0], extent.highest[0]:
            where = tag("small", _unbroken(result.describe(number)))
            row.append(join([tag("b", metric.text(value)), where]))
        rows.append([*row, words.counted(extent.infinite, "points") if extent.infinite else ""])
    return table([f"Over all {result.points:,} points", "lowest", "highest", "infinite at"], rows)


def _warnings(result: Result) -> Iterator[Html]:
    for status, trouble in _TROUBLES.items():
        if count := result.count(f"points_{status}"):
            where = words.so_many_of(count, result.points, "points")
            where = where if result.axes else "this point"
            first = result.attribute(f"first_{status}_point")
            yield join([tag("b", trouble.format(where)),
                        f" {'The first is' if count > 1 else 'That is'} {first}." if first else "",
                        remark(result.attribute(f"first_{status}_reason"))])
    if count := result.count("points_failing"):
        yield join([tag("b", f"A required condition fails at {words.counted(count, 'points')}."),
                    bullets(result.attribute("failures").splitlines())])
    if count := result.count("points_disagreeing"):
        yield join([tag("b", "Simulation and the exact answers disagree at "
                        f"{words.counted(count, 'points')}."),
                    bullets(result.attribute("disagreements").splitlines())])
    yield from (message(line) for line in result.attribute("caveats").splitlines())


def _assurance(result: Result) -> str:
    if result.count("points_ok") < result.points or result.count("points_disagreeing"):
        return ""
    answered = "Every point has an answer. " if result.points > 1 else ""
    if any(metric.is_exact and metric.is_simulated for metric in result.metrics):
        return answered + "The answers are exact, and simulation agrees with them."
    if any(metric.is_simulated for metric in result.metrics):
        return answered + "The answers are simulated, so they carry a little noise."
    return answered + "The answers are exact."


def _remarks(result: Result, details: Details) -> Iterator[str]:
    if details["simulated"] and any(metric.is_exact for metric in result.metrics):
        yield " The figures on the cards above are simulated."
    if not details["simulated"] and not any(metric.is_exact for metric in result.metrics):
        yield " The one point that is shown in depth is solved exactly."
    if details["unit"] == "seconds":
        yield " A time without a unit is in seconds."


def _first_picture(result: Result, details: Details) -> Html:
    first = (details["lead"] or {}).get("metric", "")
    if first.startswith("end_"):
        return point.endings(details)
    if first == "rate_value":
        return loot.value_sources(result, details)
    return distribution.picture(lead.lead_of(result, details))


def section(result: Result, details: Details | None) -> Html:
    parts = [tag("p", text, class_="story")] if (text := variance.story(result)) else []
    if details:
        story = _unbroken(" ".join(lead.story(result, details)))
        parts += [_which_point(result, details), tag("p", story, class_="story"),
                  lead.cards(result, details)]
    parts += [tag("div", text, class_="warning") for text in _warnings(result)]
    pictures = [_first_picture(result, details) if details else Html(), progression.charts(result)]
    return join([*parts, *pictures, _ranges(result),
                 paragraph(_assurance(result), *(_remarks(result, details) if details else []))])
