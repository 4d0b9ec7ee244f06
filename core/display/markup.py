"""Render the macros in `templates/`. A plain `str` is always escaped; `Markup` never is."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from phrasescope.display import text

_TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")
_INDENTATION_PATTERN = re.compile(r"\n\s*(?=[<{])")
_INVALID_XML_PATTERN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render_macro(
    template: str, macro: str, /, *arguments: object, **keyword_arguments: object
) -> Markup:
    """Call `macro` in `templates/<template>.jinja`, which is compiled on first use."""
    return _load_macros(template)[macro](*arguments, **keyword_arguments)


def join_markup(*parts: str) -> Markup:
    """Concatenate `parts` as `Markup`. `"".join` would return a `str`, which is escaped again."""
    return render_macro("text", "join_markup", parts)


@cache
def _load_macros(template: str) -> dict[str, Callable[..., Markup]]:
    return vars(_ENVIRONMENT.get_template(template).module)


def _read_template(template: str) -> str:
    """Return the source of `template`, minus the newline and indentation before each < or {.

    Whitespace is significant in corpus text, so the template's formatting must not be output.
    """
    return _INDENTATION_PATTERN.sub(
        "", (_TEMPLATE_DIRECTORY / f"{template}.jinja").read_text("utf-8")
    )


def _finalize_value(value: object) -> object:
    """Replace characters that XML forbids with U+FFFD, and round floats to 5 significant digits."""
    if isinstance(value, str):
        if value.isprintable() or isinstance(value, Markup):
            return value
        return _INVALID_XML_PATTERN.sub("\ufffd", value)
    return f"{value:.5g}" if isinstance(value, float) else value


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FunctionLoader(_read_template),
    autoescape=True,
    finalize=_finalize_value,
    undefined=jinja2.StrictUndefined,
)
_ENVIRONMENT.filters.update(
    json=json.JSONEncoder(default=int).encode,
    format_number=text.format_number,
    split_runs=text.split_runs,
)
