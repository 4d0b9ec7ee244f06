"""The inventory of a corpus's words, for any word source."""

import numpy as np

from phrasescope.corpus.folding import Folding, preserve_spelling
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.words import get_layer, get_word_tokenizer
from phrasescope.query.inventory import Inventory
from phrasescope.query.row_sources import GroupedSpanRows
from phrasescope.runtime.arrays import SpanGroups
from phrasescope.runtime.caching import cache_on_instance


@cache_on_instance(2)
def build_word_inventory(corpus: Corpus, source: str = "auto") -> Inventory:
    """Return the words of `corpus` under the word `source`, most frequent first. `count` is how
    often each was tokenized as a word, and `characters` is its length.
    """
    tokenizer = get_word_tokenizer(corpus, source)
    words, unfolded_words = (
        get_layer(corpus, tokenizer, normalizer)
        for normalizer in (Folding(corpus.language), preserve_spelling)
    )
    positions = words.find_positions(words.is_word)
    groups, spellings = (
        SpanGroups.from_spans(layer.ids, positions, positions + 1)
        for layer in (words, unfolded_words)
    )
    starts, stops = words.starts[positions], words.stops[positions]
    groups = groups.use_most_frequent_variants(spellings)
    lengths = (stops - starts)[groups.example_spans].astype(np.int64)
    return Inventory(GroupedSpanRows(corpus, starts, stops, groups, {"characters": lengths}))
