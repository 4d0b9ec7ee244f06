"""Draw a decomposition tree or kernel tree above its source text.

A tree wider than the page wraps into rows, with breaks between the root's children.
"""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from phrasescope.corpus.segmentation import Segmentation
from phrasescope.display import palette
from phrasescope.display.drawing import svg
from phrasescope.display.drawing.typesetting import TextLine
from phrasescope.display.markup import join_markup
from phrasescope.display.sentence_figure import OVERLAP_STYLE, get_piece_style
from phrasescope.display.text import EMPTY_SYMBOL, format_visible
from phrasescope.display.tree_view import TreeView
from phrasescope.phrases.tree import Tree

_LABEL_FONT_SIZE, _TEXT_FONT_SIZE = 14, 17
_BOX_HEIGHT, _LEVEL_HEIGHT, _PADDING, _SIBLING_SPACING, _CONNECTOR_HEIGHT = 24, 46, 4, 6, 26
_FUNCTION_WORD_STYLE: dict[str, Any] = {
    "colour": palette.FUNCTION_WORD,
    "stroke": palette.FUNCTION_WORD,
    "opacity": 0.25,
    "rx": 12,
}
_DECOMPOSITION_LEGEND = {
    "phrase, or a part of one": get_piece_style(True),
    "shared with a neighbour": OVERLAP_STYLE,
    "function word": _FUNCTION_WORD_STYLE,
    "empty, or seen at most once": get_piece_style(False),
}
_KERNEL_LEGEND = {
    "kernel": get_piece_style(True),
    "empty, or seen at most once": get_piece_style(False),
}


def draw_tree(
    tree: Tree,
    kernels: bool = False,
    depth: int | None = None,
    selected: int | None = None,
    width: float = 920,
    words: Segmentation | None = None,
) -> svg.Drawing:
    """Draw a tree.

    Args:
        tree: From `Analysis.tree`.
        kernels: Whether to show each node's kernel in place of its text.
        depth: How many levels below the root to expand. By default, all.
        selected: The id of a node to highlight.
        width: In pixels. A much wider tree wraps into rows.
        words: The word spans of the tree's text, from `Analysis.words_in`. A node that spans
            exactly one word is marked.

    Returns:
        A drawing, which a notebook displays inline.

    Example:
        >>> "Union" in draw_tree(analysis.tree(" the state of the Union "), kernels=True).svg
        True
    """
    return _TreeRenderer(TreeView(tree, kernels, depth), selected, words).draw(width)


def _draw_word_marker(x: float, y: float) -> Markup:
    return svg.render_filled_path(f"M{x:.1f} {y - 5:.1f}l5 5l-5 5l-5 -5z", palette.ISLAND, 1)


class _TreeRenderer:
    def __init__(self, view: TreeView, selected: int | None, words: Segmentation | None) -> None:
        self._word_spans = (
            set() if words is None else set(zip(words.starts, words.stops, strict=True))
        )
        self._view, self._selected = view, selected
        self._tree, self._kernels, self._rtl = view.tree, view.kernels, view.is_rtl
        self._nodes: Any = view.tree.graph.nodes
        visible_nodes = list(filter(view.is_visible, self._nodes))
        self._children = {node: view.get_children(node) for node in visible_nodes}
        self._labels = {
            node: TextLine(
                self._view.get_node_text(node) or EMPTY_SYMBOL,
                _LABEL_FONT_SIZE,
                self._rtl,
                show_edge_spaces=True,
            )
            for node in visible_nodes
        }
        self._subtree_widths: dict[int, float] = {}
        for node in reversed(visible_nodes):
            self._subtree_widths[node] = max(
                self._get_box_width(node), self._sum_subtree_widths(self._children[node])
            )

    def draw(self, width: float) -> svg.Drawing:
        if self._subtree_widths[Tree.ROOT] * svg.MIN_SCALE <= width:
            width = self._subtree_widths[Tree.ROOT]  # scale down slightly instead of wrapping
        row_groups: list[list[int]] = [[]]
        for child in self._children[Tree.ROOT]:
            if row_groups[-1] and self._sum_subtree_widths([*row_groups[-1], child]) > width:
                row_groups.append([])
            row_groups[-1].append(child)
        rows = [
            self._draw_row(children, is_only_row=len(row_groups) == 1) for children in row_groups
        ]
        styles = _KERNEL_LEGEND if self._kernels else _DECOMPOSITION_LEGEND
        legend = {name: svg.render_swatch(**style) for name, style in styles.items()}
        if self._word_spans:
            legend["exactly one word"] = _draw_word_marker(
                svg.SWATCH_WIDTH / 2, svg.SWATCH_HEIGHT / 2
            )
        drawing = svg.stack_drawings(rows, 30, self._view.name, self._rtl, legend)
        return replace(drawing, heading=(self._view.heading,))

    def _get_box_width(self, node: int) -> float:
        return self._labels[node].width + 2 * _PADDING

    def _sum_subtree_widths(self, nodes: list[int]) -> float:
        return (
            sum(self._subtree_widths[node] + _SIBLING_SPACING for node in nodes) - _SIBLING_SPACING
        )

    def _draw_row(self, children: list[int], is_only_row: bool) -> svg.Drawing:
        child_attributes = [self._nodes[node] for node in children or [Tree.ROOT]]
        row_start = child_attributes[0]["start"]
        text_line = TextLine(
            self._tree.text[row_start : child_attributes[-1]["stop"]],
            _TEXT_FONT_SIZE,
            self._rtl,
            show_edge_spaces=True,
        )
        width = max(
            self._subtree_widths[Tree.ROOT] if is_only_row else self._sum_subtree_widths(children),
            text_line.width,
        )
        centers = {Tree.ROOT: width / 2}
        self._assign_centers(children, width / 2, centers)
        leaves = [n for n in centers if not self._children[n]]
        leaf_y = _LEVEL_HEIGHT * max(self._nodes[n]["depth"] for n in centers)
        tops = {
            n: leaf_y if n in leaves else _LEVEL_HEIGHT * self._nodes[n]["depth"] for n in centers
        }

        parts = []
        for parent in centers:
            for child in filter(centers.__contains__, self._children[parent]):
                x, y = centers[child], tops[parent] + _BOX_HEIGHT
                source_x = centers[parent] if is_only_row or parent != Tree.ROOT else x
                control_offset = (_LEVEL_HEIGHT - _BOX_HEIGHT) / 2
                path_data = (
                    f"M{source_x:.1f} {y}C{source_x:.1f} {y + control_offset} "
                    f"{x:.1f} {y + control_offset} {x:.1f} "
                    f"{y + 2 * control_offset}V{tops[child]}"
                )
                parts.append(svg.render_path(path_data, palette.MUTED))
        for node, center_x in centers.items():
            if node == Tree.ROOT and not is_only_row:
                parts.append(self._draw_root_bar(width))
            else:
                parts.append(self._draw_node(node, center_x, tops[node]))
        indent = (width - text_line.width) / 2
        leaf_centers = {leaf: centers[leaf] - indent for leaf in leaves}
        parts.append(
            svg.render_group(
                self._draw_source_text(text_line, row_start, leaf_centers),
                x=indent,
                y=leaf_y + _BOX_HEIGHT,
            )
        )
        return svg.Drawing(
            join_markup(*parts), width, leaf_y + 2 * _BOX_HEIGHT + _CONNECTOR_HEIGHT + 2, ""
        )

    def _assign_centers(self, nodes: list[int], center_x: float, centers: dict[int, float]) -> None:
        left = center_x - self._sum_subtree_widths(nodes) / 2
        for node in reversed(nodes) if self._rtl else nodes:
            centers[node] = left + self._subtree_widths[node] / 2
            self._assign_centers(self._children[node], centers[node], centers)
            left += self._subtree_widths[node] + _SIBLING_SPACING

    def _draw_node(self, node: int, center_x: float, top: float) -> Markup:
        attributes, label, width = self._nodes[node], self._labels[node], self._get_box_width(node)
        is_function_word = attributes["is_function_word"] and not self._kernels
        style = get_piece_style(
            bool(self._view.get_node_text(node))
            and (attributes["is_candidate"] or node == Tree.ROOT)
        )
        if is_function_word:
            style |= _FUNCTION_WORD_STYLE
        if node == self._selected:
            style |= {"stroke": svg.FOREGROUND_COLOR, "stroke_width": 2.2}
        parts = [svg.render_box(-_PADDING, 0, width, _BOX_HEIGHT, **style)]
        for start, stop in [] if self._kernels else self._find_sibling_overlaps(node):
            left, span_width = label.measure_span(
                start - attributes["start"], stop - attributes["start"]
            )
            # An overlap often spans a whole function word: underline it to keep its color visible.
            y, height = (_BOX_HEIGHT - 5, 4) if is_function_word else (2, _BOX_HEIGHT - 4)
            parts.append(
                svg.render_box(
                    left, y, span_width, height, palette.OVERLAP, 0.9 if is_function_word else 0.5
                )
            )
        parts.append(label.draw(17, fill_opacity=1 if self._view.get_node_text(node) else 0.55))
        prefix = "kernel_" if self._kernels else ""
        if (attributes[f"{prefix}start"], attributes[f"{prefix}stop"]) in self._word_spans:
            parts.append(_draw_word_marker(label.width + _PADDING - 1, 1))
        return svg.render_group(
            *parts,
            x=center_x - label.width / 2,
            y=top,
            tooltip=self._format_tooltip(node),
            pick_payload={"node": node},
        )

    def _draw_root_bar(self, width: float) -> Markup:
        bar = svg.render_box(0, 6, width, _BOX_HEIGHT - 6, palette.MUTED, 0.18, rx=5)
        name = "the whole sentence" if self._tree.is_sentence else "the whole phrase"
        label = svg.render_caption(name, width / 2, 19, anchor="middle", fill_opacity=0.7)
        return svg.render_group(
            bar, label, tooltip=self._format_tooltip(Tree.ROOT), pick_payload={"node": Tree.ROOT}
        )

    def _find_sibling_overlaps(self, node: int) -> list[tuple[int, int]]:
        """Return the `(start, stop)` overlaps of `node` with its left and right siblings."""
        overlaps = []
        for parent in self._tree.graph.predecessors(node):
            for left, right in pairwise(self._tree.graph[parent]):
                if node in (left, right):
                    overlaps.append((self._nodes[right]["start"], self._nodes[left]["stop"]))
        return overlaps

    def _format_tooltip(self, node: int) -> str:
        attributes = self._nodes[node]
        if attributes["probability"] is None:
            return f"{format_visible(attributes['text'])} does not split further"
        overlap_lines = [
            f"{format_visible(self._tree.text[start:stop])}  {p:.3g}"
            for start, stop, p in attributes["overlaps"]
        ]
        return "\n".join(
            [f"Splits with probability {attributes['probability']:.3g}, at:", *overlap_lines]
        )

    def _draw_source_text(
        self, text_line: TextLine, row_start: int, leaf_centers: dict[int, float]
    ) -> Markup:
        """Draw `text_line`, with a filled connector from each leaf to its span of the text."""
        parts, prefix = [], "kernel_" if self._kernels else ""
        for leaf, center_x in leaf_centers.items():
            attributes, half_width = self._nodes[leaf], self._get_box_width(leaf) / 2 - _PADDING
            if self._view.get_node_text(leaf):
                left, span_width = text_line.measure_span(
                    attributes[f"{prefix}start"] - row_start,
                    attributes[f"{prefix}stop"] - row_start,
                )
                is_function_word = attributes["is_function_word"] and not self._kernels
                path_data = (
                    f"M{center_x - half_width:.1f} 0H{center_x + half_width:.1f}"
                    f"L{left + span_width:.1f} {_CONNECTOR_HEIGHT}"
                    f"v{_BOX_HEIGHT + 2}H{left:.1f}V{_CONNECTOR_HEIGHT}z"
                )
                colour = palette.FUNCTION_WORD if is_function_word else palette.PHRASES
                parts.append(svg.render_filled_path(path_data, colour, 0.15))
        return join_markup(*parts, text_line.draw(_CONNECTOR_HEIGHT + 19, font_weight=500))
