"""Benchmark searches, word profiles and bundles on the large corpus."""

from collections.abc import Iterator
from functools import partial

import phrasescope as ps
from benchmarks import memory
from benchmarks.timing import ResultRow, check_speedup, check_upper_bound, time_call
from tests.support import corpora

PATTERNS = ("the", "{take} ... into account", "the * of the", "* of", "(in spite of|despite) *ing")


def query_first_page(corpus: ps.Corpus, pattern: str) -> None:
    """Run the Search page's initial queries: the forms and 50 concordance lines, here sorted."""
    profile = ps.Profile(corpus, pattern)
    profile.forms().query()
    profile.hits.lines("right", slice(50))


def query_full_profile(analysis: ps.Analysis, pattern: str) -> None:
    """Run the queries of every tab of the Search page."""
    profile = ps.Profile(analysis, pattern)
    profile.hits.lines(rows=slice(50))
    ps.dispersion(profile.hits).by()
    for inventory in (
        profile.forms(),
        profile.collocates(),
        *map(profile.holders, profile.holder_names),
    ):
        inventory.with_frequency(inventory.query().frame)


def measure_searching() -> Iterator[ResultRow]:
    query_full_profile(
        ps.mine(corpora.load_corpus("english")), "{take} ... (of|in the)"
    )  # JIT warm-up
    corpus = corpora.load_corpus(corpora.LARGE_CORPUS)
    first_call_seconds = time_call(partial(query_first_page, corpus, "{be}"))
    yield ResultRow(
        "the first search of 63 MB, which finds its words and lemmas",
        f"**{first_call_seconds:.1f} s**",
    )
    for pattern in PATTERNS:
        label = f"then the first page of `{pattern}`".replace("|", "\\|")
        yield check_upper_bound(
            label, time_call(partial(query_first_page, corpus, pattern)), 0.3, " s"
        )
    analysis = ps.mine(corpus)
    first_call_seconds = time_call(partial(query_full_profile, analysis, "rain"))
    yield ResultRow(
        "the first whole profile at 63 MB, which builds every list",
        f"**{first_call_seconds:.0f} s**",
    )
    yield check_upper_bound(
        "then that of *the*", time_call(partial(query_full_profile, analysis, "the")), 1, " s"
    )
    del analysis, corpus

    bundle_usage, baseline_usage = map(memory.measure_usage, ("bundles", "CountVectorizer"))
    label = "recurring four-word bundles, 63 MB"
    yield check_speedup(label, bundle_usage.seconds, baseline_usage.seconds, "CountVectorizer", 10)
    note = f"({bundle_usage.peak_increase:.0f} bytes a character beyond the text; "
    note += f"CountVectorizer {baseline_usage.peak_increase:.0f})"
    yield check_upper_bound(
        "their memory, as a share of its",
        bundle_usage.peak_increase / baseline_usage.peak_increase,
        1,
        "",
        note,
    )
