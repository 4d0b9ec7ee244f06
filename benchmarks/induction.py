"""Compare word induction with ELeVE and SentencePiece on unspaced text, by word F1 and time."""

import io
import logging
from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd
import regex

import phrasescope as ps
from benchmarks.timing import ResultRow, check_speedup, check_upper_bound, time_call
from tests.support import corpora

LANGUAGES = ("chinese", "japanese", "thai", "english")
VOCABULARY_SIZES = (2000, 4000, 8000)
METHOD_NAME, TARGET_F1 = "induced", 0.68
# Baselines get text pre-split at punctuation, at digits, and around Latin words in other scripts.
_RUN_PATTERN = regex.compile(
    r"(\p{Latin}[\p{Latin}\p{M}]*|(?:(?!\p{Latin})[\p{L}\p{M}])+)|\p{N}+|."
)

type SegmentFunction = Callable[[str], list[str]]


def read_gold_words(language: str) -> list[list[str]]:
    if language == "english":
        return [sentence.lower().split() for sentence in corpora.read_sentences(language)[:4000]]
    path = corpora.REFERENCE_DIRECTORY / "gold" / "words" / f"{language}.txt"
    return [line.split() for line in path.read_text("utf-8").splitlines()]


def build_unspaced_corpus(sentences: list[list[str]]) -> ps.Corpus:
    return ps.Corpus.from_sentences(map("".join, sentences), language="und")


def train_eleve(runs: list[str]) -> SegmentFunction:
    from eleve import MemoryStorage, Segmenter

    logging.disable(logging.WARNING)  # ELeVE logs a warning on every statistics update
    storage = MemoryStorage(default_ngram_length=10)
    for run in runs:
        storage.add_sentence(list(run))
    segmenter = Segmenter(storage)
    return lambda run: ["".join(word) for word in segmenter.segment(list(run))]


def train_sentencepiece(vocabulary_size: int, runs: list[str]) -> SegmentFunction:
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    SentencePieceTrainer.train(
        sentence_iterator=iter(runs), model_writer=(model := io.BytesIO()), minloglevel=2,
        vocab_size=max(vocabulary_size, len(set("".join(runs))) + 500), character_coverage=1.0,
        hard_vocab_limit=False, add_dummy_prefix=False, normalization_rule_name="identity",
    )  # fmt: skip
    return SentencePieceProcessor(model_proto=model.getvalue()).encode_as_pieces


def segment_with_baseline(
    corpus: ps.Corpus, train: Callable[[list[str]], SegmentFunction]
) -> list[list[str]]:
    is_latin = len(regex.findall(r"\p{Latin}", corpus.text)) > len(corpus.text) / 2

    def is_segmentable(run: regex.Match[str]) -> bool:
        return bool(run[1]) and (is_latin or not regex.match(r"\p{Latin}", run[1]))

    sentence_runs = [list(_RUN_PATTERN.finditer(sentence)) for sentence in corpus.sentences]
    segment = train([run[0] for runs in sentence_runs for run in runs if is_segmentable(run)])
    return [
        [word for run in runs for word in (segment(run[0]) if is_segmentable(run) else [run[0]])]
        for runs in sentence_runs
    ]


def measure_language(language: str) -> tuple[dict[str, float], float, float]:
    """Return the F1 of each method, then the durations in seconds of induction and of ELeVE."""
    sentences = read_gold_words(language)
    corpus, baselines = build_unspaced_corpus(sentences), dict[str, list[list[str]]]()
    induction_seconds = time_call(partial(ps.words, corpus, "induced"))
    eleve_seconds = time_call(
        lambda: baselines.update(ELeVE=segment_with_baseline(corpus, train_eleve))
    )
    baselines |= {
        str(vocabulary_size): segment_with_baseline(
            corpus, partial(train_sentencepiece, vocabulary_size)
        )
        for vocabulary_size in VOCABULARY_SIZES
    }
    f1 = ps.evaluation(corpus, sentences, others=baselines).table.set_index("method")["f1"]
    scores = {
        "every character": f1["every character"],
        "SentencePiece, the best of three sizes": f1[list(map(str, VOCABULARY_SIZES))].max(),
        "ELeVE": f1["ELeVE"],
        METHOD_NAME: f1[METHOD_NAME],
        "ICU, with its dictionaries": f1.get("dictionary"),
    }
    return scores, induction_seconds, eleve_seconds


def measure_induction() -> list[ResultRow | pd.DataFrame]:
    ps.words(build_unspaced_corpus(read_gold_words("thai")[:200]), "induced")  # warm up the JIT
    measurements = {language: measure_language(language) for language in LANGUAGES}
    table = pd.DataFrame({language: scores for language, (scores, *_) in measurements.items()})
    table["mean"] = table.mean(axis=1, skipna=False)
    is_met = (
        table["mean"][METHOD_NAME] >= TARGET_F1
        and (table.loc[METHOD_NAME] > table.iloc[:3].max()).all()
    )
    rows = [
        ResultRow(
            "induced words, mean F1",
            f"**{table['mean'][METHOD_NAME]:.3f}**",
            f"{TARGET_F1}",
            is_met,
        )
    ]
    for language in ("thai", "english"):
        rows.append(
            check_speedup(f"induced words, {language}", *measurements[language][1:], "ELeVE", 5)
        )
    return [*rows, *_measure_scaling(), table.round(3).rename_axis("method").reset_index()]


def _measure_scaling() -> Iterator[ResultRow]:
    sentences, measurements = (
        [sentence.split() for sentence in corpora.read_sentences(corpora.LARGE_CORPUS)[::5]],
        [],
    )
    for corpus in (build_unspaced_corpus(sentences[::10]), build_unspaced_corpus(sentences)):
        measurements.append(
            (time_call(partial(ps.words, corpus, "induced")), corpus.character_count)
        )
    (small_seconds, small_length), (large_seconds, large_length) = measurements
    note = f"({large_seconds:.0f} s for {large_length / 1e6:.1f} million, "
    note += f"{small_seconds:.1f} s for {small_length / 1e6:.1f})"
    yield check_upper_bound(
        "induction's time a character, against a tenth of the text",
        large_seconds / large_length / (small_seconds / small_length),
        1.5,
        "×",
        note,
    )
