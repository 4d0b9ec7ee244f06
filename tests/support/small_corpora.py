"""Small fixed corpora, and helpers to compare the engine's results with the reference's."""

import re

import phrasescope as ps
from tests.support import reference

FOUR_SENTENCES = [
    "the cat sat on the mat",
    "the dog sat on the rug",
    "a cat ran to the dog",
    "a dog ran to a mat",
]
GERMAN_SENTENCES = (
    "Die Katze schläft auf dem Sofa.",
    "Der Hund schläft auf dem Teppich.",
    "Die Katze läuft in den Garten.",
    "Der Hund läuft in die Küche.",
)
CHINESE_SENTENCES = ("猫在沙发上睡觉。", "狗在地毯上睡觉。", "猫跑到花园里。", "狗跑到厨房里。")


def split_symbols(text, alphabet):
    return tuple(text if alphabet == "characters" else re.findall(r"\w+|.", text))


def mine_with_reference(sentences, alphabet, max_iterations=50):
    """Return the engine's analysis of `sentences` and the reference implementation's."""
    return (
        ps.mine(ps.Corpus.from_sentences(sentences), alphabet, max_iterations=max_iterations),
        reference.Mining([split_symbols(text, alphabet) for text in sentences], max_iterations),
    )


def join_keys(counts):
    return {"".join(string): count for string, count in counts.items()}


def get_column_by_text(table, name):
    return dict(zip(table["text"], table[name], strict=True))


def fill_scheme(scheme, kernels):
    first, *rest = scheme.split("|")
    return first + "".join(kernel + part for kernel, part in zip(kernels, rest, strict=True))
