"""The decomposition tree and kernel tree of one phrase or sentence, with all tied alternatives."""

# With deferred annotations, inspect.signature would evaluate `nx` and raise NameError.
from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from phrasescope.corpus.segmentation import Segmentation
from phrasescope.errors import CorpusError
from phrasescope.index.candidates import EMPTY
from phrasescope.mining.decomposition_graph import (
    DecompositionGraph,
    EncodedText,
    GraphBudget,
    Piece,
)
from phrasescope.options import MAX_TREE_DEPTH
from phrasescope.phrases.function_words import FunctionWords
from phrasescope.phrases.schemes import join_with_slots, split_around_spans
from phrasescope.phrases.subphrases import merge_slots
from phrasescope.runtime.caching import (
    cache_on_instance,
)

if TYPE_CHECKING:
    import networkx as nx

MAX_NODES = 20_000


@dataclass(frozen=True, eq=False)
class Tree:
    """The structure of a phrase or sentence, as `Analysis.tree` returns it.

    Attributes:
        text: The text of the root node.
        is_sentence: Whether the first level is its phrases.
        number, alternatives: This tree's zero-based index, and the number of trees tied for best.
        graph: A networkx graph. Nodes are numbered from 0, parents first and left to right, with:

            - `text`, and its `start` and `stop` in the root's text, as character offsets;
            - `kernel`, with `kernel_start` and `kernel_stop`;
            - `depth`, `is_function_word`, and `is_candidate`;
            - `overlaps`, the (start, stop, p_function) of the overlaps between its children, and
              `probability`, their product, or None for a leaf.

    Example:
        >>> tree = analysis.tree(" the state of the Union ")
        >>> tree.kernels, tree.graph.nodes[0]["kernel"]
        (['state', 'Union'], 'state of the Union')
    """

    ROOT: ClassVar[int] = 0
    """The node of the whole text."""

    text: str
    graph: nx.DiGraph
    is_sentence: bool
    number: int
    alternatives: int

    @property
    @cache_on_instance()
    def kernel_graph(self) -> nx.DiGraph:
        """The same tree, with each node's kernel as its text."""
        graph = self.graph.copy()
        for _, node in graph.nodes(data=True):
            node.update(text=node["kernel"], start=node["kernel_start"], stop=node["kernel_stop"])
        return graph

    @property
    def leaves(self) -> list[int]:
        """The nodes that have no children, from left to right."""
        return [node for node, child_count in self.graph.out_degree if not child_count]

    @property
    def height(self) -> int:
        """The number of levels below the root."""
        return max(depth for _, depth in self.graph.nodes(data="depth"))

    @property
    @cache_on_instance()
    def slots(self) -> list[tuple[int, int]]:
        """The start and stop in `text` of each slot. Slots are the merged kernels of the leaves."""
        nodes = [self.graph.nodes[leaf] for leaf in self.leaves]
        bounds = np.array([(node["kernel_start"], node["kernel_stop"]) for node in nodes])
        starts, stops = merge_slots(*bounds.T)
        return list(zip(starts.tolist(), stops.tolist(), strict=True))

    @property
    def kernels(self) -> list[str]:
        """The text in each slot."""
        return [self.text[start:stop] for start, stop in self.slots]

    @property
    def scheme(self) -> str:
        """The text with `|` for each slot."""
        return join_with_slots(split_around_spans(self.text, self.slots))

    def levels(self) -> list[Segmentation]:
        """Return one segmentation per depth below the root."""
        spans: list[set[tuple[int, int]]] = [set() for _ in range(self.height + 1)]
        for _, node in self.graph.nodes(data=True):
            spans[node["depth"]].add((node["start"], node["stop"]))
        return [
            Segmentation(f"level {depth}", *np.array(sorted(pieces)).T)
            for depth, pieces in enumerate(spans[1:], 1)
        ]


def build_tree(
    function_words: FunctionWords, encoded: EncodedText, is_sentence: bool, alternative: int
) -> Tree:
    """Build the tied tree with index `alternative`. If `is_sentence`, the root is split at any
    overlap. All other nodes are split only at function words.
    """
    return _TreeBuilder(function_words, encoded).build_tree(is_sentence, alternative)


class _TreeBuilder:
    def __init__(self, function_words: FunctionWords, encoded: EncodedText) -> None:
        import networkx as nx  # deferred: it would be 20% of the package's import time

        self._function_words, self._encoded = function_words, encoded
        self._candidates = function_words.mining.candidates
        self._split_cache: dict[int, DecompositionGraph] = {}
        self._graph = nx.DiGraph()
        self._recursion_depth, self._budget = 0, GraphBudget()

    def build_tree(self, is_sentence: bool, alternative: int) -> Tree:
        encoded, mining = self._encoded, self._function_words.mining
        root = Piece(0, len(encoded.symbols), self._candidates.find_id(encoded.symbols))
        decomposer = (
            mining.create_decomposer(-1, encoded.longest)
            if is_sentence
            else self._function_words.get_decomposer()
        )
        decompositions = DecompositionGraph(
            self._candidates,
            decomposer,
            encoded.longest,
            range(root.stop),
            self._budget,
            self._count_trees,
        )
        alternative_count = max(decompositions.count, 1)
        self._add_subtree(root, decompositions, alternative % alternative_count, depth=0)
        return Tree(
            encoded.text,
            self._graph,
            is_sentence,
            alternative % alternative_count,
            alternative_count,
        )

    def _split_candidate(self, candidate: int) -> DecompositionGraph:
        if candidate not in self._split_cache:
            self._recursion_depth += 1
            self._check_size(self._recursion_depth)
            start = int(self._candidates.position[candidate])
            self._split_cache[candidate] = DecompositionGraph(
                self._candidates,
                self._function_words.get_decomposer(),
                self._candidates.longest,
                range(start, start + int(self._candidates.length[candidate])),
                self._budget,
                self._count_trees,
            )
            self._recursion_depth -= 1
        return self._split_cache[candidate]

    def _count_trees(self, piece: Piece) -> int:
        if piece.candidate is None:
            return 1
        # Cap the count, because periodic text has exponentially many tied trees.
        return min(max(self._split_candidate(piece.candidate).count, 1), 1 << 62)

    def _add_subtree(
        self, piece: Piece, decompositions: DecompositionGraph | None, alternative: int, depth: int
    ) -> int:
        """Add `piece` and its descendants to the graph, and return its node id."""
        self._check_size(depth)
        node, text, offsets = len(self._graph), self._encoded.text, self._encoded.offsets
        children = decompositions.get_decomposition(alternative) if decompositions else []
        overlaps = (
            decompositions.get_overlaps([child for child, _ in children]) if decompositions else []
        )
        kernel_start, kernel_stop = (
            offsets[piece.start + bound] for bound in self._get_kernel_bounds(piece)
        )
        self._graph.add_node(
            node,
            text=text[offsets[piece.start] : offsets[piece.stop]],
            start=offsets[piece.start],
            stop=offsets[piece.stop],
            kernel=text[kernel_start:kernel_stop],
            kernel_start=kernel_start,
            kernel_stop=kernel_stop,
            depth=depth,
            is_candidate=piece.candidate is not None,
            is_function_word=bool(
                piece.candidate and self._function_words.is_member[piece.candidate]
            ),
            overlaps=[
                (
                    offsets[piece.start + overlap_start],
                    offsets[piece.start + overlap_stop],
                    p_function,
                )
                for overlap_start, overlap_stop, p_function in overlaps
            ],
            probability=float(np.prod([p_function for *_, p_function in overlaps]))
            if children
            else None,
        )
        for (start, stop, candidate), child_alternative in children:
            child = Piece(piece.start + start, piece.start + stop, candidate)
            child_decompositions = None if candidate is None else self._split_candidate(candidate)
            self._graph.add_edge(
                node, self._add_subtree(child, child_decompositions, child_alternative, depth + 1)
            )
        return node

    def _get_kernel_bounds(self, piece: Piece) -> tuple[int, int]:
        """Return the start and stop of the kernel within `piece`, in symbols."""
        if piece.candidate is not None:
            starts, stops = self._function_words.get_kernel_bounds(np.array([piece.candidate]))
        else:
            longest, length = (
                self._encoded.longest[piece.start : piece.stop],
                piece.stop - piece.start,
            )
            suffix_ids = longest[self._candidates.length[longest] == np.arange(length, 0, -1)]
            suffix = np.append(suffix_ids, EMPTY)[:1]
            starts, stops = self._function_words.compute_kernel_bounds(
                longest[:1], suffix, np.array([length])
            )
        return int(starts[0]), int(stops[0])

    def _check_size(self, depth: int) -> None:
        if depth > MAX_TREE_DEPTH or len(self._graph) > MAX_NODES:
            raise CorpusError(
                f"This text is too repetitive for a tree: it would have over {MAX_NODES:,} nodes "
                f"or {MAX_TREE_DEPTH} levels. Try a part of it."
            )
