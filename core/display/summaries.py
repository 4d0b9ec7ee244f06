"""The labels and counts that summarize a table or a corpus."""

from phrasescope.analysis import Analysis, DataSource, get_corpus
from phrasescope.corpus.words import word_count
from phrasescope.table_spec import get_spec


def get_sizes(source: DataSource) -> dict[str, int]:
    """Return the document, sentence and word counts of `source`, then its other summary counts."""
    corpus = get_corpus(source)
    counts = source.summary() if isinstance(source, Analysis) else corpus.sizes()
    leading_counts = {name: counts[name] for name in ("documents", "sentences")}
    return leading_counts | {"words": word_count(corpus)} | counts


def get_short_label(name: str) -> str:
    spec = get_spec(name)
    return spec.short_label or spec.label
