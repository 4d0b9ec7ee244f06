"""Measure the precision of the top function words against Universal Dependencies'
closed classes.
"""

import pandas as pd

import phrasescope as ps
from tests.support import corpora
from tests.support.precision import score_function_words


def build_precision_table() -> pd.DataFrame:
    languages = {name: name for name in corpora.EUROPARL} | corpora.NOVELS
    rows = {
        name: score_function_words(ps.mine(corpora.load_corpus(name), "characters"), language)
        for name, language in languages.items()
    }
    results = pd.DataFrame(rows).T
    results.loc["mean"] = results.mean()
    sotu_analysis = ps.mine(ps.load_sample("sotu-since-1950"))
    results.loc["sotu-since-1950, held out"] = score_function_words(sotu_analysis, "english")
    return results.round(3).rename_axis("corpus").reset_index()
