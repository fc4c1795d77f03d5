"""Builds HTML. A plain string is always text; only what is made here is markup."""
import html
import re
from collections.abc import Iterable, Sequence

from .words import MISSING, printable

_NUMERIC = re.compile(rf"(under |1 in )?[+−]?[\d∞][\d,.e+\-%]*( [±(].*| points)?|{MISSING}|"
                      "always|never|")


class Html(str):
    """Text that is already escaped."""


def _escaped(text: str) -> str:
    return text if isinstance(text, Html) else html.escape(printable(text))


def join(parts: Iterable[str]) -> Html:
    return Html("".join(map(_escaped, parts)))


def tag(name: str, *content: str, **attributes: str) -> Html:
    """An element. Write `class_` for `class`."""
    words = "".join(f' {key.rstrip("_")}="{_escaped(text)}"' for key, text in attributes.items())
    is_void = name in ("img", "source")
    return Html(f"<{name}{words}>" + ("" if is_void else f"{join(content)}</{name}>"))


def paragraph(*content: str) -> Html:
    return tag("p", *content) if any(content) else Html()


def remark(*content: str) -> Html:
    return tag("p", *content, class_="remark") if any(content) else Html()


def message(text: str) -> Html:
    """A message of the program, in which backticks mark names."""
    return join(tag("code", piece) if place % 2 else piece
                for place, piece in enumerate(re.split(r"`([^`]*)`", text)))


def bullets(lines: Iterable[str]) -> Html:
    items = [tag("li", line) for line in lines]
    return tag("ul", *items) if items else Html()


def part(title: str, *content: str) -> Html:
    """A titled part of a section; nothing if it has no content."""
    return join([tag("h3", title), *content]) if any(content) else Html()


def folded(title: str, *content: str) -> Html:
    """Shown when the reader opens it, which needs no script."""
    return tag("details", tag("summary", title), *content)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Html:
    """Columns of numbers go to the right, and empty ones are left out."""
    kept = [column for column in range(len(header)) if any(row[column] for row in rows)]
    styles = {column: {"class_": "number"} for column in kept
              if all(_NUMERIC.fullmatch(row[column]) for row in rows)}

    def line(name: str, cells: Sequence[str]) -> Html:
        return tag("tr", *(tag(name, cells[column], **styles.get(column, {})) for column in kept))

    body = tag("tbody", *(line("td", row) for row in rows))
    whole = tag("table", tag("thead", line("th", header)), body)
    return tag("div", whole, class_="table") if rows else Html()
