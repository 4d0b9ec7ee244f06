"""The Convergence page: replays the mining iterations and shows what changed in each."""

import streamlit as st

from pages.shared.screen import charts, downloads, view
from pages.shared.state import navigation, prerequisites, url_params
from pages.shared.widgets import controls, inspector
from pages.shared.widgets.playback import Playback
from phrasescope.display import glossary, html, mining_charts, sentence_figure
from phrasescope.display.drawing import legends

view.render_heading(
    "Convergence",
    "Each iteration scores the overlaps, then cuts every sentence anew. The blue curve, ρ, is how "
    "much changed: mining stops when it levels off. Press **Play** to watch it happen.",
)
analysis = prerequisites.require_analysis()
convergence_table = analysis.convergence
last_iteration = len(convergence_table) - 1
controls.render_caveats(analysis)
if not len(analysis.mining.pieces):
    controls.render_next_step_links()
    st.stop()

playback = Playback(
    url_params.ITERATION.with_range(last_iteration, 0, last_iteration), last_iteration
)


@st.fragment
def render_replay() -> None:
    iteration = playback.frame
    with view.create_row(gap="medium"):
        playback.render_controls("Iteration")
        row = convergence_table.iloc[iteration]
        metrics = {"ρ": row["rho"], "δ": row["delta"], "strings in use": int(row["strings_used"])}
        view.render_html(html.render_statistics(metrics), 330)

    left, right = st.columns([3, 2], gap="medium")
    with left:
        charts.render_chart(
            "convergence",
            analysis,
            lambda: mining_charts.convergence(convergence_table, iteration),
            iteration,
        )
    with right, st.spinner("Ranking the function words…"):
        if len(history := analysis.rank_history()):
            charts.render_chart(
                "ranks",
                analysis,
                lambda: mining_charts.plot_rank_changes(history, iteration),
                iteration,
            )

    with view.display_errors():
        decomposition = analysis.decompose(
            controls.render_sentence_input(analysis.corpus), iteration=iteration
        )
        drawing = sentence_figure.draw_decomposition(decomposition)
        figure = drawing.figure(f"As iteration {iteration} cut it") + legends.render_legend(drawing)
        view.render_interactive(figure, "cover", inspector.open_phrase_page)
    navigation.switch_to_requested_page()

    subheading = (
        "This corpus did not settle"
        if analysis.convergence_warning
        else "What is left is small change"
    )
    st.subheader(subheading, anchor=False, help=glossary.get_definition("share_of_ones"))
    st.caption(
        "The share of ρ that comes from phrases gaining or losing a single use. The paper finds"
        " over 90% on the plateau."
    )
    charts.render_chart(
        "changes_of_one",
        analysis,
        lambda: mining_charts.plot_changes_of_one(convergence_table, iteration),
        iteration,
    )
    playback.render_timer()


render_replay()
with st.expander("The numbers"):
    view.render_interactive(
        html.render_table(convergence_table.drop(columns="paper_stop")), "numbers"
    )
    downloads.render_table_menu("iterations", lambda: convergence_table, len(convergence_table))
