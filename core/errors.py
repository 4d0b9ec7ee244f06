"""Errors that a user can act on. Each message gives the value, the cause and a remedy."""

from collections.abc import Collection
from numbers import Integral
from types import UnionType


class PhrasescopeError(Exception):
    """An error that the user can fix. The app and the command line show only its message.

    Example:
        >>> try:
        ...     ps.Corpus.from_sentences([], name="Notes")
        ... except ps.PhrasescopeError as error:
        ...     print(error)
        “Notes” contains no text.
    """


class CorpusError(PhrasescopeError, ValueError):
    """The input cannot be read, or exceeds a limit.

    Example:
        >>> ps.Corpus.from_sentences([], name="Notes")
        Traceback (most recent call last):
        phrasescope.errors.CorpusError: “Notes” contains no text.
    """


class SettingError(PhrasescopeError, ValueError):
    """An option has an invalid value.

    Example:
        >>> ps.mine(corpus, max_iterations=0)
        Traceback (most recent call last):
        phrasescope.errors.SettingError: max_iterations is 0, but must be 1 or more.
    """


class StorageError(PhrasescopeError, ValueError):
    """A file cannot be written, or a saved one cannot be opened.

    Example:
        >>> ps.load("lost.phrasescope")
        Traceback (most recent call last):
        phrasescope.errors.StorageError: “lost.phrasescope” cannot be opened: ...
    """


class Cancelled(PhrasescopeError):
    """The user cancelled the operation. Raise it in a `watch` callback to cancel.

    Example:
        >>> def stop(progress):
        ...     raise ps.Cancelled("Enough.")
        >>> ps.mine(corpus, watch=stop)
        Traceback (most recent call last):
        phrasescope.errors.Cancelled: Enough.
    """


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise SettingError(f"{name} cannot be {value!r}. Choose one of: {', '.join(choices)}.")


def require_type(value: object, expected_type: type | UnionType, type_description: str) -> None:
    if not isinstance(value, expected_type):
        raise SettingError(f"Expected {type_description}, but got a {type(value).__name__}.")


def require_int_in_range(name: str, value: object, minimum: int, maximum: int) -> None:
    if not isinstance(value, Integral) or not minimum <= int(value) <= maximum:
        raise SettingError(f"{name} cannot be {value!r}. Choose from {minimum:,} to {maximum:,}.")
