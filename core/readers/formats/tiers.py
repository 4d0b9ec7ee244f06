"""Formats with selectable tiers: CHAT, ELAN, TextGrid, and TMX, whose tiers are its languages."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from statistics import mean
from typing import Any

from phrasescope.formatting import format_count
from phrasescope.readers.content import DocumentText, FileContent, ReadSelection, assign_part_names
from phrasescope.readers.detokenization import Detokenizer, join_contraction_labels
from phrasescope.readers.formats.columns import count_prose_letters
from phrasescope.readers.formats.tei import parse_xml
from phrasescope.readers.normalization import normalize_characters

_XML_LANG_ATTRIBUTE = "{http://www.w3.org/XML/1998/namespace}lang"
_NON_STEM_MARKUP = re.compile(r"\+[\w:]+\||[-&=].*")
_MIN_UTTERANCE_BYTES = 10
"""A tier with a shorter mean label length contains words or phones, not utterances."""


def read_chat(text: str, selection: ReadSelection) -> FileContent:
    """Return one document per turn. The speakers are the tiers; `%mor` provides lemmas and tags."""
    import pylangacq

    # Also parse without %mor, since an utterance that is misaligned with its %mor gets no tokens.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        chat, chat_without_mor = (
            pylangacq.CHAT.from_strs([text], strict=False, mor_tier=tier) for tier in ("%mor", None)
        )
    pairs = zip(chat.utterances(), chat_without_mor.utterances(), strict=True)
    utterances = [
        utterance if utterance.tokens else plain_utterance
        for utterance, plain_utterance in pairs
        if plain_utterance.participant and plain_utterance.tokens
    ]
    speakers = list(dict.fromkeys(str(utterance.participant) for utterance in utterances))
    selected, notes = selection.select_tiers(speakers, speakers)
    if misaligned_count := len(utterances) - sum(
        bool(utterance.participant and utterance.tokens) for utterance in chat.utterances()
    ):
        notes.append(
            f"no lemmas for {format_count(misaligned_count, 'utterance')} that %mor does not fit"
        )
    date, roles = (
        chat.headers()[0].date,
        {utterance.code: utterance.role for utterance in chat.participants()},
    )
    turns = []
    for speaker, turn in groupby(utterances, lambda utterance: str(utterance.participant)):
        if speaker in selected:
            metadata = {"speaker": speaker, "role": roles.get(speaker), "date": date}
            detokenizer = Detokenizer(
                {name: str(value) for name, value in metadata.items() if value}
            )
            for utterance in turn:
                detokenizer.add_line(_convert_chat_tokens(utterance.tokens or ()))
            turns.append(detokenizer.build_text())
    return FileContent(assign_part_names(turns, "turn"), notes, "sentences", tiers=speakers)


def _convert_chat_tokens(chat_tokens: Iterable[Any]) -> list[list[str]]:
    """Return `[word, lemma, tag]` lists. A clitic has no word, and joins the preceding token."""
    tokens: list[list[str]] = []
    for token in chat_tokens:
        prefix, _, tag = (token.pos or "").rpartition("#")
        lemma = prefix + _NON_STEM_MARKUP.sub("", token.mor or "") if tag != "cm" else ""
        if token.word or not tokens:
            tokens.append([token.word, lemma, tag])
        else:
            tokens[-1][1:] = map(
                join_contraction_labels, zip(tokens[-1][1:], (lemma, tag), strict=True)
            )
    return tokens


def read_elan(text: str, selection: ReadSelection) -> FileContent:
    """Read the selected tiers, or by default the independent ones.

    An independent tier that contains only numbers is replaced by its first descendant with text.
    """
    root = parse_xml(text)
    slot_indices = {
        slot.get("TIME_SLOT_ID"): index for index, slot in enumerate(root.iter("TIME_SLOT"))
    }
    tiers = {tier.get("TIER_ID"): tier for tier in root.iter("TIER")}
    labels = {
        name: [
            annotation.findtext("ANNOTATION_VALUE", "")
            for annotation in sorted(
                tier.iterfind("ANNOTATION/*"),
                key=lambda annotation: slot_indices.get(annotation.get("TIME_SLOT_REF1"), 0),
            )
        ]
        for name, tier in tiers.items()
    }

    def find_speech_tiers(name: str) -> list[str]:
        if any(map(count_prose_letters, labels[name])):
            return [name]
        child_tiers = (
            child_tier for child_tier, tier in tiers.items() if tier.get("PARENT_REF") == name
        )
        return [
            speech_tier
            for child_tier in child_tiers
            for speech_tier in find_speech_tiers(child_tier)
        ][:1]

    default_tiers = [
        speech_tier
        for name in tiers
        if not tiers[name].get("PARENT_REF")
        for speech_tier in find_speech_tiers(name)
    ]
    speakers = {name: tier.get("PARTICIPANT") for name, tier in tiers.items()}
    return _build_tier_content(labels, default_tiers, selection, speakers)


def read_textgrid(text: str, selection: ReadSelection) -> FileContent:
    """Read the selected tiers, by default the utterance tiers or the one with the
    longest labels.
    """
    from praatio.utilities.textgrid_io import parseTextgridStr

    tiers = parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
    labels = {tier["name"]: [entry[-1] for entry in tier["entries"]] for tier in tiers}
    mean_label_bytes = {
        name: mean(byte_counts)
        for name, tier_labels in labels.items()
        if (byte_counts := [len(label.encode()) for label in tier_labels if label.strip()])
    }
    for name in (
        name for name in mean_label_bytes if mean_label_bytes[name] < _MIN_UTTERANCE_BYTES
    ):
        labels[name] = [
            " ".join(run) for is_word, run in groupby(map(str.strip, labels[name]), bool) if is_word
        ]
    default_tiers = [
        name
        for name in mean_label_bytes
        if mean_label_bytes[name] >= min(_MIN_UTTERANCE_BYTES, max(mean_label_bytes.values()))
    ]
    return _build_tier_content(labels, default_tiers, selection, {})


def read_tmx(text: str, selection: ReadSelection) -> FileContent:
    """Read the selected languages, by default `selection.language` or else the source language."""
    from lxml import etree

    root, segments = parse_xml(text), dict[str, list[str]]()
    etree.strip_elements(root, "{*}bpt", "{*}ept", "{*}ph", "{*}it", "{*}ut", with_tail=False)
    for segment in root.iter("{*}seg"):
        language = segment.getparent().get(_XML_LANG_ATTRIBUTE) or segment.getparent().get(
            "lang", ""
        )
        segments.setdefault(language.lower(), []).append("".join(segment.itertext()))
    codes = [selection.language, *root.xpath("//@srclang"), *segments]
    candidate_tiers = (
        [name for name in segments if code and f"{name}-".startswith(f"{code.lower()}-")]
        for code in codes
    )
    return _build_tier_content(
        segments, next(filter(None, candidate_tiers), []), selection, {}, "language"
    )


def _build_tier_content(
    labels: Mapping[str, Sequence[str]],
    default_tiers: Sequence[str],
    selection: ReadSelection,
    speakers: Mapping[str, str | None],
    metadata_key: str = "tier",
) -> FileContent:
    """Return one document per selected tier, with one sentence per label."""
    nonempty_tiers = [
        name for name, tier_labels in labels.items() if any(map(str.strip, tier_labels))
    ]
    selected, notes = selection.select_tiers(nonempty_tiers, default_tiers or nonempty_tiers)
    texts = [
        DocumentText(
            "\n".join(" ".join(normalize_characters(label).split()) for label in labels[name]),
            name * (len(selected) > 1),
            {metadata_key: name}
            | ({"speaker": speaker} if (speaker := speakers.get(name)) else {}),
        )
        for name in selected
    ]
    return FileContent(texts, notes, "sentences", tiers=nonempty_tiers)
