"""Benchmark mining against gensim and lexical units against NLTK, each from a list of sentences."""

import re
from collections.abc import Iterator
from functools import partial

from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures

import phrasescope as ps
from benchmarks import gensim_client, memory
from benchmarks.timing import (
    ResultRow,
    check_speedup,
    check_upper_bound,
    get_best_times,
    time_best_of,
    time_call,
)
from tests.support import corpora

TOKEN_PATTERN = re.compile(r"\w+|[^\w\s]")


def run_nltk_dice(sentences: list[str]) -> None:
    tokens = [TOKEN_PATTERN.findall(sentence.lower()) for sentence in sentences]
    BigramCollocationFinder.from_documents(tokens).score_ngrams(BigramAssocMeasures.dice)


def mine_function_words(sentences: list[str], alphabet: str) -> object:
    return ps.mine(ps.Corpus.from_sentences(sentences), alphabet).function_words


def build_unit_table(sentences: list[str]) -> object:
    return ps.lexical_units(ps.Corpus.from_sentences(sentences)).table


def _compare_with_baselines(
    corpus_name: str, round_count: int, character_speedup_target: float, with_units: bool
) -> Iterator[ResultRow]:
    sentences = corpora.read_sentences(corpus_name)
    character_seconds, word_seconds, gensim_seconds = get_best_times(
        round_count,
        partial(time_call, partial(mine_function_words, sentences, "characters")),
        partial(time_call, partial(mine_function_words, sentences, "words")),
        partial(gensim_client.time_two_passes, sentences, TOKEN_PATTERN.pattern),
    )
    yield check_speedup(
        f"`mine`, characters, {corpus_name}",
        character_seconds,
        gensim_seconds,
        "gensim",
        character_speedup_target,
    )
    yield check_speedup(f"`mine`, words, {corpus_name}", word_seconds, gensim_seconds, "gensim", 4)
    if with_units:
        unit_seconds, nltk_seconds = time_best_of(
            round_count, partial(build_unit_table, sentences), partial(run_nltk_dice, sentences)
        )
        yield check_speedup(f"lexical units, {corpus_name}", unit_seconds, nltk_seconds, "NLTK", 10)


def measure_small_corpora() -> Iterator[ResultRow]:
    for name in (*corpora.EUROPARL, *corpora.NOVELS):
        yield from _compare_with_baselines(name, 3, 2, with_units=name == "english")


def measure_large_corpus() -> Iterator[ResultRow]:
    yield from _compare_with_baselines(corpora.LARGE_CORPUS, 1, 1.5, with_units=True)
    unit = " bytes a character"
    for alphabet in ("characters", "words"):
        usage = memory.measure_usage(alphabet)
        note = f"({usage.peak_with_lists:.0f} with every list then built and searched)"
        label = f"peak memory of the process, `mine`, {alphabet}, 63 MB"
        yield check_upper_bound(label, usage.peak, 46, unit, note)
    label = "memory beyond the text, lexical units, 63 MB"
    yield check_upper_bound(label, memory.measure_usage("units").peak_increase, 12, unit)
