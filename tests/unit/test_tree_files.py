"""Every export format of a tree has the same content as the on-screen drawing."""

import io
import json
import re
from xml.etree import ElementTree

import nltk
import numpy as np
import pytest
from PIL import Image

import phrasescope as ps
from phrasescope.display.drawing import legends
from phrasescope.display.sentence_figure import draw_decomposition
from phrasescope.display.tree_figure import draw_tree
from phrasescope.display.tree_view import TreeView
from phrasescope.export import notations, pictures

SVG = "{http://www.w3.org/2000/svg}"
PHRASE = " in cooperation with the other "


@pytest.fixture(scope="module")
def long_tree(sotu_analysis):
    sentence = next(text for text in sotu_analysis.corpus.sentences if len(text.split()) == 40)
    return sotu_analysis.tree(sentence, alternative=1, sentence=True)


def parse_node_labels(svg):
    """Return the label of each node in `svg`, parents first. A root split into rows has no box."""
    label_by_node = {
        json.loads(group.get("data-pick"))["node"]: get_element_text(group)
        for group in ElementTree.fromstring(svg).iterfind(f".//{SVG}g[@data-pick]")
    }
    return [label for _, label in sorted(label_by_node.items())]


def get_element_text(element):
    return " ".join(text.text for text in element.iter(f"{SVG}text"))


def unescape_leaf(leaf):
    text = leaf.replace("∅", "").replace("␣", " ").replace("-LRB-", "(").replace("-RRB-", ")")
    return re.sub(r"-U\+(\w{4})-", lambda code: chr(int(code[1], 16)), text)


def parse_forest_nodes(latex):
    """Return the `(depth, label)` of each node in `latex`, except the "(continued)" row headers."""
    nodes = re.findall(r"^( +)\[\{(.*)\}\]*$", latex, re.MULTILINE)
    space_pattern = re.compile(r"\\textvisiblespace\{\}|\\\\\{\}")
    return [
        (
            len(indent) // 2 - 1,
            " ".join(space_pattern.sub(" ", label).split()).replace(r"$\emptyset$", "∅"),
        )
        for indent, label in nodes
        if not label.endswith("(continued)")
    ]


@pytest.mark.parametrize("kernels", [False, True])
@pytest.mark.parametrize("depth", [1, 2, None])
def test_every_format_matches_the_screen_drawing(long_tree, kernels, depth):
    drawing = draw_tree(long_tree, kernels, depth)
    screen_labels = parse_node_labels(drawing.svg)[1:]
    assert (len(screen_labels) + 1 == len(long_tree.graph)) == (depth is None)
    assert parse_node_labels(pictures.render_image_bytes(drawing))[1:] == screen_labels

    parsed_tree = nltk.Tree.fromstring(notations.format_brackets(long_tree, kernels, depth))
    positions = [
        position
        for position in parsed_tree.treepositions()
        if isinstance(parsed_tree[position], nltk.Tree)
    ][1:]
    for position, label in zip(positions, screen_labels, strict=True):
        if parsed_tree[position].height() == 2:
            assert (" ".join(unescape_leaf(parsed_tree[position][0]).split()) or "∅") == label

    latex_nodes = parse_forest_nodes(notations.format_forest(long_tree, kernels, depth))
    assert latex_nodes[1:] == [
        (len(position), label) for position, label in zip(positions, screen_labels, strict=True)
    ]


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_the_png_has_a_row_of_boxes_for_each_level_and_one_for_the_legend(sotu_analysis, depth):
    png = pictures.render_image_bytes(draw_tree(sotu_analysis.tree(PHRASE), depth=depth), "png")
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)
    has_outline = (abs(pixels - (0x2B, 0x7F, 0xD4)).sum(axis=2) < 30).any(axis=1)
    assert (np.diff(has_outline.astype(int)) == 1).sum() == depth + 2


@pytest.mark.parametrize(
    "text",
    ["the (free) world :)", "a\tb\xa0c\u3000d\u2009e\x1ff", "the end\\", "a\\) \\(b", "∅ or ␣"],
)
@pytest.mark.parametrize("depth", [0, None])
def test_bracket_notation_round_trips_special_characters(sotu_analysis, text, depth):
    tree = sotu_analysis.tree(text)
    parsed_tree = nltk.Tree.fromstring(notations.format_brackets(tree, depth=depth))
    leaves = [tree.text] if depth == 0 else [tree.graph.nodes[n]["text"] for n in tree.leaves]
    assert list(map(unescape_leaf, parsed_tree.leaves())) == leaves


def test_a_long_sentence_is_broken_into_rows_that_fit_a_page(long_tree):
    # A line of the article class holds about 95 characters in this size.
    for row in notations.format_forest(long_tree).split(r"\begin{forest}")[1:]:
        plain = row.replace(r"\textvisiblespace{}", "_")
        assert sum(map(len, re.findall(r"\[\{(.*)\}\]", plain))) <= 105
        for label in re.findall(r"\[\{(.*)\}", plain):
            assert max(map(len, label.split(r"\\{}"))) <= 105


def test_exported_images_include_the_screen_legend(sotu_analysis):
    tree = sotu_analysis.tree(PHRASE)
    for drawing, expected_label in (
        (draw_tree(tree), "function word"),
        (draw_tree(tree, kernels=True), "kernel"),
        (draw_decomposition(sotu_analysis.decompose(PHRASE)), "overlap"),
    ):
        legend_texts = list(ElementTree.fromstring(legends.render_legend(drawing)).itertext())
        exported_texts = list(
            ElementTree.fromstring(pictures.render_image_bytes(drawing)).itertext()
        )
        assert expected_label in legend_texts
        assert exported_texts[-len(legend_texts) :] == legend_texts


def test_exports_state_their_text_level_and_tie(long_tree):
    caption = f"Kernel tree, level 2 of {long_tree.height}, tie 2 of {long_tree.alternatives}"
    svg_root = ElementTree.fromstring(pictures.render_image_bytes(draw_tree(long_tree, True, 2)))
    assert get_element_text(svg_root).startswith(caption)
    assert notations.format_forest(long_tree, True, 2).startswith(
        f"% {caption}\n% {long_tree.text}\n"
    )
    assert TreeView(long_tree, True, 2).file_stem == "kernel-tree-level-2-tie-2"


def test_a_negative_depth_is_refused(long_tree):
    with pytest.raises(ps.SettingError, match="depth"):
        notations.format_brackets(long_tree, depth=-1)
