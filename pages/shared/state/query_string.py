"""Typed access to the URL's query string. No other module accesses `st.query_params`.

The parameters themselves are declared in `url_params`.
"""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import streamlit as st

from pages.shared.screen.session import get_session, get_widget_value, sync_widget


@dataclass(frozen=True)
class ParamDeclaration:
    """The name of a URL parameter. Subclasses add its type."""

    name: str


@dataclass(frozen=True)
class UrlParam[Value](ParamDeclaration):
    """A parameter that can be read and written. The URL omits it while it equals `default`."""

    default: Value
    parse: Callable[[str], Value]
    """Raises `ValueError` for invalid text, in which case `default` applies."""
    serialize: Callable[[Value], str] = str
    is_persistent: bool = False
    """Whether the value persists when the user navigates to another page."""

    def get(self) -> Value:
        try:
            return self.parse(st.query_params[self.name])
        except KeyError, ValueError:
            return self.default

    def set(self, value: Value | None) -> None:
        """Write `value` to the URL. None resets the parameter to `default`."""
        text = None if value is None or value == self.default else self.serialize(value)
        if self.is_persistent:
            get_session().persistent_params[self.name] = text
        if text is None:
            st.query_params.pop(self.name, None)
        elif st.query_params.get(self.name) != text:
            st.query_params[self.name] = text

    def bind_widget(
        self, value: Any = None, on_change: Callable[[], object] | None = None
    ) -> dict[str, Any]:
        """Return the keyword arguments of a widget that edits this parameter.

        The widget displays `value`, by default the parameter's. `on_change` runs after the write.
        """
        key = sync_widget(f"setting_{self.name}", self.get() if value is None else value)

        def handle_change() -> None:
            self.set(get_widget_value(key))
            if on_change:
                on_change()

        return {"key": key, "on_change": handle_change}

    def with_default(self, default: Value) -> Self:
        return replace(self, default=default)


@dataclass(frozen=True)
class TextParam(UrlParam[str | None]):
    """A string. Its default is None, because the empty string is a function word in Chinese."""

    default: str | None = None
    parse: Callable[[str], str | None] = str


@dataclass(frozen=True)
class FlagParam(UrlParam[bool]):
    """A boolean, serialized as "True" or "False"."""

    default: bool = False
    parse: Callable[[str], bool] = "True".__eq__


def _parse_lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("\n"))))


@dataclass(frozen=True)
class TextListParam(UrlParam[tuple[str, ...]]):
    """Non-empty strings, separated by newlines."""

    default: tuple[str, ...] = ()
    parse: Callable[[str], tuple[str, ...]] = _parse_lines
    serialize: Callable[[tuple[str, ...]], str] = "\n".join


@dataclass(frozen=True)
class ChoiceParam(TextParam):
    """One of several strings. Until `with_options` binds it, it accepts any string."""

    def with_options(self, options: Sequence[str]) -> UrlParam[str]:
        """Return the parameter restricted to `options`, of which the first is the default."""

        def parse(text: str) -> str:
            return options[options.index(text)]

        return UrlParam(self.name, options[0], parse, is_persistent=self.is_persistent)


@dataclass(frozen=True)
class NumberParam(ParamDeclaration):
    """A number, which can be read once `with_range` has bound it."""

    is_persistent: bool = False

    def with_range(self, default: Any, minimum: float, maximum: float) -> UrlParam[Any]:
        """Return the parameter with these inclusive bounds, and with the type of `minimum`."""

        def parse(text: str) -> float:
            return _parse_number(text, minimum, maximum)

        return UrlParam(self.name, default, parse, is_persistent=self.is_persistent)


@dataclass(frozen=True)
class ScopedNumberParam(ParamDeclaration):
    """An integer that is valid for one subject only, such as a node of one tree."""

    def with_scope(self, subject: str, default: Any, minimum: int, maximum: int) -> UrlParam[Any]:
        """Return the parameter for `subject`. A value set for another subject is ignored."""
        scope = compute_scope(subject)

        def parse(text: str) -> float:
            number, value_scope = text.split("-")
            if value_scope != scope:
                raise ValueError(f"{self.name}={text!r} does not have the scope {scope!r}.")
            return _parse_number(number, minimum, maximum)

        return UrlParam(self.name, default, parse, lambda value: f"{value}-{scope}")


@dataclass(frozen=True)
class JsonParam(ParamDeclaration):
    """A JSON value whose schema depends on the corpus's metadata."""

    def with_codec[Value](
        self, default: Value, parse: Callable[[str], Value], serialize: Callable[[Value], str]
    ) -> UrlParam[Value]:
        return UrlParam(self.name, default, parse, serialize)


def compute_scope(subject: str) -> str:
    """Return the short hash that identifies `subject` in a URL."""
    return f"{zlib.crc32(subject.encode()):x}"


def get_raw_params() -> dict[str, str]:
    """Return a copy of all parameters in the URL, unparsed."""
    return st.query_params.to_dict()


def add_missing_params(params: Mapping[str, str]) -> None:
    """Write those of `params` that the URL does not have."""
    st.query_params.update({**params, **st.query_params})


def remove_params(names: Iterable[str]) -> None:
    for name in names:
        st.query_params.pop(name, None)


def _parse_number(text: str, minimum: float, maximum: float) -> float:
    if not minimum <= (value := type(minimum)(text)) <= maximum:
        raise ValueError(f"{text!r} is outside the range from {minimum} to {maximum}.")
    return value
