"""The visible part of a tree, shared by the on-screen figure and every export format."""

from dataclasses import dataclass

from phrasescope.display.text import detect_direction, format_number, make_file_stem
from phrasescope.errors import SettingError
from phrasescope.phrases.tree import Tree


@dataclass(frozen=True)
class TreeView:
    """A decomposition tree or its kernel tree, expanded to `depth` levels, or fully if None."""

    tree: Tree
    kernels: bool = False
    depth: int | None = None

    def __post_init__(self) -> None:
        if self.depth is not None and self.depth < 0:
            raise SettingError(f"depth is {self.depth}, but must be 0 or more.")

    def is_visible(self, node: int) -> bool:
        return self.depth is None or self.tree.graph.nodes[node]["depth"] <= self.depth

    def get_children(self, node: int) -> list[int]:
        return list(filter(self.is_visible, self.tree.graph[node]))

    def get_node_text(self, node: int) -> str:
        return self.tree.graph.nodes[node]["kernel" if self.kernels else "text"]

    @property
    def is_rtl(self) -> bool:
        return detect_direction(self.tree.text) == "rtl"

    @property
    def level(self) -> int:
        return self.tree.height if self.depth is None else min(self.depth, self.tree.height)

    @property
    def name(self) -> str:
        return "Kernel tree" if self.kernels else "Decomposition tree"

    @property
    def heading(self) -> str:
        """A title with the tree's kind, its visible level and its index among tied trees."""
        tree, tie_count = self.tree, format_number(self.tree.alternatives)
        tie_label = (
            f"tie {tree.number + 1:,} of {tie_count}" if tree.alternatives > 1 else "no ties"
        )
        return f"{self.name}, level {self.level} of {tree.height}, {tie_label}"

    @property
    def file_stem(self) -> str:
        """The kind, level and tie index as a file name stem: bracket notation has no comments."""
        tie_label = f" tie {self.tree.number + 1}" if self.tree.alternatives > 1 else ""
        return make_file_stem(f"{self.name.lower()} level {self.level}{tie_label}")
