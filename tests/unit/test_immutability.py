"""Corpora and mining results cannot be modified, and words are induced once for a text."""

import gc
import io
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import is_dataclass, replace
from typing import NamedTuple

import numpy as np
import pytest

import phrasescope as ps
from phrasescope.corpus import word_source
from phrasescope.corpus.word_source import get_induced_words, induce_words, resolve_word_source
from phrasescope.corpus.words import get_folded_words
from phrasescope.runtime.jit import jit
from phrasescope.runtime.read_only import make_read_only

VERTICAL_FILE = ps.Upload("a.vrt", b"Cats\tNNS\tcat\nsat\tVBD\tsit\n")


def iter_public_arrays(value, path):
    """Yield (path, array) for the arrays in `value` and its nested dataclasses and tuples."""
    if isinstance(value, np.ndarray):
        yield path, value
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from iter_public_arrays(item, f"{path}[{index}]")
    elif is_dataclass(value):
        for name, attribute in vars(value).items():
            if not name.startswith("_"):
                yield from iter_public_arrays(attribute, f"{path}.{name}")


@pytest.mark.parametrize("origin", ["mined", "loaded", "memory-mapped"])
def test_the_arrays_of_an_analysis_are_read_only(origin, tmp_path):
    analysis = ps.mine(ps.load_sample("teaching-chinese"), words="induced")
    if origin != "mined":
        analysis.save(tmp_path / "saved", with_index=origin == "memory-mapped")
        analysis = ps.load(tmp_path / "saved")
    mining, words = analysis.mining, get_folded_words(analysis.corpus)
    roots = mining, mining.get_segmentation(), words, mining.candidates.position, words.frequencies
    arrays = dict(iter_public_arrays(roots, ""))
    assert {"[0].corpus.sentence_starts", "[0].candidates.length", "[2].ids"} <= arrays.keys()
    assert [path for path, array in arrays.items() if array.flags.writeable] == []


def test_an_annotation_is_read_only():
    annotation = ps.read_corpus(VERTICAL_FILE).annotation
    for column in (annotation.starts, annotation.stops, annotation.lemmas, annotation.tags):
        with pytest.raises(ValueError, match="read-only"):
            column[0] = column[1]


class Operands(NamedTuple):
    values: np.ndarray
    factor: int


def test_a_loop_is_compiled_once_for_writable_and_read_only_arrays():
    @jit
    def add_first_elements(values, operands):
        return values[0] + operands.values[0] * operands.factor

    arrays = make_read_only(np.array([2])), np.array([2])
    results = [add_first_elements(a, Operands(b, 10)) for a in arrays * 2 for b in arrays]
    assert results == [22] * 8
    assert len(add_first_elements.signatures) == 1


@pytest.fixture
def induced_texts(monkeypatch):
    """The text of each induction that has been started."""
    texts, induced_cuts = [], word_source.induce_cuts

    def record_induction(text, on_progress):
        texts.append(text)
        return induced_cuts(text, on_progress)

    monkeypatch.setattr(word_source, "induce_cuts", record_induction)
    return texts


@pytest.fixture
def corpus():
    return ps.Corpus.from_sentences(ps.load_sample("teaching-chinese").sentences, language="zh")


def test_word_sources_are_resolved_without_an_induction(corpus, induced_texts):
    corpora = {
        "file": ps.read_corpus(VERTICAL_FILE),
        "spaces": ps.Corpus.from_sentences(["我们 喜欢 看 书"]),
        "dictionary": corpus,
        "induced": corpus.with_words("induced"),
    }
    assert list(map(resolve_word_source, corpora.values())) == list(corpora)
    assert resolve_word_source(corpora["induced"], "dictionary") == "dictionary"
    assert induced_texts == []


def test_copies_of_a_corpus_share_one_induction(corpus, induced_texts):
    copies = [corpus.renamed(f"Copy {index}").with_words("induced") for index in range(4)]
    with ThreadPoolExecutor(4) as pool:
        expected, *others = pool.map(ps.words, copies)
    del copies
    ps.save_corpus(corpus, file := io.BytesIO())
    others += [ps.words(copy, "induced") for copy in (corpus, ps.load_corpus(file).renamed("New"))]
    assert others == [expected] * 5
    assert induced_texts == [corpus.text]


def test_another_text_does_not_inherit_induced_words(corpus):
    corpus = replace(corpus, induction=induce_words(corpus))
    assert get_induced_words(replace(corpus, text=corpus.text.replace("。", "！"))) is None


def test_a_cancelled_induction_can_be_restarted(corpus):
    def cancel(_):
        raise ps.Cancelled("Cancelled by the test.")

    with pytest.raises(ps.Cancelled):
        induce_words(corpus, cancel)
    assert get_induced_words(corpus) is None
    reports = []
    assert induce_words(corpus, reports.append) is get_induced_words(corpus)
    assert (reports[-1].stage, reports[-1].fraction) == ("Inducing the words", 1.0)


def test_induced_words_are_freed_with_their_corpus():
    reference = weakref.ref(induce_words(ps.Corpus.from_sentences(["我们喜欢看书"])))
    gc.collect()
    assert reference() is None
