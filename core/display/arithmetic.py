"""Render score formulas as HTML, with the counts of one string substituted in."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from markupsafe import Markup

from phrasescope.display.html import (
    render_formulas,
    render_labeled_rows,
    render_stack,
    render_table,
)
from phrasescope.display.text import format_number
from phrasescope.phrases.strength import StrengthFactors
from phrasescope.units.combinability import MEASURES


def render_function_word_formulas(
    row: Mapping[Any, Any], strength_factors: StrengthFactors | None = None
) -> Markup:
    """Render the formulas of p_prefix, p_suffix and p_function for one string.

    `row` has the counts pref, suff, inf and ov, and the three probabilities. With
    `strength_factors`, the formula of strength is included.
    """
    pref, suff, inf, ov = (f"{int(row[name]):,}" for name in ("pref", "suff", "inf", "ov"))
    boost = f"(1 + {ov} / ({pref} + {suff}))"
    product = f"{row['p_prefix']:.3f} × {row['p_suffix']:.3f}"
    formulas = [
        ("p_prefix", f"{pref} / {inf} × {boost}", row["p_prefix"]),
        ("p_suffix", f"{suff} / {inf} × {boost}", row["p_suffix"]),
        ("p_function", product, row["p_function"]),
    ]
    if strength_factors:
        strength_formula = (
            f"{row['p_function']:.3f} × {strength_factors.whole_word_count:,.0f} times ×"
            " choosiness "
            f"{strength_factors.left_divergence:.2f} before ×"
            f" {strength_factors.right_divergence:.2f} after "
            f"/ {strength_factors.length} characters"
        )
        formulas.append(
            ("strength", strength_formula, row["p_function"] * strength_factors.multiplier)
        )
    return render_formulas(formulas)


def render_expression_formula(factors: Mapping[str, float]) -> Markup:
    """Render an explanation of each factor from `Expressions.factors`, then the score's formula."""
    spread, bond, ends, used, unbroken, word_count, score, line_count, part_count = factors.values()
    explanations = {
        "Spread": f"It is in {spread:,} of {part_count:,} equal stretches of the corpus.",
        "Bond": f"Its parts are bound by {format_number(bond)}; at 1, they would never stand"
        " apart.",
        "Ends": f"At {ends:.0%} of its ends, the mining and Dice cut, or punctuation stands.",
        "Used": f"In {used:.0%} of {line_count:,} lines, "
        "the mining used just these words as a phrase.",
        "Unbroken": f"In {unbroken:.0%} of them, the mining made no cut inside it.",
    }
    product = (
        f"({spread:,} − 1) × {format_number(bond)} × {ends:.3f}⁸ × (0.1 + {used:.3f})"
        f" × (0.1 + {unbroken:.3f}) / {word_count} words"
    )
    return render_stack(
        render_labeled_rows(explanations.items()), render_formulas([("score", product, score)])
    )


def render_threshold_tests(tests: pd.DataFrame) -> Markup:
    """Render `tests`, from `FunctionWords.tests`, as a table of values, thresholds and results."""

    def format_value(value: float) -> str:
        return format_number(int(value) if float(value).is_integer() else value)

    columns = {
        "test": tests["measure"],
        "its number": tests["value"].map(format_value),
        "must be": tests["must_be"] + tests["threshold"].map(" {:,g}".format),
        "verdict": ("✗ " + tests["failure"]).mask(tests["passes"], "✓"),
    }
    return render_table(pd.DataFrame(columns))


def render_gap_formulas(rows: Mapping[str, Mapping[Any, Any]]) -> Markup:
    """Render the Dice and Gravity formulas for one gap, given its row in each measure's curve."""
    steps = []
    for name, row in rows.items():
        counts = {key: f"{row[key]:,}" for key in ("f_xy", "f_x", "f_y", "n_x", "n_y")}
        steps.append((MEASURES[name].label, MEASURES[name].formula.format(**counts), row["score"]))
    return render_formulas(steps)
