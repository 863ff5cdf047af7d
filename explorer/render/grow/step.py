"""The state of the Grow page for a view: the current node and the selected test."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cached_property

from explorer.engine.inspect.groupings import Grouping
from explorer.engine.inspect.node_statistics import NodeStatistics, compute_node_statistics
from explorer.engine.inspect.split import Split
from explorer.engine.learn import GrowResult
from explorer.engine.tree import Tree
from explorer.explain.groupings import find_default_grouping
from explorer.explain.grow_steps import GrowSteps
from explorer.explain.node_narration import compute_node_split
from explorer.render.stage import Panel
from explorer.render.tree import scenes
from explorer.state.view import View

StatisticsGetter = Callable[[Tree, int], NodeStatistics]


class GrowStep:
    def __init__(
        self, grow_result: GrowResult, view: View, get_statistics: StatisticsGetter = compute_node_statistics
    ) -> None:
        """`get_statistics` may be a caching replacement for `compute_node_statistics`."""
        self.grow_result, self.view, self.get_statistics = grow_result, view, get_statistics
        self.tree = grow_result.grown
        self.steps = GrowSteps(grow_result, view.visit)
        self.index = min(max(view.step, 1), len(self.steps)) - 1
        self.is_collapse = self.steps.get_node(self.index) is None
        self.node = self.steps.get_node(self.index) or 0
        self.panel_cache: dict[str, Panel] = {}

    def with_panel(self, panel: str) -> GrowStep:
        """Return a copy with `panel` open, which shares the cached values."""
        step = copy(self)
        step.view = replace(self.view, panel=panel)
        return step

    @cached_property
    def focus(self) -> bool:
        return scenes.is_too_large(self.tree, follow=True) if self.view.focus is None else self.view.focus

    @cached_property
    def statistics(self) -> NodeStatistics:
        return self.get_statistics(self.tree, self.node)

    @cached_property
    def node_split(self) -> Split | None:
        return compute_node_split(self.tree, self.node, self.statistics)

    @cached_property
    def selected_attribute(self) -> int | None:
        names = [attribute.name for attribute in self.tree.data.attributes]
        return names.index(self.view.attribute) if self.view.attribute in names and self.statistics.weight else None

    @property
    def attribute(self) -> int | None:
        """The attribute that the panels describe."""
        if self.selected_attribute is None and self.node_split:
            return self.node_split.attribute
        return self.selected_attribute

    @cached_property
    def split(self) -> Split | None:
        """The test that the panels describe: `node_split`, unless an attribute or a cut is selected."""
        attribute, cut = self.selected_attribute, self.view.cut
        is_tested = not self.tree.is_leaf[self.node] and self.tree.attribute[self.node] == attribute
        if attribute is None or (is_tested and cut is None):
            return self.node_split
        if cut is not None and self.statistics.scores[attribute].cut_count:
            return self.statistics.compute_split(attribute, self.statistics.find_nearest_cut(attribute, cut).cut)
        return self.statistics.compute_split(attribute)

    def find_grouping(self, attribute: int) -> Grouping | None:
        """Return the selected step of a grouped `attribute`. `split` cannot identify it, as steps can be equal."""
        statistics, cut = self.statistics, self.view.cut
        if cut is not None and attribute == self.selected_attribute and statistics.scores[attribute].cut_count:
            return statistics.get_groupings(attribute)[int(statistics.find_nearest_cut(attribute, cut).cut)]
        return find_default_grouping(self.tree, self.node, statistics, attribute)

    @property
    def forcible_split(self) -> Split | None:
        """The selected test, if it differs from the node's test."""
        split, node_split = self.split, self.node_split
        differs = split and (node_split is None or split.branches != node_split.branches)
        return split if split and differs and split.known_weights.any() else None
