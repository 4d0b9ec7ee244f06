"""Subtitles, in which a sentence can span several cues."""

import html
import re
from itertools import groupby, pairwise

from phrasescope.readers.content import DocumentText, FileContent, ReadSelection, assign_part_names
from phrasescope.readers.line_unwrapping import has_sentence_end, join_lines

_DIALOGUE_DASH = re.compile(r"^\s*[-–—]\s*", re.MULTILINE)
_VOICE_TAG = re.compile(r"<v(?:\.\S+)? +([^>]*)>")
_TAG = re.compile(r"<[^>]*>")
_MIN_PUNCTUATED_CUE_RATIO = 0.1
"""If a smaller fraction of cues end a sentence, as in automatic captions, cues are not joined."""


def read_subtitles(text: str, selection: ReadSelection) -> FileContent:
    import pysubs2

    events = pysubs2.SSAFile.from_string(text)
    return _build_cue_content(
        [(event.name, event.plaintext) for event in events if event.is_text], selection
    )


def read_webvtt(text: str, selection: ReadSelection) -> FileContent:
    import webvtt

    cues = []
    for cue in webvtt.from_string(text).captions:
        leading_text, *voices_and_texts = _VOICE_TAG.split(cue.raw_text)
        turns = [
            ("", leading_text),
            *zip(voices_and_texts[::2], voices_and_texts[1::2], strict=True),
        ]
        cues += [
            (voice, plain_text)
            for voice, markup in turns
            if (plain_text := _TAG.sub("", markup).strip())
        ]
    return _build_cue_content(cues, selection)


def _remove_repeated_lines(cues: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Remove the lines that rolling automatic captions repeat from the previous cue."""
    lines = [cue.strip().split("\n") for _, cue in cues]
    repeats = [False, *(current[0] == previous[-1] for previous, current in pairwise(lines))]
    if 2 * sum(repeats) < len(cues):
        return cues
    deduplicated = (
        "\n".join(cue_lines[is_repeat:])
        for cue_lines, is_repeat in zip(lines, repeats, strict=False)
    )
    return [(speaker, cue) for (speaker, _), cue in zip(cues, deduplicated, strict=True) if cue]


def _build_cue_content(cues: list[tuple[str, str]], selection: ReadSelection) -> FileContent:
    """Return one document per speaker turn, given `cues` as `(speaker, text)` pairs."""
    cues = _remove_repeated_lines(cues)
    speakers = list(dict.fromkeys(speaker for speaker, _ in cues))
    selected, notes = (
        selection.select_tiers(speakers, speakers) if any(speakers) else (speakers, [])
    )
    is_punctuated = sum(
        has_sentence_end(cue.strip()) for _, cue in cues
    ) >= _MIN_PUNCTUATED_CUE_RATIO * len(cues)
    texts = []
    for speaker, turn in groupby(cues, lambda cue: cue[0]):
        if speaker in selected:
            turn_text = ("\n" if is_punctuated else "\n\n").join(cue.strip() for _, cue in turn)
            utterances = _DIALOGUE_DASH.sub("\n\n", html.unescape(turn_text)).split("\n\n")
            text = "\n".join(join_lines(utterance.split("\n")) for utterance in utterances)
            texts.append(DocumentText(text, metadata={"speaker": speaker} if speaker else {}))
    return FileContent(
        assign_part_names(texts, "turn"), notes, "paragraphs", tiers=list(filter(None, speakers))
    )
