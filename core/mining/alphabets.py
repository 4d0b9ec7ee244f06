"""Choosing the alphabet for mining: characters or words."""

from dataclasses import replace

from phrasescope.corpus.model import Corpus
from phrasescope.corpus.tokeniser import TokenizerConfig
from phrasescope.corpus.word_source import resolve_word_source
from phrasescope.corpus.words import get_word_tokenizer
from phrasescope.errors import SettingError, require_choice
from phrasescope.options import ALPHABET_CHOICES, KNOWN_WORDS, Alphabet

# Below this size, mining on characters misclassifies many word fragments as function words.
SMALL_CORPUS_CHARACTER_LIMIT = 1_000_000


def choose_alphabet(corpus: Corpus, requested: str = "auto") -> Alphabet:
    require_choice("symbols", requested, ALPHABET_CHOICES)
    if requested != "auto":
        return "words" if requested == "words" else "characters"
    is_small = corpus.character_count < SMALL_CORPUS_CHARACTER_LIMIT
    return "words" if is_small and corpus.is_spaced else "characters"


def choose_tokenizer(
    corpus: Corpus, symbols: str = "auto", words: str | None = None
) -> TokenizerConfig:
    """Return the tokenizer for mining `corpus` on `symbols`. It is language-specific only if there
    is a word source: `words`, or the corpus's induced words.
    """
    alphabet = choose_alphabet(corpus, symbols)
    if words is None and alphabet == "words" and resolve_word_source(corpus) == "induced":
        words = "induced"
    if words is None:
        return TokenizerConfig(alphabet)
    if symbols == "characters":
        raise SettingError(f"words={words!r} needs symbols='words', not 'characters'.")
    return replace(get_word_tokenizer(corpus, words), with_spaces=True, from_file=False)


def resolve_alphabet(corpus: Corpus, symbols: str) -> str:
    """Return "characters", "words" or `KNOWN_WORDS`, for any of these or "auto"."""
    return (
        symbols if symbols == KNOWN_WORDS else get_alphabet_name(choose_tokenizer(corpus, symbols))
    )


def get_alphabet_name(tokenizer: TokenizerConfig) -> str:
    return tokenizer.unit if tokenizer.language is None else KNOWN_WORDS


def describe_alphabet(tokenizer: TokenizerConfig) -> str:
    return "induced words" if tokenizer.unspaced == "induced" else get_alphabet_name(tokenizer)
