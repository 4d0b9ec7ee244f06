"""The JSON form of a `Selection`, as analysis headers and threshold files store it."""

from typing import Any

from phrasescope.phrases.selection import Selection


def encode_selection(selection: Selection) -> dict[str, Any]:
    return {
        "kind": selection.kind,
        "min_sum": selection.min_sum,
        "max_ratio": selection.max_ratio,
        "min_count": selection.min_count,
        "added": selection.added,
        "struck": selection.struck,
    }


def decode_selection(stored: dict[str, Any]) -> Selection:
    """Invert `encode_selection`, with defaults for missing keys, as in format 1.

    Raises `ValueError` for an unknown key, and `SettingError` for an invalid value.
    """
    defaults = encode_selection(Selection())
    values = defaults | stored
    if unknown_keys := values.keys() - defaults.keys():
        raise ValueError(f"unknown selection keys {sorted(unknown_keys)}")
    return Selection(
        kind=values["kind"],
        min_sum=values["min_sum"],
        max_ratio=values["max_ratio"],
        min_count=values["min_count"],
        added=values["added"],
        struck=values["struck"],
    )
