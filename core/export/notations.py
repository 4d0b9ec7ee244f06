"""Export trees as Penn Treebank brackets or as LaTeX `forest` source."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from phrasescope.display.drawing.typesetting import TextLine
from phrasescope.display.text import EMPTY_SYMBOL, VISIBLE_SPACE, format_visible
from phrasescope.display.tree_view import TreeView
from phrasescope.phrases.tree import Tree

_BRACKET_ESCAPES = {"(": "-LRB-", ")": "-RRB-", " ": VISIBLE_SPACE}
_LEAF_ESCAPE_PATTERN = re.compile(rf"[()\s{VISIBLE_SPACE}{EMPTY_SYMBOL}]")

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "-": "-{}",  # prevents the -- ligature
        VISIBLE_SPACE: r"\textvisiblespace{}",
        EMPTY_SYMBOL: r"$\emptyset$",
    }
)
_SPACE_OR_CONTROL_PATTERN = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")

# In points, for LaTeX's article class at its narrowest.
_TEXT_WIDTH, _FONT_SIZE, _NODE_SPACING = 345, 8, 5
_MAX_ROW_WIDTH = 1.1 * _TEXT_WIDTH  # `forest` packs adjacent subtrees closer
_FOREST_STYLE = (
    r"font=\footnotesize, align=center, inner xsep=1pt, inner ysep=0pt, s sep=3pt, l sep=6pt, l=0,"
    "\n  edge path={\\noexpand\\path[\\forestoption{edge}] (!u.south) -- +(0,-3pt) -| (.north);}"
)
# Widths are estimates, and a column may be narrower. `forest` loads what \resizebox needs.
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"


def format_brackets(tree: Tree, kernels: bool = False, depth: int | None = None) -> str:
    """Format `tree` as Penn Treebank brackets.

    The labels are S (sentence), P (phrase or subphrase), F (function word) and K (kernel).
    """
    view = TreeView(tree, kernels, depth)

    def format_node(node: int) -> str:
        children = view.get_children(node)
        if node == Tree.ROOT and tree.is_sentence:
            label = "S"
        elif tree.graph.nodes[node]["is_function_word"]:
            label = "F"
        else:
            label = "K" if kernels and not children else "P"
        content = " ".join(map(format_node, children)) or _escape_leaf(view.get_node_text(node))
        return f"({label} {content})"

    return format_node(Tree.ROOT) + "\n"


def _escape_leaf(text: str) -> str:
    """Escape whitespace and parentheses in `text`, which treebank parsers treat as delimiters.

    A trailing backslash gets a space after it, or NLTK would read the closing bracket as escaped.
    """
    leaf = _LEAF_ESCAPE_PATTERN.sub(
        lambda match: _BRACKET_ESCAPES.get(match[0], f"-U+{ord(match[0]):04X}-"), text
    )
    return f"{leaf} " if leaf.endswith("\\") else leaf or EMPTY_SYMBOL


def format_forest(tree: Tree, kernels: bool = False, depth: int | None = None) -> str:
    """Format `tree` for LaTeX's `forest` package. Non-Latin scripts need XeLaTeX or LuaLaTeX.

    A tree wider than the page is split into rows, with page breaks allowed between them.
    """
    view = TreeView(tree, kernels, depth)
    style = _FOREST_STYLE + (", reversed" if view.is_rtl else "")
    comments = (
        f"% {view.heading}\n% {_SPACE_OR_CONTROL_PATTERN.sub(' ', format_visible(tree.text))}\n"
    )
    rows = "\\par\\smallskip\n".join(
        f"{_SHRINK_TO_FIT}{{%\n\\begin{{forest}} for tree={{{style}}}\n"
        f"{row.to_latex('  ')}\n\\end{{forest}}}}"
        for row in _split_into_rows(view, Tree.ROOT)
    )
    return f"{comments}\\begin{{center}}\n{rows}\n\\end{{center}}\n"


class _Branch(NamedTuple):
    """A node with those of its descendants that fit in one row."""

    label: str
    width: float
    children: Sequence[_Branch]

    def to_latex(self, indent: str) -> str:
        children = "".join("\n" + child.to_latex(indent + "  ") for child in self.children)
        return f"{indent}[{{{self.label}}}{children}]"


def _split_into_rows(view: TreeView, node: int) -> list[_Branch]:
    """Split the subtree of `node` into branches that each fit the page width.

    Every branch after the first repeats `node` as its root, labeled "(continued)".
    """
    groups: list[list[_Branch]] = [[]]
    for child in view.get_children(node):
        for branch in _split_into_rows(view, child):
            if groups[-1] and _sum_widths([*groups[-1], branch]) > _MAX_ROW_WIDTH:
                groups.append([])
            groups[-1].append(branch)
    text = _SPACE_OR_CONTROL_PATTERN.sub(" ", format_visible(view.get_node_text(node)))
    continuation_label = f"{format_visible(text, 18)} (continued)"
    return [
        _build_branch(text, groups[0]),
        *(_build_branch(continuation_label, children, r"\color{gray}") for children in groups[1:]),
    ]


def _build_branch(text: str, children: list[_Branch], style: str = "") -> _Branch:
    line_ranges = TextLine(text, _FONT_SIZE, rtl=False).wrap_lines(_TEXT_WIDTH - _NODE_SPACING)
    lines = [text[offsets.start : offsets.stop] for offsets in line_ranges]
    label_width = max(TextLine(line, _FONT_SIZE, rtl=False).width for line in lines) + _NODE_SPACING
    label = r"\\{}".join(line.translate(_LATEX_ESCAPES) for line in lines)
    return _Branch(style + label, max(label_width, _sum_widths(children)), children)


def _sum_widths(branches: list[_Branch]) -> float:
    return sum(branch.width for branch in branches)
