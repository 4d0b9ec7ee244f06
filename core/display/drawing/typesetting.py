"""Text layout without a browser's font metrics.

Widths are estimates. Each word is stretched to its estimate with `textLength`, so highlights align
with the right letters in any font. Each word is one element, which preserves cursive joining.
"""

import re
import unicodedata
from bisect import bisect_right
from functools import cache
from itertools import accumulate

from markupsafe import Markup

from phrasescope.display.markup import render_macro

_EM_WIDTHS = {
    0.23: "ijl'’‘|اأإآ",
    0.29: "ftI.,:;!/[]\\،؛ل",
    0.34: 'r()-"“”`{}بتثنيئر',
    0.50: "cksvxyzJ",
    0.69: "ABCDEGHKNOPQRSUVXYw&",
    0.84: "mM%@سشصض",
    0.97: "W—…",
}
_SPACE_WIDTH = 0.34
_VISIBLE_SPACE_WIDTH = 0.62
_WORD_PATTERN = re.compile(r"\S+")


@cache
def _estimate_em_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    base_character = unicodedata.normalize("NFD", character)[0]
    default_width = (
        0.5
        if unicodedata.bidirectional(base_character) == "AL"
        else 0.66
        if base_character.isupper()
        else 0.56
    )
    return next(
        (width for width, letters in _EM_WIDTHS.items() if base_character in letters), default_width
    )


class TextLine:
    """One line of text, laid out from `x = 0` to `width`.

    A fractional character offset addresses a position inside a character.
    """

    def __init__(
        self,
        text: str,
        font_size: float,
        rtl: bool,
        space_width: float | None = None,
        show_edge_spaces: bool = False,
    ) -> None:
        self.text, self.font_size, self.rtl = text, font_size, rtl
        stripped_range = range(len(text) - len(text.lstrip(" ")), len(text.rstrip(" ")))
        self._visible_space_offsets = (
            [i for i in range(len(text)) if i not in stripped_range] if show_edge_spaces else []
        )
        advances = [
            (space_width or _SPACE_WIDTH * font_size)
            if character.isspace()
            else _estimate_em_width(character) * font_size
            for character in text
        ]
        for offset in self._visible_space_offsets:
            advances[offset] = _VISIBLE_SPACE_WIDTH * font_size
        self._cumulative_widths = [0.0, *accumulate(advances)]
        self.width = self._cumulative_widths[-1]

    def get_x(self, offset: float) -> float:
        """Return the x coordinate of the character `offset`, clamped to this line."""
        index, fraction = divmod(min(max(offset, 0), len(self.text)), 1)
        distance = self._cumulative_widths[int(index)]
        if fraction:
            distance += fraction * (self._cumulative_widths[int(index) + 1] - distance)
        return self.width - distance if self.rtl else distance

    def measure_span(self, start: float, stop: float) -> tuple[float, float]:
        """Return the left x coordinate and width of `[start, stop)`, clipped to this line."""
        left, right = sorted((self.get_x(start), self.get_x(stop)))
        return left, right - left

    def draw(
        self,
        baseline: float,
        start: int = 0,
        stop: int | None = None,
        fill_opacity: float = 1,
        font_weight: int | None = None,
    ) -> Markup:
        # U+200F is for renderers that ignore the direction attribute, such as the PNG writer.
        direction_mark = "\u200f" if self.rtl else ""
        words, space_paths = [], []
        for word in _WORD_PATTERN.finditer(self.text, max(start, 0), stop or len(self.text)):
            left, width = self.measure_span(*word.span())
            words.append((direction_mark + word[0] + direction_mark, left + width / 2, width))
        for offset in self._visible_space_offsets:
            left, width = self.measure_span(offset, offset + 1)
            space_paths.append(f"M{left + 2:.1f} {baseline - 3:.1f}v3.5h{width - 4:.1f}v-3.5")
        style = self.font_size, self.rtl, fill_opacity, font_weight
        return render_macro("drawing", "render_line", words, baseline, *style, space_paths)

    def wrap_lines(self, max_width: float) -> list[range]:
        """Return the offset range of each line at `max_width`, breaking after a space
        if possible.
        """
        line_ranges, start = [], 0
        while start < len(self.text):
            max_stop = (
                bisect_right(self._cumulative_widths, self._cumulative_widths[start] + max_width)
                - 1
            )
            stop = max(max_stop, start + 1)
            if stop < len(self.text):
                stop = self.text.rfind(" ", (start + stop) // 2, stop) + 1 or stop
            line_ranges.append(range(start, stop))
            start = stop
        return line_ranges
