"""The contents of a saved corpus, analysis or shortlist as JSON values, read through the API."""

import json
from dataclasses import asdict

import phrasescope as ps


def describe_corpus(corpus):
    annotation = corpus.annotation
    return {
        "name": corpus.name,
        "checksum": corpus.checksum,
        "given_language": corpus.given_language,
        "word_source": corpus.word_source,
        "documents": corpus.documents.to_dict("list"),
        "document_starts": corpus.document_starts.tolist(),
        "source_checksums": sorted(corpus.source_checksums),
        "lemmas": annotation and list(annotation.lemmas),
        "tags": annotation and list(annotation.tags),
        "word_count": ps.word_count(corpus),
    }


def describe_analysis(analysis):
    phrases = analysis.phrases
    return {
        "alphabet": analysis.alphabet,
        "selection": _convert_to_json(analysis.selection),
        "rho": analysis.convergence["rho"].tolist(),
        "function_words": analysis.function_words["text"].tolist(),
        "phrase_uses": dict(zip(phrases["text"], phrases["uses"].tolist(), strict=True)),
        "first_decomposition": analysis.decompose(analysis.corpus.sentences[0]).phrases,
    }


def describe_shortlist(shortlist):
    return [_convert_to_json(entry) for entry in shortlist.entries()]


def _convert_to_json(instance):
    """Return the fields of the dataclass `instance`, with lists for tuples."""
    return json.loads(json.dumps(asdict(instance)))
