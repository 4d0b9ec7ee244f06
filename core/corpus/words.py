"""The word layers that all frequencies count, and the language-independent tokens of
both methods.
"""

from itertools import pairwise

import numpy as np
import regex

from phrasescope.corpus.annotation_layers import build_word_layer
from phrasescope.corpus.folding import Folding, Normaliser, fold_to_lower_case, preserve_spelling
from phrasescope.corpus.layer import UNKNOWN_ID, Layer
from phrasescope.corpus.model import Corpus, require_corpus
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.corpus.tokeniser import CHARACTERS, TOKENS, TokenizerConfig
from phrasescope.corpus.word_boundaries import DICTIONARY_SCRIPTS
from phrasescope.corpus.word_source import detect_spacing, prepare_words, resolve_word_source
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.runtime.progress import ProgressCallback


def words(
    corpus: Corpus, source: str = "auto", watch: ProgressCallback | None = None
) -> list[list[str]]:
    """Return the words of each sentence, in their original spelling.

    Args:
        corpus: Any corpus. It need not be mined.
        source: With "auto", they are the tokens of tokenised files. Otherwise ICU's dictionaries
            split Chinese, Japanese, Thai, Lao, Khmer and Burmese, unless the text has a space after
            each word. Other text without spaces has its words induced. "dictionary" uses ICU in
            any case, and "induced" finds the words of any script from the corpus alone.
        watch: A progress callback, as for `mine`. It receives the progress of the induction.

    Returns:
        A list for each sentence. It includes punctuation marks, which word counts exclude.

    Example:
        >>> ps.words(ps.Corpus.from_sentences(["L'homme rit."], language="fr"))
        [["L'", 'homme', 'rit', '.']]
    """
    require_corpus(corpus)
    prepare_words(corpus, watch, source)
    layer = get_layer(corpus, get_word_tokenizer(corpus, source), preserve_spelling)
    tokens = np.array(layer.vocabulary, object)[layer.ids].tolist()
    return [tokens[start : stop - 1] for start, stop in pairwise(layer.sentence_starts.tolist())]


def word_count(corpus: Corpus) -> int:
    """Return the number of words in `corpus`, which is the denominator of "per million" rates.

    Args:
        corpus: Any corpus. It need not be mined.

    Returns:
        The number of its `words` that are not punctuation.

    Example:
        >>> ps.word_count(ps.Corpus.from_sentences(["Well, it's late."], language="en"))
        4
    """
    require_corpus(corpus)
    return int(get_cumulative_word_counts(corpus)[-1])


@cache_on_instance()
def get_cumulative_word_counts(corpus: Corpus) -> Array:
    """Return the number of words before each sentence, followed by the total."""
    layer = get_folded_words(corpus)
    word_counts = np.add.reduceat(
        layer.is_word.take(layer.ids), layer.sentence_starts[:-1], dtype=np.int32
    )
    return np.append(0, np.cumsum(word_counts))


def get_word_tokenizer(corpus: Corpus, source: str = "auto") -> TokenizerConfig:
    """Return the tokenizer for `source`, one of `WORD_SOURCES`. This never starts an induction."""
    resolved = resolve_word_source(corpus, source)
    # Mining does not use a file's tokens, so the tokenizer needs a rule for unspaced scripts too.
    unspaced = detect_spacing(corpus) if resolved == "file" else resolved
    return TokenizerConfig("words", False, corpus.language, unspaced, resolved == "file")


def get_written_words(corpus: Corpus) -> Layer:
    return get_layer(corpus, get_word_tokenizer(corpus), preserve_spelling)


def get_folded_words(corpus: Corpus, folding: Folding | None = None) -> Layer:
    return get_layer(corpus, get_word_tokenizer(corpus), folding or Folding(corpus.language))


@cache_on_instance()
def has_unspaced_words(corpus: Corpus) -> bool:
    """Return whether `corpus` has words with no space between them. If so, searches match
    characters instead of whole words.
    """
    if resolve_word_source(corpus) == "induced":
        return True
    layer = get_written_words(corpus)
    unspaced_match = regex.search(
        rf"[{DICTIONARY_SCRIPTS}]\p{{M}}*\p{{L}}", "\n".join(layer.vocabulary)
    )
    return layer.tokenizer.unspaced == "dictionary" and unspaced_match is not None


def has_context_free_tokenization(corpus: Corpus) -> bool:
    """Return whether a string is split into the same words in every context. If not, its frequency
    may exceed its count as a word sequence.
    """
    return not has_unspaced_words(corpus) and resolve_word_source(corpus) != "file"


def get_plain_tokens(corpus: Corpus) -> Layer:
    """Return the language-independent, lower-cased layer of `corpus`: its tokens or, if it is
    written without spaces, its characters.
    """
    return get_layer(corpus, TOKENS if corpus.is_spaced else CHARACTERS, fold_to_lower_case)


@cache_on_instance(8)
def get_layer(corpus: Corpus, tokenizer: TokenizerConfig, normaliser: Normaliser) -> Layer:
    """Return the layer of `corpus` for `tokenizer` and `normaliser`. The layers for all `Folding`
    normalisers share one tokenisation, and therefore their offset arrays.
    """
    if isinstance(normaliser, Folding):
        return get_layer(corpus, tokenizer, preserve_spelling).normalize(normaliser)
    if tokenizer.from_file and corpus.annotation:
        return build_word_layer(corpus, corpus.annotation, tokenizer)
    return Layer.from_corpus(corpus, tokenizer, normaliser)


def segment_into_words(corpus: Corpus, line: str) -> Segmentation:
    """Split `line` into words with the tokeniser of `corpus`, omitting its known punctuation."""
    layer = get_written_words(corpus)
    ids, starts, stops = layer.encode(line)
    is_word = (ids == UNKNOWN_ID) | layer.is_word[ids]
    return Segmentation("words", starts[is_word], stops[is_word])
