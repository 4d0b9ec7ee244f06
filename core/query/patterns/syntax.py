"""Parsing search patterns. Each syntax error message includes a valid example."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from phrasescope.corpus.model import normalize_line
from phrasescope.corpus.word_boundaries import UNSPACED_LETTER
from phrasescope.errors import SettingError
from phrasescope.query.patterns.wildcards import check_pattern_length

MAX_BRACKET_DEPTH = 10

_ESCAPE_REGEX = r"\\[*?{}()|_.…\\]"
_CHARACTER_PATTERN = re.compile(rf"{_ESCAPE_REGEX}|.")
_GAP_REGEX = r"\.{3,}|…+"
_TOKEN_REGEX_TEMPLATE = (
    rf"(?P<word>(?:{_ESCAPE_REGEX}|(?!{_GAP_REGEX})[^\s(){{}}|_\\])*)_(?P<tag>%s(?:(?!{_GAP_REGEX})[^\s|()])*)"
    rf"|(?P<gap>{_GAP_REGEX})|\{{(?P<lemma>(?:\\.|[^{{}}\\])*)\}}|(?P<sign>[(){{}}|])|{_ESCAPE_REGEX}|."
)
# In an untagged corpus, `_` is literal unless it precedes an upper-case tag, which is an error.
_TOKEN_PATTERN_BY_HAS_TAGS = {
    True: re.compile(_TOKEN_REGEX_TEMPLATE % r"[^\s|()]"),
    False: re.compile(_TOKEN_REGEX_TEMPLATE % "[A-Z][A-Z*]"),
}
_OPERATOR_PATTERN = re.compile(r"[{}()|_…\\]|\.(?=\.\.)")
_ESCAPE_OR_OPERATOR_PATTERN = re.compile(r"(\\[*?{])|" + _OPERATOR_PATTERN.pattern)


@dataclass(frozen=True)
class Lemma:
    characters: tuple[str, ...]


@dataclass(frozen=True)
class TaggedWord:
    """A whole word with `tag`. If `word` is None, the tag applies to the preceding node's match."""

    word: tuple[str, ...] | None
    tag: str


@dataclass(frozen=True)
class Gap:
    pass


@dataclass(frozen=True)
class Choice:
    options: tuple[Nodes, ...]


@dataclass(frozen=True)
class _ChoiceSeparator:
    pass


type Node = str | Lemma | TaggedWord | Gap | Choice | _ChoiceSeparator
"""A `str` is one character, with its backslash if it had one."""
type Nodes = list[Node]


def parse_pattern(pattern: str, has_tags: bool) -> Nodes:
    pattern = normalize_line(pattern).replace("␣", " ").strip()
    check_pattern_length(pattern)
    return _validate_nodes(
        _parse_word_choices(_parse_nodes(_TOKEN_PATTERN_BY_HAS_TAGS[has_tags].finditer(pattern), 0))
    )


def escape_pattern(text: str) -> str:
    """Escape the wildcards and operators in a text, for use within a pattern.

    Args:
        text: Any string.

    Returns:
        The pattern that matches `text` literally.

    Example:
        >>> len(ps.find(ps.Corpus.from_sentences(["Why? Whys."]), ps.escape_pattern("why?")))
        1
    """
    return re.sub(rf"[*?]|{_OPERATOR_PATTERN.pattern}", r"\\\g<0>", text)


def build_lemma_pattern(lemmas: Iterable[str]) -> str:
    """Return the pattern that matches any forms of `lemmas`, in sequence."""
    return " ".join("{" + re.sub(r"[*?{}\\]", r"\\\g<0>", lemma) + "}" for lemma in lemmas)


def escape_except_wildcards(text: str) -> str:
    """Return `text` as a pattern in which all operators except `*` and `?` are escaped."""
    return _ESCAPE_OR_OPERATOR_PATTERN.sub(lambda match: match[1] or "\\" + match[0], text)


def is_literal(pattern: str) -> bool:
    return escape_pattern(pattern) == pattern and "␣" not in pattern


def has_operators(text: str, has_tags: bool) -> bool:
    """Whether `text` is a well-formed pattern with a lemma, a choice, a gap or, if the corpus
    `has_tags`, a tag.
    """
    try:
        nodes = parse_pattern(text, has_tags)
    except SettingError:
        return False
    return any(
        isinstance(node, Lemma | Choice | Gap) or (has_tags and isinstance(node, TaggedWord))
        for node in nodes
    )


def looks_like_pattern(text: str) -> bool:
    """Guess whether `text` is a pattern or literal text. A word-final `?` counts as punctuation."""
    return bool(
        re.search(rf"\*|\?\w|\w\|\w|\{{\w.*\}}|\w ?(?:{_GAP_REGEX}) ?[\w(]|_[A-Z]{{2}}", text)
    )


def has_gap(pattern: str) -> bool:
    return bool(re.search(_GAP_REGEX, pattern))


def _parse_nodes(tokens: Iterator[re.Match[str]], depth: int) -> Nodes:
    """Parse `tokens` up to the bracket that closes nesting level `depth`, or at level 0, to the
    end.
    """
    if depth > MAX_BRACKET_DEPTH:
        raise SettingError(f"Brackets may nest at most {MAX_BRACKET_DEPTH} deep.")
    nodes: Nodes = []
    for token in tokens:
        if token["tag"]:
            tags_previous_node = (
                not token["word"] and nodes and isinstance(nodes[-1], Lemma | Choice)
            )
            word = (
                None
                if tags_previous_node
                else tuple(_CHARACTER_PATTERN.findall(token["word"] or "*"))
            )
            nodes.append(TaggedWord(word, token["tag"]))
        elif token["gap"]:
            nodes.append(Gap())
        elif (token["lemma"] or "").strip():
            nodes.append(Lemma(tuple(_CHARACTER_PATTERN.findall(token["lemma"].strip()))))
        elif token[0] == "(":
            inner_nodes = _parse_nodes(tokens, depth + 1)
            nodes += (
                [_parse_choice(inner_nodes)]
                if _ChoiceSeparator() in inner_nodes
                else ["(", *inner_nodes, ")"]
            )
        elif token[0] == ")" and depth:
            return nodes
        elif token[0] == ")":
            raise _create_syntax_error("A ) has no ( before it", "(in spite of|despite)", ")")
        elif token[0][0] in "{}":
            raise _create_syntax_error("Braces must hold one lemma", "{take} place", token[0][0])
        else:
            nodes.append(_ChoiceSeparator() if token[0] == "|" else token[0])
    if depth:
        raise _create_syntax_error("A ( is never closed", "(in spite of|despite)", "(")
    return nodes


def _parse_word_choices(nodes: Nodes) -> Nodes:
    """Parse each unbracketed `a|b` in `nodes` as a `Choice`. A space-delimited `|` is literal."""
    words = [
        ["|"]
        if word == [_ChoiceSeparator()]
        else [_parse_choice(word)]
        if _ChoiceSeparator() in word
        else word
        for word in _split_nodes(nodes, " ")
    ]
    return list(chain.from_iterable([*word, " "] for word in words))[:-1]


def _parse_choice(nodes: Nodes) -> Choice:
    options = _split_nodes(nodes, _ChoiceSeparator())
    if not all(any(node != " " for node in option) for option in options):
        raise _create_syntax_error("A | needs something on each side", "take|took", "|")
    return Choice(tuple(map(_validate_nodes, options)))


def _validate_nodes(nodes: Nodes) -> Nodes:
    non_space_nodes = [node for node in nodes if node != " "]
    if Gap() in non_space_nodes[:1] + non_space_nodes[-1:]:
        raise _create_syntax_error(
            "A gap needs a word on each side", "take ... into account", "..."
        )
    for previous, node, following in zip([" ", *nodes], nodes, [*nodes[1:], " "], strict=False):
        if isinstance(node, Choice | Lemma) and (
            _is_word_character(previous) or _is_word_character(following)
        ):
            raise SettingError(
                "Brackets and braces hold whole words, so leave a space beside them, as in "
                "(take|takes) place."
            )
    return nodes


def _is_word_character(node: Node) -> bool:
    return isinstance(node, str) and node.isalnum() and not UNSPACED_LETTER.match(node)


def _split_nodes(nodes: Nodes, separator: Node) -> list[Nodes]:
    parts: list[Nodes] = [[]]
    for node in nodes:
        if node == separator:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def _create_syntax_error(cause: str, example: str, operator: str) -> SettingError:
    return SettingError(f"{cause}, as in {example}. To find {operator} itself, type \\{operator}")
