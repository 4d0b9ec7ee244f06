"""A sentence's Dice and Gravity curves, and the score calculation for the selected gap."""

from collections.abc import Mapping

import streamlit as st

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import url_params
from phrasescope.display import arithmetic, curve_figure, html
from phrasescope.display.drawing import legends


def render_curves(sentence: str, units: Mapping[str, ps.LexicalUnits]) -> None:
    curves = {measure: units[measure].curve(sentence) for measure in units}
    dice_curve = curves["dice"]
    if dice_curve.empty:
        view.render_notice("One word has no gaps. Type at least two.")
        return
    gap_param = url_params.GAP.with_range(
        int(dice_curve["score"].fillna(-1e9).argmax()), 0, len(dice_curve) - 1
    )
    all_units = list(units.values())
    figure = legends.render_figure(curve_figure.draw_curves(sentence, all_units, gap_param.get()))
    view.render_interactive(figure, "curves", lambda pick: gap_param.set(pick["gap"]))

    row = dice_curve.iloc[gap_param.get()]
    left, right = (f"“{row[side]}”" for side in ("left", "right"))
    column_by_label = {
        "times together": "f_xy",
        f"{left}, the first, in all": "f_x",
        f"{right}, the second, in all": "f_y",
        f"different words after {left}": "n_x",
        f"different words before {right}": "n_y",
    }
    counts_markup = html.render_statistics(
        {name: int(row[column]) for name, column in column_by_label.items()}
    )
    calculation = (
        html.render_notice(
            "The corpus never has these two side by side, so there is no score, and the gap is cut."
        )
        if row["cause"] == "unseen"
        else arithmetic.render_gap_formulas(
            {name: curve.iloc[gap_param.get()].to_dict() for name, curve in curves.items()}
        )
    )
    view.render_interactive(html.render_stack(counts_markup, calculation), "arithmetic")
    with st.container(horizontal=True):
        downloads.render_picture_menu(
            "curves", lambda: curve_figure.draw_curves(sentence, all_units), subject=sentence
        )
