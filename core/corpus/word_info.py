"""`WordInfo`: how the words and lemmas of a corpus are determined."""

from dataclasses import dataclass

from phrasescope.corpus.lemmas import describe_lemmas, has_lemmas
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.word_source import WordSource, get_induced_words, resolve_word_source
from phrasescope.corpus.words import has_unspaced_words


@dataclass(frozen=True)
class WordInfo:
    """How the words and lemmas of a corpus are determined. No member starts an induction.

    Args:
        corpus: Any corpus. It need not be mined.

    Example:
        >>> info = ps.WordInfo(ps.Corpus.from_sentences(["It rains."], language="en"))
        >>> info.uses_dictionary, info.has_lemmas
        (False, True)
    """

    corpus: Corpus

    @property
    def source(self) -> WordSource:
        """What delimits the words: "file", "spaces", "dictionary" or "induced"."""
        return resolve_word_source(self.corpus)

    @property
    def has_unspaced_words(self) -> bool:
        """Whether some words have no space between them, so that searches match characters."""
        return has_unspaced_words(self.corpus)

    @property
    def uses_dictionary(self) -> bool:
        """Whether ICU's dictionaries delimit any of the words."""
        return self.source == "dictionary" and self.has_unspaced_words

    @property
    def has_induced_words(self) -> bool:
        """Whether an induction has finished, even if `source` is not "induced"."""
        return get_induced_words(self.corpus) is not None

    @property
    def has_lemmas(self) -> bool:
        """Whether the corpus's files or simplemma provide lemmas."""
        return has_lemmas(self.corpus)

    def describe_lemmas(self) -> str:
        """Return a sentence that tells the user where the lemmas come from."""
        return describe_lemmas(self.corpus)

    def describe_words(self) -> str:
        """Return one or two sentences that tell the user what frequencies count."""
        language = self.corpus.language
        text = f"Frequencies count whole words, with case folded for the language “{language}”."
        if self.source == "file":
            text += " The words are the tokens of the corpus's files."
        elif self.has_unspaced_words:
            origin = (
                "were induced from the corpus"
                if self.source == "induced"
                else "are those of ICU's dictionaries"
            )
            text += f" The words {origin}; a search matches characters wherever they stand."
        return text
