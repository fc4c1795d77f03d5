"""A game as states and moves: the transition matrix, and entropy by turn."""
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from . import plots, survey, words
from .details import Details, Fields, column, reals
from .markup import Html

_MOST_PIXELS = 200
_MOST_NAMED = 12
_MOST_WRITTEN = 5
_LEAST_ENTROPY = 1e-6


def mark_states(axis: Any, states: list[Fields]) -> None:
    """Labels an axis that has a place for each state, in their order."""
    is_board = "cell" in states[0]
    some = survey.spread_over(len(states), _MOST_NAMED if len(states) <= _MOST_NAMED else 6)
    plots.name_ticks(axis, some, [str(states[i]["cell"] if is_board else i + 1) for i in some])


def _matrix(axes: Axes, states: list[Fields], moves: list[Fields]) -> str:
    pooled = -(-len(states) // _MOST_PIXELS)
    size = -(-len(states) // pooled)
    matrix = np.full((size, size), np.nan)
    cells = tuple(column(moves, end).astype(int) // pooled for end in ("from", "to"))
    np.fmax.at(matrix, cells, column(moves, "chance"))
    shades = plots.shades("#bfe5c0", "#5cbcc6", "#2479b5", "#14265c").with_extremes(bad="#f8f9fa")
    edge = size * pooled - 0.5
    image = axes.imshow(matrix, shades, vmin=0, interpolation="nearest",
                        extent=(-0.5, edge, edge, -0.5))
    if len(states) <= _MOST_WRITTEN:
        for move in moves:
            text = words.percent(move["chance"], 3)
            plots.write_in_cell(axes, image, move["from"], move["to"], text)
    else:
        plots.colour_bar(axes, image, is_chance=True)
    noun = "cell" if "cell" in states[0] else "state"
    axes.set(xlabel=f"to {noun}", ylabel=f"from {noun}", title="Transition matrix")
    mark_states(axes.xaxis, states)
    mark_states(axes.yaxis, states)
    if noun == "state" and len(states) <= _MOST_NAMED:
        plots.name_ticks(axes.yaxis, range(len(states)),
                         [f"{i}: {state['state']}" for i, state in enumerate(states, 1)], 32)
    caption = f"The chance of each move between the {len(states):,} states"
    if pooled > 1:
        caption += f"; a dot is the likeliest move between two groups of {pooled:,}"
    return caption + ". "


def _entropy(axes: Axes, positions: Fields) -> str:
    entropy, peak = reals(positions["entropy"]), positions["peak_turn"]
    axes.plot(entropy, color=plots.BLUE)
    axes.plot(peak, entropy[peak], "o", color=plots.RED, markersize=5)
    axes.set(xlabel="turn", ylabel="nats", title="Entropy by turn", ylim=(0, None))
    plots.number_ticks(axes.xaxis, whole=True)
    return (f"Entropy is how hard it is to guess where the game stands. Of the first "
            f"{words.counted(len(entropy) - 1, 'turns')}, it is highest after turn {peak:,}.")


def picture(details: Details) -> Html:
    moves, positions = details["transitions"], details["positions"]
    if len(moves or []) <= 2:  # One chance is no picture.
        moves = []
    has_entropy = bool(positions) and max(positions["entropy"]) > _LEAST_ENTROPY
    if not moves and not has_entropy:
        return Html()
    panels = plots.panels(bool(moves) + has_entropy, height=3.7)
    if len(panels) == 1:
        panels[0].figure.set_figwidth(6)
    caption = _matrix(panels[0], details["states"], moves) if moves else ""
    if has_entropy:
        caption += _entropy(panels[-1], positions)
    return plots.picture(panels[0], caption)
