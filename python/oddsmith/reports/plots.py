"""What all plots share: their look, their scales, and the way onto the page."""
import base64
import io
import logging
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, LogNorm, Normalize
from matplotlib.figure import Figure

from . import words
from .markup import Html, tag
from .result import Array

WIDTH, NARROW = 9.0, 4.5
INK, MUTED, RULE, BLANK = "#1f2933", "#616e7c", "#e4e7eb", "#d9dde2"
# Okabe and Ito's colours, which stay apart for the colour-blind.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#7a6a53", "#222222"]
BLUE, ORANGE, GREEN, RED = COLOURS[:4]
_CHINESE_FONTS = ["Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "Noto Sans CJK JP",
                  "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Droid Sans Fallback"]
_LOG_RATIO = 200
_LARGEST_RARE = 0.05
_LARGEST_DRAWN = 1e300


def _set_style() -> None:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    np.seterr(all="ignore")  # inf and NaN are ordinary values here.
    installed = {font.name for font in font_manager.fontManager.ttflist}
    matplotlib.rcdefaults()
    matplotlib.rcParams.update({
        "font.family": ["DejaVu Sans", *[name for name in _CHINESE_FONTS if name in installed][:1]],
        "text.parse_math": False, "svg.hashsalt": "oddsmith", "font.size": 9, "text.color": INK,
        "axes.titlesize": 10, "axes.titlelocation": "left", "axes.labelcolor": MUTED,
        "axes.edgecolor": "#9aa5b1", "axes.spines.top": False, "axes.spines.right": False,
        "axes.grid": True, "axes.axisbelow": True, "grid.color": RULE, "legend.frameon": False,
        "xtick.color": MUTED, "ytick.color": MUTED, "lines.linewidth": 1.8, "lines.markersize": 4,
        "figure.constrained_layout.h_pad": 0.08, "figure.constrained_layout.w_pad": 0.08})


_set_style()


def shades(*colours: str) -> Colormap:
    return LinearSegmentedColormap.from_list("shades", colours).with_extremes(bad=BLANK)


SHADES = shades("#f7fbe9", "#bfe5c0", "#5cbcc6", "#2479b5", "#1c3579")


def panels(count: int, columns: int = 2, height: float = 3.0, **shared: Any) -> list[Axes]:
    """A new figure of `count` panels, each `height` inches tall."""
    if count > 1 and columns == 2 and not shared:
        # Pictures of their own stand side by side on a desktop, and one below another on a phone.
        apart = [Figure((NARROW, height), layout="constrained").subplots() for _ in range(count)]
        apart[0].figure.companions = [axes.figure for axes in apart[1:]]
        return apart
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure(figsize=(WIDTH, rows * height), layout="constrained")
    made = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for spare in made[count:]:
        spare.remove()
    for last in made[count - columns:count]:
        last.tick_params(labelbottom=True)
    return made[:count]


def panel(height: float = 3.0) -> Axes:
    return panels(1, height=height)[0]


def finite(values: Array) -> Array:
    """With NaN, which leaves a gap, for what cannot be drawn."""
    return np.where(np.abs(values) < _LARGEST_DRAWN, values, np.nan)


def wants_log(low: float, high: float) -> bool:
    return 0 < low and _LOG_RATIO * low < high


def is_log(low: float, high: float, is_chance: bool) -> bool:
    """On a log scale 20% and 99% look alike, so only chances that are all small get one."""
    return wants_log(low, high) and not (is_chance and high > _LARGEST_RARE)


def norm_for(low: float, high: float, is_chance: bool = False) -> Normalize:
    high = min(high, _LARGEST_DRAWN)
    return (LogNorm if is_log(low, high, is_chance) else Normalize)(low, high)


def title(axes: Axes, text: str, width: int = 48) -> None:
    axes.set_title(textwrap.fill(words.shortened(text, 2 * width - 10), width))


def number_ticks(axis: Any, is_chance: bool = False, whole: bool = False) -> None:
    """Plain numbers in place of matplotlib's offsets and typeset powers."""
    def text(value: float, _: int) -> str:
        low, high = sorted(axis.get_view_interval())
        if axis.get_scale() == "linear" and abs(value) < 1e-9 * (high - low):
            value = 0
        if abs(value) >= 1e9 and high - low > abs(value) / 100:
            return f"{value:.4g}".replace("e+0", "e").replace("e+", "e")
        return words.amount(value, is_chance, max(4, words.digits_for(value, (high - low) / 10)))

    if axis.get_scale() == "linear":
        # Long numbers side by side would run into each other.
        is_long = axis.axis_name == "x" and np.abs(axis.get_view_interval()).max() >= 1e4
        axis.set_major_locator(ticker.MaxNLocator(5 if is_long else "auto", steps=[1, 2, 5, 10],
                                                  integer=whole))
    elif np.ptp(np.log10(axis.get_view_interval())) < 2.5:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(ticker.FuncFormatter(text))
    axis.set_minor_locator(ticker.NullLocator())


def name_ticks(axis: Any, positions: Sequence[float], names: Sequence[str], room: int = 48) -> None:
    """Names along an axis. Across, they slant if they need more than `room` letters in all."""
    across = axis.axis_name == "x"
    names = [words.shortened(name, 20 if across else room) for name in names]
    slants = across and len(names) * max(len(name.encode("gb18030")) + 1 for name in names) > room
    style = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if slants else {}
    axis.set_ticks(positions, names, **style)
    axis.grid(False)


def name_rows(axes: Axes, names: Sequence[str], room: int = 48) -> None:
    """One row for each name, from the top down."""
    name_ticks(axes.yaxis, range(len(names)), names, room)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0, labelcolor=INK)


def legend(owner: Any, entries: Sequence[tuple[Any, str]], **options: Any) -> None:
    # Names go in afterwards, as matplotlib drops one that begins with an underscore.
    box = owner.legend([mark for mark, _ in entries], ["-"] * len(entries), **options)
    for text, (_, name) in zip(box.get_texts(), entries):
        text.set_text(words.shortened(name, 44))


def legend_beside(axes: Axes, entries: Sequence[tuple[Any, str]]) -> None:
    legend(axes, entries, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)


def colour_bar(axes: Axes, image: Any, is_chance: bool = False, **options: Any) -> None:
    bar = axes.figure.colorbar(image, ax=axes, aspect=28, pad=0.02, **options)
    bar.outline.set_visible(False)
    number_ticks(bar.ax.yaxis, is_chance)


def write_in_cell(axes: Axes, image: Any, row: int, column: int, text: str,
                  size: float = 8.5) -> None:
    value = image.get_array().filled(np.nan)[row, column]
    is_dark = np.isfinite(value) and image.norm(value) > 0.6
    axes.text(column, row, text, ha="center", va="center", size=size,
              color="white" if is_dark else INK)


def _svg(figure: Figure, text_as: str) -> bytes:
    drawn = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": text_as}):
        figure.savefig(drawn, format="svg", dpi=130, metadata={"Date": None, "Creator": None})
    return drawn.getvalue()


def _source(figure: Figure) -> Html:
    """An image, in which no name can act as markup."""
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        drawn = _svg(figure, "path")
        # If no font here has some letter, the reader's browser may.
        if any("missing from" in str(complaint.message) for complaint in complaints):
            drawn = _svg(figure, "none")
    return Html("data:image/svg+xml;base64," + base64.b64encode(drawn).decode())


def _image(figure: Figure, caption: str) -> Html:
    """A wide plot is drawn again for a phone. Several in one figure are scrolled there instead."""
    width = figure.get_figwidth()
    image = tag("img", src=_source(figure), alt=caption)
    style, name = f"width: {width / WIDTH:.0%}", "plot"
    if width > NARROW and len(figure.axes) == 1 and not figure.axes[0].images:
        figure.set_figwidth(NARROW)
        image = tag("picture", tag("source", media="screen and (max-width: 40rem)",
                                   srcset=_source(figure)), image)
    elif width > 1.5 * NARROW:
        name = "plot wide"
    return tag("div", image, class_=name, style=style)


def picture(axes: Axes, caption: str) -> Html:
    """All the panels that were made with `axes`, which is their first."""
    figures = [axes.figure, *getattr(axes.figure, "companions", [])]
    return tag("figure", tag("div", *(_image(figure, caption) for figure in figures),
                             class_="plots"), tag("figcaption", caption))


def bars(names: Sequence[str], values: Array, texts: Sequence[str], colours: Any = BLUE) -> Axes:
    """One labelled bar a row."""
    axes = panel(0.5 + 0.26 * len(names))
    lengths = np.nan_to_num(finite(values))
    axes.barh(range(len(names)), lengths, 0.68, color=colours)
    # To the left of a bar below 0, its number would run into the names.
    for row, (length, text) in enumerate(zip(lengths, texts)):
        axes.annotate(text, (max(length, 0), row), (4, 0), textcoords="offset points", va="center")
    name_rows(axes, names, 36)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    least, most = lengths.min(initial=0), lengths.max(initial=0)
    axes.set_xlim(least, most + 0.2 * (most - least or 1))
    axes.set_xticks([])
    axes.spines[["left", "bottom"]].set_visible(False)
    return axes
