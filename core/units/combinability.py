"""Combinability scores of adjacent tokens, in bits (Daudaravičius 2010, section 3)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from phrasescope.runtime.jit import Array


@dataclass(frozen=True)
class Measure:
    """A boundary measure. An entry in `MEASURES` adds its segmenter, level slider and flag.

    Attributes:
        name, label, colour: As for `Segmenter`.
        score: Maps the keyword arrays f_xy, f_x, f_y, n_x and n_y to a float64 score per pair.
        formula: `score` as a format string over the same five counts.
        default_level: The score at or below which a gap is cut, unless another level is given.
        level_range: The minimum and maximum of the level slider.
    """

    name: str
    label: str
    colour: str
    score: Callable[..., Array]
    formula: str
    default_level: float
    level_range: tuple[float, float]


def compute_dice(f_xy: Array, f_x: Array, f_y: Array, **_: Array) -> Array:
    """Return log₂( 2 f(x,y) / (f(x) + f(y)) )."""
    return np.log2(2 * f_xy / (f_x + f_y))


def compute_gravity(f_xy: Array, f_x: Array, f_y: Array, n_x: Array, n_y: Array) -> Array:
    """Return log₂( f(x,y) n(x) / f(x) ) + log₂( f(x,y) n′(y) / f(y) ).

    n(x) is the number of types seen to the right of x, and n′(y) to the left of y.
    """
    return np.log2(f_xy * n_x / f_x) + np.log2(f_xy * n_y / f_y)


MEASURES = {
    measure.name: measure
    for measure in (
        Measure(
            name="dice",
            label="Dice",
            colour="#D98200",
            score=compute_dice,
            formula="log₂( 2 × {f_xy} / ({f_x} + {f_y}) )",
            default_level=-8.0,
            level_range=(-20.0, 0.0),
        ),
        Measure(
            name="gravity",
            label="Gravity",
            colour="#C4569E",
            score=compute_gravity,
            formula="log₂( {f_xy} × {n_x} / {f_x} ) + log₂( {f_xy} × {n_y} / {f_y} )",
            default_level=1.0,
            level_range=(-20.0, 30.0),
        ),
    )
}
