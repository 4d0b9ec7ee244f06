"""Load the reference corpora from the directory layout that docs/performance.md describes."""

import lzma
import os
from functools import cache
from pathlib import Path

import phrasescope as ps
from tests.support.paths import ROOT

REFERENCE_DIRECTORY = Path(os.environ.get("PHRASESCOPE_REFERENCE", ROOT.parent / "shared"))
EUROPARL = ("english", "german", "french", "spanish", "dutch")
NOVELS = {"de_novels": "german", "fr_novels": "french", "lt_novels": "lithuanian"}
LARGE_CORPUS = "en_novels_63mb"


@cache
def read_sentences(name: str) -> list[str]:
    directory = REFERENCE_DIRECTORY / "corpora"
    if name == LARGE_CORPUS:
        return lzma.decompress((directory / f"{name}.txt.xz").read_bytes()).decode().splitlines()
    if name == "en_novels":
        return read_sentences(LARGE_CORPUS)[::10]
    if name in EUROPARL:
        return list(ps.read_corpus(directory / "europarl_raw" / name, split="lines").sentences)
    split = "lines" if name in NOVELS else "auto"
    return list(ps.read_corpus(directory / f"{name}.txt", split=split).sentences)


def load_corpus(name: str) -> ps.Corpus:
    """Return a new `Corpus` on every call, so that it has no cached results."""
    return ps.Corpus.from_sentences(read_sentences(name), name)
