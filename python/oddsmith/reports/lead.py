"""What the first metric is about, and the words and cards that open the page with it."""
import math
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass

from . import words
from .details import Details, reals
from .markup import Html, join, tag
from .result import Metric, Result

_MOST_CARDS = 8


@dataclass(frozen=True)
class Lead:
    """A total that each game gives, such as its length or the gems spent."""
    details: Details
    subject: str
    suffix: str
    """Follows `mean` or `p90` in the name of a metric of this total."""
    is_length: bool
    better: int
    """1 if more is better for the player, -1 if less is, and 0 if nothing says which."""

    def value(self, statistic: str) -> float:
        return self.details.metric(statistic + self.suffix)

    def text(self, value: float) -> str:
        return self.details.length_text(value) if self.is_length else words.number(value)

    @property
    def is_certain(self) -> bool:
        return not self.details["simulated"] and self.value("min") == self.value("max") < math.inf

    @property
    def headings(self) -> dict[str, str]:
        if self.better > 0:
            return {"p50": "The typical player", "mean": "The average", "p10": "The unlucky 10%",
                    "p90": "The lucky 10%"}
        if self.better < 0:
            return {"p50": "The typical player", "mean": "The average", "p90": "The unlucky 10%",
                    "p99": "The unlucky 1%"}
        ends = ("shortest", "longest") if self.is_length else ("lowest", "highest")
        return {"p50": "The median", "mean": "The average", "p10": f"The {ends[0]} 10%",
                "p90": f"The {ends[1]} 10%"}


def _aim(result: Result) -> dict[str, str]:
    try:
        model = tomllib.loads(result.attribute("config").removeprefix("\ufeff")).get("model", {})
    except tomllib.TOMLDecodeError:
        return {}
    choose = model.get("choose")
    return choose if isinstance(choose, dict) else {}


def _better(result: Result, details: Details, counter: str) -> int:
    aim = _aim(result)
    if counter in (aim.get("maximize"), aim.get("minimize")):
        return 1 if aim.get("maximize") == counter else -1
    # A token races to the last cell, and a collection is waited for.
    if details["items"] or "cell" in (details["states"] or [{}])[0]:
        return {"turns": -1, "value": 1 if details["items"] else 0}.get(counter, 0)
    return 0


def lead_of(result: Result, details: Details) -> Lead | None:
    """None if the first metric describes no total, as a chance of winning does not."""
    found = details["lead"] or {}
    if "subject" not in found:
        return None
    return Lead(details, found["subject"], found["suffix"], found["is_length"],
                _better(result, details, found["counter"]))


def _first(result: Result, details: Details) -> Metric | None:
    name = (details["lead"] or {}).get("metric")
    return next((metric for metric in result.metrics if metric.name == name), None)


def _length_story(lead: Lead) -> Iterator[str]:
    typical = lead.value("p50")
    if math.isinf(typical):
        yield "The typical game never ends."
    elif lead.better >= 0:
        yield f"Half of all games are over within {lead.text(typical)}."
        if math.isinf(lead.value("p90")):
            yield "More than 10% never end."
        elif lead.value("p10") < lead.value("p90"):
            low, high = lead.text(lead.value("p10")), lead.text(lead.value("p90"))
            low = low.removesuffix(" " + high.partition(" ")[2])
            yield f"At least eight in ten last from {low} to {high}."
    else:
        yield f"The typical player is done within {lead.text(typical)}."
        for name, share in ("p90", "10%"), ("p99", "1%"):
            if math.isinf(length := lead.value(name)):
                yield f"The unlucky {share} never finish."
                break
            if math.isfinite(length):
                yield f"The unlucky {share} need {lead.text(length)} or more."
    if not lead.details["simulated"] and math.isfinite(most := lead.value("max")):
        yield f"No game takes more than {lead.text(most)}."


def _total_story(lead: Lead) -> Iterator[str]:
    subject = words.sentence(lead.subject)
    if lead.is_certain:
        total = lead.text(lead.value("min"))
        yield f"Every game takes exactly {total}." if lead.is_length else (
            f"{subject}: exactly {total} in every game.")
    elif lead.is_length:
        yield from _length_story(lead) if not math.isnan(lead.value("p50")) else ()
    elif not math.isnan(lead.value("mean")):
        typical = lead.value("p50")
        yield (f"{subject}: {lead.text(lead.value('mean'))} on average"
               + ("." if math.isnan(typical) else f", with a median of {lead.text(typical)}."))
        if (low := lead.value("p10")) < (high := lead.value("p90")):
            yield f"At least eight games in ten come to between {words.number(low)} and " \
                  f"{words.number(high)}."


def _first_story(metric: Metric, details: Details) -> Iterator[str]:
    series = details["metrics"].get(metric.name)
    meaning = words.sentence(metric.meaning)
    if not isinstance(series, dict):
        if not math.isnan(details.metric(metric.name)):
            yield f"{meaning}: {details.metric_text(metric.name, metric.is_chance)}."
    elif metric.is_over_time:
        known = [pair for pair in zip(series["labels"], reals(series["values"]))
                 if not math.isnan(pair[1])]
        if known:
            yield (f"{meaning}: from {metric.text(known[0][1])} at the start to "
                   f"{metric.text(known[-1][1])} at {metric.time_name} {known[-1][0]:,}.")


def story(result: Result, details: Details) -> Iterator[str]:
    lead, first = lead_of(result, details), _first(result, details)
    told = {statistic + lead.suffix for statistic in (*lead.headings, "sd", "pmf")} if lead else ()
    if first and first.name not in told:
        yield from _first_story(first, details)
    if lead:
        yield from _total_story(lead)
    if "trajectory" in (details["race"] or {}):
        yield "A key script leaves nothing to chance. This is where it takes the car."
    elif details["endless"] and first and first.name.startswith(("rate_", "share_")):
        yield "The game has no end, so this is what happens in the long run."
    if (finish := details.metric("finish")) < 1 - 1e-12:
        yield f"Only {words.percent(finish)} of games ever end."
    if len(seats := details.seats()) and math.isfinite(seats[0]):
        yield (f"The first of the {len(seats)} seats wins {words.percent(seats[0], 3)} of games, "
               f"and the last {words.percent(seats[-1], 3)}.")
    if _aim(result) or any("choice" in state for state in details["states"] or []):
        yield "All this assumes best play."


def _card(heading: str, value: str, note: str) -> Html:
    value, sign, error = value.partition(" ± ")
    number, space, unit = value.partition(" ") if value[:1].isdigit() else (value, "", "")
    breakable = Html(join([heading]).replace("_", "_<wbr>"))
    return tag("div", tag("span", breakable),
               tag("strong", tag("b", number, class_="long" if len(number) > 10 else "short"),
                   space, tag("small", unit, sign, error)),
               tag("small", note), class_="card")


def _total_cards(lead: Lead) -> Iterator[tuple[str, Html]]:
    notes = {"p50": "half are done by then", "mean": "over all games", "p10": "or less"}
    if not lead.is_length:
        notes |= {"p50": lead.subject, "mean": lead.subject}
    seconds = lead.details["seconds_per_turn"] if lead.details["unit"] != "seconds" else None
    for statistic, heading in lead.headings.items():
        value, note = lead.value(statistic), notes.get(statistic, "or more")
        if math.isnan(value) or lead.is_certain:
            continue
        if math.isinf(value):
            note = "some games never end"
        elif lead.is_length and seconds:
            note = f"{words.duration(value * seconds)} of play"
        name, text = statistic + lead.suffix, "∞" if math.isinf(value) else lead.text(value)
        if lead.details["unit"] != "seconds" and " ± " in (
                estimate := lead.details.metric_text(name)):
            text = f"{estimate} {text.partition(' ')[2]}"
        yield name, _card(heading, text, note)


def cards(result: Result, details: Details) -> Html:
    """The first metric, the spread of its total, and then the others that the config asks for."""
    lead, first = lead_of(result, details), _first(result, details)
    spread = dict(_total_cards(lead)) if lead else {}
    asked = {metric.name: _card(metric.name, details.metric_text(metric.name, metric.is_chance),
                                metric.meaning)
             for metric in result.metrics if not math.isnan(details.metric(metric.name))
             and metric.name not in spread
             and (metric is first or metric.name not in ("finish", "sd"))}
    leading = [asked.pop(first.name)] if first and first.name in asked else []
    shown = [*leading, *spread.values(), *asked.values()][:_MOST_CARDS]
    return tag("div", *shown, class_="cards") if shown else Html()
