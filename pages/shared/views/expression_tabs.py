"""An expression's inspector tabs: score, spellings, related expressions and segmentations."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import view
from pages.shared.state import url_params
from pages.shared.widgets import concordance, inspector, lists
from phrasescope.display import arithmetic, html

MAX_SEGMENTATIONS = 8


def build_tabs(
    inventories: Mapping[str, ps.Expressions], list_name: str, row: int
) -> dict[str, inspector.Tab]:
    """Return the tabs for `row` of `inventories[list_name]`, the expressions or the names."""
    inventory = inventories[list_name]
    return {
        "why": ("Why", partial(_render_score, inventory, row)),
        "spellings": ("Spellings", partial(_render_variants, inventory, row, "spellings")),
        "related": ("Related", partial(_render_related, inventories, inventory.text(row))),
        "methods": ("Methods", partial(_render_segmentations, inventory, row)),
    }


def build_lemma_tabs(inventory: ps.Inventory, row: int) -> dict[str, inspector.Tab]:
    return {"forms": ("Forms", partial(_render_variants, inventory, row, "forms"))}


def _render_variants(inventory: ps.Inventory, row: int, kind: str) -> None:
    """Render the variants of `row` and the selected one's lines. `kind` is "spellings"
    or "forms".
    """
    hits, variant_param = (
        inspector.get_hits(inventory.corpus, inventory.query_for(row)),
        url_params.SPELLING,
    )
    table = hits.spellings if kind == "spellings" else hits.forms
    texts = list(table["text"])
    selected_text = next(text for text in (variant_param.get(), *texts) if text in texts) or ""
    chips = html.render_chips(texts, clickable=True, counts=table["count"], selected=selected_text)
    view.render_interactive(
        html.render_scroll_container(chips, 110),
        "spellings",
        lambda pick: variant_param.set(pick["text"]),
    )
    spans = (
        hits.spelt(selected_text)
        if kind == "spellings"
        else hits.select_form(texts.index(selected_text))
    )
    concordance.render_concordance(spans, inventory.text(row), height=280)


def _render_score(inventory: ps.Expressions, row: int) -> None:
    st.markdown(f"By its score it is number **{row + 1:,}** of {len(inventory):,}.")
    view.render_interactive(arithmetic.render_expression_formula(inventory.factors(row)), "why")


def _render_related(inventories: Mapping[str, ps.Expressions], text: str) -> None:
    def open_row(list_name: str, pick: view.PickEvent) -> None:
        url_params.LIST.set(list_name)
        lists.select_row(pick)

    is_empty = True
    for list_name, inventory in inventories.items():
        for relation, mask in (
            ("Longer", inventory.holding(text)),
            ("Shorter", inventory.within(text)),
        ):
            if (listing := inventory.listing(mask)).total:
                is_empty, heading = False, f"{relation} {list_name}: {listing.total:,}"
                labels = {"text": heading, "count": "Frequency"}
                markup = html.render_table(
                    listing.frame[["text", "count", "score"]],
                    labels,
                    bar_column="count",
                    clickable=True,
                    height=190,
                )
                view.render_interactive(
                    markup, f"{relation}_{list_name}", partial(open_row, list_name)
                )
    if is_empty:
        view.render_notice("No longer expression holds it, and no shorter one stands inside it.")


def _render_segmentations(inventory: ps.Expressions, row: int) -> None:
    segmentation_param, selected_spans = url_params.SEGMENTATION_OR_DIRECTION, None

    def select_segmentation(method: str, pick: view.PickEvent) -> None:
        segmentation_param.set(f"{method}:{pick['text']}")

    st.caption(
        "How each method cut it (|), at the papers' levels and whatever punctuation"
        " it took along. Click a count for its lines."
    )
    for method, segmenter in inventory.get_segmenters().items():
        segmentations = dict(inventory.cuts(row, method)[:MAX_SEGMENTATIONS])
        single_unit = {
            f"as one {'phrase' if method == 'phrases' else 'unit'}": inventory.pieces(row, method)
        }
        segmentations = {
            segmentation if "|" in segmentation else "uncut": spans
            for segmentation, spans in segmentations.items()
        }
        spans_by_key = {
            f"{method}:{segmentation}": spans
            for segmentation, spans in (segmentations | single_unit).items()
        }
        selected_spans = spans_by_key.get(segmentation_param.get() or "", selected_spans)
        selected = (segmentation_param.get() or "").removeprefix(f"{method}:")
        chips = html.render_chips(
            segmentations | single_unit,
            segmenter.colour,
            True,
            map(len, spans_by_key.values()),
            selected,
        )
        markup = html.render_with_caption(
            "The mining" if method == "phrases" else segmenter.label, chips
        )
        view.render_interactive(markup, f"cuts_{method}", partial(select_segmentation, method))
    if selected_spans is not None:
        concordance.render_concordance(selected_spans, inventory.text(row), height=200)
