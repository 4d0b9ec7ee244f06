# /// script
# requires-python = ">=3.11,<3.14"  # gensim has no build for a later version
# dependencies = ["gensim>=4.4"]
# ///
"""Run the function named by the first argument in gensim's own environment, which uv builds.

Its keyword arguments are read from stdin and its result is written to stdout, both as JSON.
"""

import gc
import json
import re
import sys
import time

from gensim.models.phrases import Phrases


def time_two_passes(sentences: list[str], token_pattern: str) -> float:
    tokenize = re.compile(token_pattern).findall
    gc.collect()
    start = time.perf_counter()
    tokens = [tokenize(sentence) for sentence in sentences]
    for _ in range(2):
        phrases = Phrases(tokens).freeze()
        tokens = [phrases[sentence] for sentence in tokens]
    return time.perf_counter() - start


def score_phrases(tokens: list[list[str]], connector_words: list[str]) -> dict[str, float]:
    return Phrases(tokens, delimiter=" ", connector_words=connector_words).export_phrases()


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](**json.load(sys.stdin)), sys.stdout)
