"""The Groups and trends page: keyness between two groups or corpora, and trends over time."""

import phrasescope as ps
from pages.shared.screen import view
from pages.shared.state import current, navigation, prerequisites, url_params, workspaces
from pages.shared.views import keyness_view, trend_view
from pages.shared.widgets import comparison_sides, documents, lists
from pages.shared.widgets.switch import render_switch

MODES = {"groups": "Two groups", "corpora": "Two corpora", "trends": "Trends"}

view.render_heading(
    "Groups and trends",
    "What is typical of one side against another, and what rises or falls over time. All counts are"
    " of whole words, and open their lines.",
)
prerequisites.render_background_mining()
source = current.get_data_source()
corpus = ps.get_corpus(source)
has_groups = bool(documents.list_varying_columns(corpus))
sides = other_project = timeline = None
with view.create_row():
    available_modes = {
        name: label for name, label in MODES.items() if has_groups or name != "groups"
    }
    mode = render_switch(
        url_params.COMPARISON_MODE, available_modes, on_change=lists.reset_list_and_sort
    )
    if mode == "groups":
        sides = comparison_sides.select_groups(source)
    elif mode == "corpora":
        other_project = comparison_sides.select_other_project()
    else:
        timeline = trend_view.select_timeline(corpus)

if (
    sides := comparison_sides.prepare_corpus_sides(source, other_project)
    if other_project
    else sides
):
    keyness_view.render_view(*sides)
elif timeline:
    trend_view.render_view(source, timeline)
elif mode == "trends":
    view.render_notice(
        "Trends need documents with numbers or dates in their metadata, such as 1961 or 1961-01-30."
        " A table or the files' own names can give them, when you read a corpus in."
    )
    navigation.render_link("corpus", "Open another corpus", "library_books")
elif not other_project:
    view.render_notice("Choose something for both sides.")
    if not workspaces.is_shared():
        navigation.render_link(
            "corpus", "To compare a corpus of your own, mine it first", "library_books"
        )
