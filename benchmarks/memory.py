"""Measure the time and peak memory of a workload on the large corpus, in a subprocess.
Linux only.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import phrasescope as ps
from tests.support import corpora


class ResourceUsage(NamedTuple):
    """The duration and memory use of a workload. Memory is in bytes per corpus character."""

    seconds: float
    peak: float
    peak_increase: float
    """The peak minus the resident memory with only the corpus loaded."""
    peak_with_lists: float
    """The peak after every list has also been built."""


def run_count_vectorizer(corpus: ps.Corpus) -> object:
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(ngram_range=(4, 4), token_pattern=r"\w+")
    counts = vectorizer.fit_transform(corpus.sentences).sum(axis=0).A1
    return vectorizer.get_feature_names_out()[counts > 1]


WORKLOADS: dict[str, Callable[[ps.Corpus], Any]] = {
    "characters": lambda corpus: ps.mine(corpus, "characters"),
    "words": lambda corpus: ps.mine(corpus, "words"),
    "units": lambda corpus: ps.lexical_units(corpus).table,
    "bundles": ps.bundles,
    "CountVectorizer": run_count_vectorizer,
}


def measure_usage(workload: str) -> ResourceUsage:
    output = subprocess.check_output([sys.executable, "-m", "benchmarks.memory", workload])
    return ResourceUsage(*json.loads(output))


def read_peak_rss() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


def main(workload: str) -> None:
    WORKLOADS[workload](ps.load_sample("sotu-after-1980"))
    corpus = corpora.load_corpus(corpora.LARGE_CORPUS)
    corpora.read_sentences.cache_clear()
    Path("/proc/self/clear_refs").write_text("5")  # reset the peak RSS (VmHWM)
    initial_rss, start = psutil.Process().memory_info().rss, time.perf_counter()
    if isinstance(result := WORKLOADS[workload](corpus), ps.Analysis):
        result.inventory("function_words")
    elapsed_seconds, peaks = (
        time.perf_counter() - start,
        [read_peak_rss(), read_peak_rss() - initial_rss],
    )
    if isinstance(result, ps.Analysis):
        result.inventory("expressions").query("the")
        ps.search(result, "the")
    print(
        [
            elapsed_seconds,
            *(byte_count / len(corpus.text) for byte_count in (*peaks, read_peak_rss())),
        ]
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
