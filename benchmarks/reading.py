"""Time the import of the same 3 MB of English from several formats, relative to mining it."""

import io
import json
from collections.abc import Iterator
from functools import partial
from html import escape

import docx

import phrasescope as ps
from benchmarks.timing import ResultRow, check_upper_bound, time_best_of
from tests.support import corpora


def build_input_files(sentences: list[str]) -> dict[str, str | bytes]:
    paragraphs = [" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5)]
    paragraph_markup = "".join(f"<p>{escape(item)}</p>\n" for item in paragraphs)
    tokenized_sentences = [escape(item).split() for item in sentences]
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(docx_buffer := io.BytesIO())
    return {
        "lines.txt": "\n".join(sentences),
        "paragraphs.txt": "\n\n".join(paragraphs),
        "a.jsonl": "\n".join(json.dumps({"text": item}) for item in paragraphs),
        "a.html": paragraph_markup,
        "a.docx": docx_buffer.getvalue(),
        "plain.xml": f"<TEI><text>{paragraph_markup}</text></TEI>",
        "a.srt": "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{item}\n\n" for item in sentences),
        "a.vrt": "".join(
            "<s>\n" + "".join(f"{word}\tX\t{word}\n" for word in item) + "</s>\n"
            for item in tokenized_sentences
        ),
        "tokens.xml": "<TEI><text>{}</text></TEI>".format(
            "".join(
                "<s>" + "".join(f'<w lemma="{word}">{word}</w> ' for word in item) + "</s>"
                for item in tokenized_sentences
            )
        ),
    }


def measure_reading() -> Iterator[ResultRow]:
    sentences = corpora.read_sentences("english")
    for name, data in build_input_files(sentences).items():
        upload = ps.Upload(name, data if isinstance(data, bytes) else data.encode())
        reading_seconds, mining_seconds = time_best_of(
            2, partial(ps.read_corpus, upload), lambda: ps.mine(corpora.load_corpus("english"))
        )
        yield check_upper_bound(
            f"reading {name}, as a share of mining",
            reading_seconds / mining_seconds,
            0.2,
            "",
            f"({reading_seconds:.2f} s)",
        )
