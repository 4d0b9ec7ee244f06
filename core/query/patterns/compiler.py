"""Compiling parsed patterns to steps, with the same tokenization and folding as the corpus."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from phrasescope.corpus.annotation_layers import split_lemma
from phrasescope.corpus.layer import UNKNOWN_ID, Layer
from phrasescope.corpus.lemmas import get_lemma_index, get_tag_layer
from phrasescope.errors import SettingError
from phrasescope.query.patterns import wildcards
from phrasescope.query.patterns.steps import (
    AdjacencyStep,
    AlternationStep,
    GapStep,
    InWordWildcardStep,
    LookbehindStep,
    SequenceStep,
    Step,
    StepBudget,
    TokenStep,
)
from phrasescope.query.patterns.syntax import Choice, Gap, Lemma, Node, TaggedWord
from phrasescope.query.patterns.wildcards import ANY_WILDCARD, SINGLE_WILDCARD
from phrasescope.query.word_index import WordIndex
from phrasescope.runtime.arrays import argsort_descending
from phrasescope.runtime.caching import cache_on_instance

_FIRST_PLACEHOLDER_CODE_POINT = 0x13000
"""The first Egyptian hieroglyph. These are caseless letters, so two that do not occur in a pattern
replace its wildcards during tokenization.
"""
_MAX_TAGS_IN_ERROR = 30


class _Token(NamedTuple):
    characters: list[str]
    is_unspaced_letter: bool
    """Whether the token is a letter of a script written without spaces."""
    touches_previous: bool

    @property
    def is_wildcard(self) -> bool:
        return set(self.characters) <= {ANY_WILDCARD, SINGLE_WILDCARD}


class PatternCompiler:
    def __init__(self, index: WordIndex, max_gap_words: int) -> None:
        self._index, self._max_gap_words, self._budget = (
            index,
            max_gap_words,
            StepBudget(len(index.atoms.ids)),
        )

    def compile_sequence(self, nodes: Sequence[Node]) -> SequenceStep:
        steps: list[Step] = []
        for is_text, group in groupby(nodes, lambda node: isinstance(node, str)):
            if is_text:
                steps += self._compile_text(list(map(str, group)))
            else:
                steps += (step for node in group for step in self._compile_node(node))
        return SequenceStep(steps, self._budget)

    def _compile_node(self, node: Node) -> Iterator[Step]:
        match node:
            case Gap():
                yield GapStep(self._index, self._budget, self._max_gap_words)
            case Lemma(characters):
                yield self._compile_lemma(characters)
            case Choice(options):
                yield _compile_alternation([self.compile_sequence(option) for option in options])
            case TaggedWord(word, tag) if word == (ANY_WILDCARD,):
                yield self._compile_tag(tag)
            case TaggedWord(word, tag):
                if word is not None:
                    yield _compile_token(self._index.words, self._fold_characters(word))
                yield LookbehindStep(self._compile_tag(tag))

    def _compile_lemma(self, characters: Sequence[str]) -> Step:
        index = get_lemma_index(self._index.corpus, self._index.folding)
        lemma_mask = _compile_token(index.lemmas, self._fold_characters(characters)).type_mask
        slot = f"{{{''.join(characters)}}}"
        if lemma_mask.any():
            return TokenStep(index.tokens, index.get_type_mask(lemma_mask), slot)
        return AlternationStep(
            [self.compile_sequence(characters)], slot
        )  # a multi-token lemma matches literally

    def _compile_tag(self, name: str) -> TokenStep:
        if (tags := get_tag_layer(self._index.corpus)) is None:
            raise SettingError(
                f"This corpus has no tags, so _{name} finds nothing. Vertical, CoNLL-U and TEI "
                "files can have them. To find _ itself, type \\_"
            )
        for spelling in (name, name.upper()):
            if (step := _compile_tag_token(tags, list(spelling), f"_{name}")).type_mask.any():
                return step
        sorted_tags = [tags.vocabulary[tag] for tag in argsort_descending(tags.frequencies)]
        frequent_tags = " ".join([tag for tag in sorted_tags if tag.strip()][:_MAX_TAGS_IN_ERROR])
        raise SettingError(f"No word has the tag {name}. The commonest tags are: {frequent_tags}")

    def _fold_characters(self, characters: Sequence[str]) -> list[str]:
        return [
            folded
            for character in characters
            for folded in ([character] if len(character) > 1 else self._index.folding(character))
        ]

    def _compile_text(self, characters: list[str]) -> Iterator[Step]:
        index, tokens = self._index, self._tokenize_pattern(characters)
        sentinel = _Token([], is_unspaced_letter=False, touches_previous=False)
        for previous, token, following in zip(
            [sentinel, *tokens], tokens, [*tokens[1:], sentinel], strict=False
        ):
            follows_letter = previous.is_unspaced_letter and token.touches_previous
            precedes_letter = following.is_unspaced_letter and following.touches_previous
            if token.is_wildcard and (follows_letter or precedes_letter):
                yield from self._compile_unspaced_wildcards(
                    token.characters, follows_letter, precedes_letter
                )
            elif token.is_unspaced_letter:
                if previous.is_unspaced_letter and not index.is_induced:
                    yield AdjacencyStep(index.atoms, token.touches_previous)
                yield _compile_token(index.atoms, token.characters)
            elif index.is_induced and not token.is_wildcard:  # a mark, which may lie inside a word
                yield _compile_token(index.atoms, token.characters)
            else:
                yield _compile_token(index.words, token.characters)

    def _compile_unspaced_wildcards(
        self, wildcard_characters: list[str], follows_letter: bool, precedes_letter: bool
    ) -> Iterator[Step]:
        index = self._index
        for position, wildcard in enumerate(wildcard_characters):
            has_adjacent_letter = (
                follows_letter or position > 0,
                precedes_letter or position + 1 < len(wildcard_characters),
            )
            if wildcard == ANY_WILDCARD:
                yield InWordWildcardStep(
                    index,
                    self._budget,
                    follows_letter=has_adjacent_letter[0],
                    precedes_letter=has_adjacent_letter[1],
                )
                continue
            if has_adjacent_letter[0]:
                yield AdjacencyStep(index.atoms, must_touch=True)
            yield TokenStep(index.atoms, index.is_letter, SINGLE_WILDCARD)

    def _tokenize_pattern(self, characters: list[str]) -> list[_Token]:
        index = self._index
        unused_characters = (
            character
            for character in map(chr, count(_FIRST_PLACEHOLDER_CODE_POINT))
            if character not in characters
        )
        placeholders = dict(
            zip((ANY_WILDCARD, SINGLE_WILDCARD), islice(unused_characters, 2), strict=True)
        )
        replacements = {placeholder: wildcard for wildcard, placeholder in placeholders.items()} | {
            ANY_WILDCARD: r"\*",
            SINGLE_WILDCARD: r"\?",
        }
        text = "".join(placeholders.get(character, character[-1]) for character in characters)
        encoded = index.atoms.encode(text)
        tokens = [
            _Token(
                [
                    replacements.get(character, character)
                    for character in index.folding(text[start:stop])
                ],
                text[start] not in placeholders.values()
                and index.is_unspaced_letter(text[start:stop]),
                start == previous_stop,
            )
            for start, stop, previous_stop in zip(
                encoded.starts, encoded.stops, [-1, *encoded.stops], strict=False
            )
        ]
        return _merge_adjacent_wildcards(tokens)


def _merge_adjacent_wildcards(tokens: list[_Token]) -> list[_Token]:
    """Merge adjacent wildcard tokens. A per-letter tokenizer splits `??` into two."""
    merged: list[_Token] = []
    for token in tokens:
        if merged and merged[-1].is_wildcard and token.is_wildcard and token.touches_previous:
            merged[-1].characters.extend(token.characters)
        else:
            merged.append(token)
    return merged


def _compile_alternation(options: list[SequenceStep]) -> Step:
    """Return a step that matches any of `options`. If all are single tokens of one layer, they are
    merged into one `TokenStep`, whatever their number.
    """
    token_steps = [
        step for option in options for step in option.steps if isinstance(step, TokenStep)
    ]
    are_single_tokens = all(len(option.steps) == 1 for option in options) and len(
        token_steps
    ) == len(options)
    if are_single_tokens and len({token_step.layer for token_step in token_steps}) == 1:
        return TokenStep(
            token_steps[0].layer,
            np.any([token_step.type_mask for token_step in token_steps], axis=0),
            "|",
        )
    return AlternationStep(options, "|")


def _compile_token(layer: Layer, characters: list[str]) -> TokenStep:
    text = "".join(character[-1] for character in characters)
    if characters == [ANY_WILDCARD]:
        return TokenStep(layer, layer.is_word, ANY_WILDCARD)
    if {ANY_WILDCARD, SINGLE_WILDCARD} & set(characters):
        type_mask = wildcards.match_regex(
            _get_arrow_vocabulary(layer), f"^{wildcards.build_regex(characters)}$"
        )
        return TokenStep(layer, type_mask & layer.is_word, text)
    return TokenStep(layer, layer.build_type_mask(layer.type_to_id.get(text, UNKNOWN_ID)))


def _compile_tag_token(layer: Layer, characters: list[str], slot: str) -> TokenStep:
    """Return a step that matches the tag `characters`. A contraction has the tags of
    all its words.
    """
    type_mask = _compile_token(layer, characters).type_mask.copy()
    type_mask[_index_contraction_tags(layer).get("".join(characters), [])] = True
    return TokenStep(layer, type_mask, slot)


@cache_on_instance()
def _index_contraction_tags(layer: Layer) -> dict[str, list[int]]:
    """Map each tag to the ids of the multi-part tags in `layer` that contain it."""
    type_ids_by_tag: dict[str, list[int]] = {}
    for type_id, text in enumerate(layer.vocabulary):
        if len(parts := split_lemma(text)) > 1:
            for part in parts:
                type_ids_by_tag.setdefault(part, []).append(type_id)
    return type_ids_by_tag


@cache_on_instance()
def _get_arrow_vocabulary(layer: Layer) -> pa.Array:
    return pa.array(layer.vocabulary)
