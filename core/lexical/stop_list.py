"""A user's stop list. Each entry is a word or a pattern, and matches as a search does."""

import re

from phrasescope.corpus.model import Corpus
from phrasescope.query.list_search import Search
from phrasescope.query.search import find_distinct_strings
from phrasescope.runtime.caching import cache_on_instance

_ENTRY = re.compile(r"(?:\([^()\n]*\)|\{[^{}\n]*\}|[^\s,;，、；،])+")


def split_stop_list(text: str) -> list[str]:
    """Return the distinct entries of `text`, in order."""
    return list(dict.fromkeys(_ENTRY.findall(text)))


@cache_on_instance(4)
def expand_stop_list(corpus: Corpus, text: str, match_case: bool, ignore_marks: bool) -> list[str]:
    """Return the strings that the entries of the stop list `text` match in `corpus`.

    An entry without a letter or digit is skipped: published stop lists include `*` and `?` as
    punctuation, and as wildcards they would match nearly every row.
    """
    searches = (
        Search(entry, "words", ignore_case=not match_case, ignore_marks=ignore_marks)
        for entry in split_stop_list(text)
        if any(map(str.isalnum, entry))
    )
    return [
        string
        for search in searches
        for string in find_distinct_strings(search.to_word_query(corpus), corpus)
    ]
