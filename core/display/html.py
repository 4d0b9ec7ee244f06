"""Tables, concordances and other HTML components, styled by `build_stylesheet()`.

Every function escapes a plain `str` and leaves `Markup` unchanged, so components can be nested.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby, repeat, zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from phrasescope.display import glossary, palette
from phrasescope.display.markup import render_macro
from phrasescope.display.text import detect_direction
from phrasescope.query.spans import Spans
from phrasescope.runtime.jit import Array
from phrasescope.segmenters import list_segmenters

CONTEXT_CHARACTERS = 140
MAX_LABEL_WIDTH = 18
FULL_HEIGHT = 340
"""The height in pixels from which a list is assumed to be alone in its page column."""

type _ColumnKind = Literal["text", "number", "other"]


class _Column(NamedTuple):
    name: str
    kind: _ColumnKind
    label: str
    definition: str
    is_sortable: bool
    is_sorted: bool


@cache
def build_stylesheet() -> Markup:
    colours = {name: value for name, value in vars(palette).items() if name.isupper()}
    variables = "".join(f"--{n.lower()}:{v};" for n, v in colours.items() if isinstance(v, str))
    return Markup(f".ps{{{variables}}}" + Path(__file__).with_name("style.css").read_text("utf-8"))


def render_table(
    frame: pd.DataFrame,
    labels: Mapping[str, str] | None = None,
    *,
    bar_column: str | None = None,
    colour: str = palette.PHRASES,
    selected: str | None = None,
    is_scheme: bool = False,
    clickable: bool = False,
    sortable: Collection[str] = (),
    sorted_by: str | None = None,
    height: int | None = None,
    checked: Collection[str] | None = None,
) -> Markup:
    """Render `frame` as an HTML table. Its column `text` holds strings from the corpus.

    The values of `bar_column` are drawn as proportional bars behind those strings. With
    `is_scheme`, the strings are rendered as schemes. If `checked` is not None, each row has a
    checkbox, which is checked if the row's string is in `checked`.
    """
    columns, cells = [], []
    for key, values in frame.items():
        name, kind = str(key), _get_column_kind(values)
        label = (labels or {}).get(name, glossary.get_label(name))
        definition = glossary.get_definition(name) or glossary.get_definition(label.lower())
        columns.append(_Column(name, kind, label, definition, name in sortable, name == sorted_by))
        cells.append(zip(repeat(name), repeat(kind), _get_cell_values(values, kind)))
    texts = frame["text"].tolist() if "text" in frame else []
    bar_percentages = (
        _compute_bar_percentages(frame[bar_column], texts) if bar_column else [0] * len(frame)
    )
    return render_macro(
        "tables",
        "render_table",
        columns=columns,
        rows=zip_longest(frame.index, texts, bar_percentages, zip(*cells, strict=True))
        if cells
        else [],
        text_direction=detect_direction(" ".join(texts[:20])),
        colour=colour,
        height_style=_format_height_style(height),
        is_scheme=is_scheme,
        clickable=clickable,
        selected=selected,
        checked=checked,
    )


def _get_column_kind(column: pd.Series) -> _ColumnKind:
    if column.name == "text":
        return "text"
    return "number" if column.dtype.kind in "iuf" else "other"


def _get_cell_values(column: pd.Series, kind: _ColumnKind) -> list[Any]:
    if kind == "number":
        return column.tolist()
    return [str(value) if pd.notna(value) else "" for value in column.tolist()]


def _compute_bar_percentages(column: pd.Series, texts: list[str]) -> list[int]:
    """Return each value of `column` as a percentage of the maximum, clipped to 0-100.

    Rows with blank `texts` are excluded from the maximum, because their values are far larger.
    """
    values = np.nan_to_num(column.to_numpy(float, na_value=0))
    max_value = values[[bool(text.strip()) for text in texts]].max(initial=0) or 1
    return [round(100 * fraction) for fraction in (values.clip(0, max_value) / max_value).tolist()]


def _format_height_style(pixels: int | None) -> str:
    """Return a CSS `max-height` of `pixels` in a 720-pixel viewport, or "" for no limit.

    In a taller viewport it grows by `pixels / FULL_HEIGHT` of the extra height, at most all of it.
    """
    if not pixels:
        return ""
    fraction = min(pixels / FULL_HEIGHT, 1)
    return f"max-height:calc({pixels}px + {fraction:.2f} * max(0px, 100vh - 720px))"


def render_agreement_matrix(matrix: pd.DataFrame) -> Markup:
    labels = {name: segmenter.label for name, segmenter in list_segmenters().items()}
    return render_table(
        matrix.assign(
            **{column: matrix[column].replace(labels) for column in ("method", "against")}
        )
    )


def render_concordance(
    lines: pd.DataFrame,
    actions: Mapping[str, str] | None = None,
    height: int | None = None,
    highlights: Array | None = None,
    label_columns: Sequence[str] = (),
) -> Markup:
    """Render `lines` as a keyword-in-context concordance.

    Each line expands to its full sentence, its source and a button for each of `actions`.
    `highlights` comes from `Spans.highlights`. `label_columns` names the columns to show on each
    line.
    """
    rows, columns = [], [column.tolist() for _, column in lines.items()]
    labels = lines[list(label_columns)].to_numpy().tolist()
    for row_index, line in enumerate(zip(*columns, strict=True)):
        left, match, right, document, sentence, *metadata = line
        highlight_spans = [] if highlights is None else highlights[row_index].tolist()
        context = (
            _split_highlight_runs(
                left[-CONTEXT_CHARACTERS:], max(len(left) - CONTEXT_CHARACTERS, 0), highlight_spans
            ),
            _split_highlight_runs(right[:CONTEXT_CHARACTERS], len(left + match), highlight_spans),
        )
        source = " · ".join([document, f"sentence {sentence:,}", *filter(None, metadata[:4])])
        rows.append((left, match, right, context, labels[row_index], sentence, source))
    return render_macro(
        "tables",
        "render_concordance",
        lines=rows,
        label_widths=[
            min(int(lines[name].str.len().max()) + 1, MAX_LABEL_WIDTH) for name in label_columns
        ],
        actions=(actions or {}).items(),
        text_direction=detect_direction(
            " ".join(left + match + right for left, match, right, *_ in rows[:5])
        ),
        height_style=_format_height_style(height),
    )


def _split_highlight_runs(
    text: str, offset: int, highlight_spans: list[list[int]]
) -> list[tuple[int, str]]:
    """Split `text`, which starts at `offset` in its sentence, into `(number, run)` pairs.

    The number is the 1-based index of the run's span in `highlight_spans`, or 0 outside them.
    """
    spans = [
        (max(start - offset, 0), max(stop - offset, 0), highlight_number)
        for highlight_number, (start, stop) in enumerate(highlight_spans, 1)
    ]
    return _split_labeled_runs(text, spans, 0)


def _split_labeled_runs(
    text: str, spans: Iterable[tuple[int, int, Any]], default_label: Any
) -> list[tuple[Any, str]]:
    """Split `text` into `(label, run)` pairs. Later `spans` override earlier ones."""
    labels = [default_label] * len(text)
    for start, stop, label in spans:
        labels[start:stop] = [label] * len(labels[start:stop])
    groups = groupby(zip(labels, text, strict=True), itemgetter(0))
    return [(label, "".join(map(itemgetter(1), run))) for label, run in groups]


def render_passage(before: Sequence[str], sentence: str, after: Sequence[str]) -> Markup:
    """Render `sentence` highlighted, between the context sentences `before` and `after`."""
    return render_macro(
        "components", "render_passage", before, sentence, after, detect_direction(sentence)
    )


def render_chips(
    texts: Iterable[str],
    colour: str = palette.PHRASES,
    clickable: bool = False,
    counts: Iterable[int] | None = None,
    selected: str | None = None,
) -> Markup:
    texts = list(texts)
    text_counts = zip_longest(texts, () if counts is None else counts)
    text_direction = detect_direction(" ".join(texts))
    return render_macro(
        "components", "render_chips", text_counts, text_direction, colour, clickable, selected
    )


def render_marked_text(text: str, spans: Iterable[tuple[int, int, str]]) -> Markup:
    """Render `text` with `spans` of `(start, stop, css_class)`. Later ones override
    earlier ones.
    """
    return render_macro(
        "components",
        "render_marked_text",
        _split_labeled_runs(text, spans, ""),
        detect_direction(text),
    )


def render_segmented_sentences(sentences: Iterable[Iterable[tuple[str, str]]]) -> Markup:
    """Render segmented `sentences`, with spaces at correct boundaries and markers at errors.

    Each sentence is a sequence of `(text, label)` pairs from
    `SegmentationEvaluation.classify_cuts`.
    """
    lines = [list(runs) for runs in sentences]
    text_direction = detect_direction("".join(text for runs in lines[:1] for text, _ in runs))
    return render_macro("components", "render_segmented_sentences", lines, text_direction)


def render_title(text: str, is_scheme: bool = False, text_direction: str = "auto") -> Markup:
    return render_macro("components", "render_title", text, text_direction, is_scheme)


def render_frequency(spans: Spans, range_total: str, notes: Iterable[str], tooltip: str) -> Markup:
    """Render the count, rate per million and range of `spans`, as "range N of `range_total`"."""
    return render_macro(
        "components",
        "render_frequency",
        len(spans),
        spans.per_million,
        spans.range,
        range_total,
        notes,
        tooltip,
    )


def render_labeled_rows(rows: Iterable[tuple[str, str]]) -> Markup:
    """Render `rows` of `(label, content)`, where the content is text or markup."""
    return render_macro("components", "render_labeled_rows", rows)


def render_with_caption(caption: str, markup: str) -> Markup:
    return render_macro("components", "render_with_caption", caption, markup)


def render_scroll_container(markup: str, height: int) -> Markup:
    return render_macro(
        "components", "render_scroll_container", markup, _format_height_style(height)
    )


def render_block(css_class: str, *children: str) -> Markup:
    return render_macro("components", "render_block", css_class, children)


def render_stack(*children: str) -> Markup:
    return render_block("stack", *children)


def render_figure_row(*children: str) -> Markup:
    """Render `children` side by side, wrapping when they do not fit."""
    return render_block("figures", *children)


def render_examples(saved_examples: Iterable[Mapping[str, str]]) -> Markup:
    """Render a shortlist entry's example sentences, each with a remove button."""
    return render_macro("components", "render_examples", saved_examples)


def render_removable_chips(names: Iterable[str]) -> Markup:
    """Render `names` as chips, each with a remove button."""
    return render_macro("components", "render_removable_chips", names, palette.PHRASES)


def render_name_and_description(name: str, description: str) -> Markup:
    return render_macro("components", "render_name_and_description", name, description)


def render_small_text(text: str) -> Markup:
    return render_macro("components", "render_small_text", text)


def render_statistics(values: Mapping[str, object]) -> Markup:
    return render_macro("components", "render_statistics", values)


def render_counts(values: Mapping[str, int]) -> Markup:
    """Render `values`, keyed by plural nouns, as statistics. A count of 1 takes the singular."""
    return render_statistics(
        {re.sub(r"s\b", "", name) if count == 1 else name: count for name, count in values.items()}
    )


def render_legend(entries: Mapping[str, str]) -> Markup:
    """Render a legend. `entries` maps each label to its swatch's CSS class, or "" for no swatch."""
    return render_macro("components", "render_legend", entries)


def render_notice(message: str, kind: str = "note") -> Markup:
    """Render `message` in a box. `kind` is "note" or "problem"."""
    return render_macro("components", "render_notice", message, kind)


def render_formulas(formulas: Iterable[tuple[str, str, float]]) -> Markup:
    """Render a line for each `(name, formula with values substituted, result)` in `formulas`."""
    return render_macro("components", "render_formulas", formulas)
