"""The dispersion of spans over the documents of a corpus."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phrasescope.corpus.metadata import sort_distinct_values
from phrasescope.corpus.model import Corpus
from phrasescope.errors import require_choice, require_type
from phrasescope.measures.dispersion import compute_dp
from phrasescope.query.parts import compute_part_mask, count_words_by_part
from phrasescope.query.spans import Spans


@dataclass(frozen=True, eq=False)
class Dispersion:
    """The distribution of spans over the parts of a corpus, as returned by `dispersion`.

    Attributes:
        unit: The kind of part: "documents", or "equal parts" if the corpus has one document.
        parts: One row per part, with the columns count and words.
        labels: One row per part, with its document name and metadata.

    Example:
        >>> result = ps.dispersion(ps.find(corpus, "the"))
        >>> result.range == len(corpus.documents), result.dp < 0.2
        (True, True)
    """

    parts: pd.DataFrame
    labels: pd.DataFrame
    unit: str

    @property
    def range(self) -> int:
        """The number of parts that contain at least one span."""
        return int((self.parts["count"] > 0).sum())

    @property
    def dp(self) -> float:
        """Gries's DP: 0 if the spans are distributed like the words, near 1 if they are
        concentrated in one part, and NaN if there are no spans.
        """
        if not self.range:
            return float("nan")
        counts, word_counts = self.parts["count"].to_numpy(), self.parts["words"].to_numpy()
        return float(
            compute_dp(np.zeros(len(counts), np.int64), counts, word_counts, word_counts.sum(), 1)[
                0
            ]
        )

    def by(self, column: str = "document") -> pd.DataFrame:
        """Return count, words and per_million for each value of the metadata `column`.

        Numbers and dates come first, in ascending order. Other values follow in corpus order.
        """
        require_choice("The column", column, tuple(self.labels))
        table = (
            self.parts.groupby(self.labels[column].rename("value"), sort=False).sum().reset_index()
        )
        table = table.set_index("value").loc[sort_distinct_values(table["value"])].reset_index()
        return table.assign(per_million=table["count"] / table["words"].clip(lower=1) * 1e6)

    def select_spans(self, spans: Spans, column: str, values: Collection[str]) -> Spans:
        """Return those of the counted `spans` that `by(column)` has in the rows for `values`."""
        labels, part_starts = self.labels, spans.corpus.part_starts
        part_mask = np.isin(
            np.arange(len(part_starts) - 1), labels.index[labels[column].isin(values)]
        )
        return spans.take(part_mask.repeat(spans.count_from(part_starts)))


def dispersion(spans: Spans) -> Dispersion:
    """Count `spans` in each document, or in 20 equal parts if the corpus has one document.

    Args:
        spans: The result of `find`, `Analysis.spans` or `Inventory.spans`.

    Returns:
        A `Dispersion` with their `range` and `dp`, and their rates `by` any metadata column.

    Example:
        >>> list(ps.dispersion(ps.find(corpus, "freedom")).by("year").columns)
        ['value', 'count', 'words', 'per_million']
    """
    require_type(spans, Spans, "spans, as `analysis.spans` returns")
    corpus = spans.corpus
    part_starts, labels = corpus.part_starts, get_part_labels(corpus)
    unit = "documents" if len(corpus.documents) > 1 else "equal parts"
    parts = pd.DataFrame(
        {"count": spans.count_from(part_starts), "words": count_words_by_part(corpus)}
    )
    part_mask = compute_part_mask(corpus, spans.documents)
    return Dispersion(parts[part_mask], labels[part_mask], unit)


def get_part_labels(corpus: Corpus) -> pd.DataFrame:
    """Return one row per part of `corpus`: its document's metadata, or the name "part N"."""
    if len(corpus.documents) > 1:
        return corpus.documents
    return pd.DataFrame(
        {"document": [f"part {part_number}" for part_number in range(1, len(corpus.part_starts))]}
    )
