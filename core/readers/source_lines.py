"""Find the source line numbers of sentences with long repeated runs, for use in notes."""

import re
from collections.abc import Mapping

import numpy as np

from phrasescope.corpus.model import SENTENCE_END, Corpus
from phrasescope.corpus.runs import find_consecutive_ranges, find_sentences_with_runs
from phrasescope.readers.content import DocumentText

_MAX_LOCATED_RUNS = 20
_SEARCH_PREFIX_LENGTH = 200


def find_run_line_numbers(corpus: Corpus, texts: Mapping[str, DocumentText]) -> dict[int, int]:
    """Return line numbers by sentence index. `texts` holds the plain text files by
    document name.
    """
    data = np.frombuffer(corpus.text.encode(), np.uint8)
    sentence_offsets = np.append(0, np.flatnonzero(data == ord(SENTENCE_END)) + 1)
    line_numbers: dict[int, int] = {}
    search_offsets: dict[str, int] = {}
    for first_sentence, last_sentence in find_consecutive_ranges(
        find_sentences_with_runs(data, sentence_offsets)
    )[:_MAX_LOCATED_RUNS]:
        document_name = corpus.document_name(first_sentence)
        if (source := texts.get(document_name)) and source.first_line:
            start, stop = corpus.sentence_starts[[first_sentence, last_sentence + 1]]
            words = corpus.text[start : min(start + _SEARCH_PREFIX_LENGTH, stop)].split()
            prefix_pattern = re.compile(r"\s+".join(map(re.escape, words)))
            if match := prefix_pattern.search(source.text, search_offsets.get(document_name, 0)):
                line_numbers[first_sentence] = source.first_line + source.text.count(
                    "\n", 0, match.start()
                )
                search_offsets[document_name] = match.start() + int(stop - start) - 1
    return line_numbers
