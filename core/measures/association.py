"""Association measures, from the joint frequency `f_xy` and the marginals `f_x` and `f_y`."""

from collections.abc import Iterable

import numpy as np

from phrasescope.runtime.jit import Array


def compute_log_dice(f_xy: Array, f_x: Array, f_y: Array) -> Array:
    """Return 14 + log₂( 2 f(x,y) / (f(x) + f(y)) ) (Rychlý 2008). The maximum, 14, means that x and
    y always co-occur.
    """
    return 14 + np.log2(2 * f_xy / (f_x + f_y))


def compute_mutual_information(f_xy: Array, f_x: Array, f_y: Array, corpus_size: int) -> Array:
    """Return log₂( f(x,y) N / (f(x) f(y)) ), where N is `corpus_size` (Church and Hanks 1990)."""
    return np.log2(f_xy / f_x * corpus_size / f_y)


def compute_g_squared(f_xy: Array, f_x: Array, f_y: Array, corpus_size: int) -> Array:
    """Return G², the deviance of the 2×2 contingency table (Dunning 1993)."""
    f_x, f_y = f_x.astype(np.float64), f_y.astype(np.float64)
    cells = (
        (f_xy, f_x, f_y),
        (f_x - f_xy, f_x, corpus_size - f_y),
        (f_y - f_xy, corpus_size - f_x, f_y),
        (corpus_size - f_x - f_y + f_xy, corpus_size - f_x, corpus_size - f_y),
    )
    return compute_deviance(
        (observed, row_total * column_total / corpus_size)
        for observed, row_total, column_total in cells
    )


def compute_t_score(f_xy: Array, f_x: Array, f_y: Array, corpus_size: int) -> Array:
    """Return ( f(x,y) − f(x) f(y) / N ) / √f(x,y), where N is `corpus_size` (Church et
    al. 1991).
    """
    return (f_xy - f_x / corpus_size * f_y) / np.sqrt(f_xy)


def compute_deviance(cells: Iterable[tuple[Array, Array]]) -> Array:
    """Return 2 Σ observed × ln(observed / expected) over the (observed, expected) pairs in `cells`.
    An empty cell adds 0.
    """
    total = np.zeros(())
    for observed, expected in cells:
        is_positive = (observed > 0) & (expected > 0)
        ratio = np.divide(observed, expected, out=np.ones(len(observed)), where=is_positive)
        total = total + 2 * observed * np.log(ratio)
    return np.maximum(total, 0)
