"""Parse decisions from the URLs of release 0.2.0, which stored a stop list nowhere else."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from phrasescope.phrases.selection import Selection
from phrasescope.workspace.decisions import Snapshot

_SELECTION_PARAMETERS: dict[str, tuple[str, Callable[[str], object]]] = {
    "selection": ("kind", str),
    "min_sum": ("min_sum", float),
    "max_ratio": ("max_ratio", float),
    "min_count": ("min_count", int),
    "added": ("added", str.splitlines),
    "struck": ("struck", str.splitlines),
}
DECISION_PARAMETERS = (*_SELECTION_PARAMETERS, "stop_words")


def parse_link_decisions(parameters: Mapping[str, str]) -> Snapshot:
    """Return the decisions in a URL's query `parameters`. Invalid values are ignored."""
    selection = Selection()
    for parameter, (field, parse) in _SELECTION_PARAMETERS.items():
        with suppress(KeyError, ValueError):
            selection = replace(selection, **{field: parse(parameters[parameter])})  # type: ignore[arg-type]
    return Snapshot(selection, parameters.get("stop_words", "").strip())
