"""Selection of the submitted tree among the matches in a program's output. Ambiguity is an error."""

from explorer.check.parse.examples import append_example
from explorer.check.parse.headings import is_final_heading
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.normalization import normalize_name
from explorer.check.parse.raw_tree import RawTree, TreeMatch, format_line_location
from explorer.errors import InputError
from explorer.language import lazy

_TWO_TREES = lazy(
    "There seem to be two trees, at {location} and {other_location}, or one with other output inside it; "
    'paste only one, or print the line "Final tree:" before it.'
)
_LAST_TREE = lazy("The text has more than one tree; the one at {location} was read.")


def select_tree(matches: list[TreeMatch], names: NameMatcher) -> RawTree | None:
    """Return None if nothing resembles a tree. Raise InputError if the best match is ambiguous or fails to parse."""
    matches = sorted(matches, key=lambda match: match.line_number)
    candidates = [match for match in matches if isinstance(match.result, RawTree) or match.class_mention_count]
    trees = [match for match in candidates if match.shape != "leaf"]
    trees_with_classes = [match for match in trees if _has_class_labels(match, names)]
    leaves = [match for match in candidates if match.shape == "leaf"]
    leaf = next((match for match in reversed(leaves) if match.heading and isinstance(match.result, RawTree)), None)
    if leaf and not any(match.heading and match.line_number > leaf.line_number for match in trees):
        is_last = all(leaf.line_number > match.line_number for match in trees_with_classes)
        if not trees_with_classes or (is_last and is_final_heading(leaf.heading)):
            return _unwrap_with_warning(leaf, trees_with_classes)
    if trees_with_classes:
        return _select_among_trees([match for match in trees if match in trees_with_classes or match.heading], names)
    labelled_leaves = [
        match for match in leaves if isinstance(match.result, RawTree) and not match.result.counts_only_leaves
    ]
    if trees and labelled_leaves and not any(match.heading or not match.is_literal for match in trees):
        raise _build_two_trees_error(trees[-1], labelled_leaves[-1])  # a table of counts can look like a tree
    if trees:
        return _select_among_trees(trees, names)
    if any(isinstance(match.result, RawTree) for match in leaves):
        return _select_among_leaves(leaves, names)
    failed_matches = [match for match in matches if match.is_literal] or matches
    return _unwrap_tree(failed_matches[-1]) if failed_matches else None


def _unwrap_tree(match: TreeMatch) -> RawTree:
    if isinstance(match.result, InputError):
        raise append_example(match.result, match.shape)
    return match.result


def _has_class_labels(match: TreeMatch, names: NameMatcher) -> bool:
    if not isinstance(raw_tree := match.result, RawTree):
        return True
    ignored_leaves = raw_tree.counts_only_leaves if match.is_literal else ()
    return any(names.is_class(label) for node, label in raw_tree.labels.items() if node not in ignored_leaves)


def _count_leaves(match: TreeMatch) -> int:
    return len(match.result.labels) if isinstance(match.result, RawTree) else match.class_mention_count


def _list_leaf_conditions(tree: RawTree, names: NameMatcher) -> list[frozenset[tuple[int | str, str, str, str]]]:
    """Return, for each node, the set of its leaf children with their conditions."""
    return [
        frozenset(
            (
                names.get_attribute_key(condition.name),
                condition.operator,
                normalize_name(condition.operand),
                normalize_name(tree.labels[child]),
            )
            for condition, child in branches
            if child in tree.labels
        )
        for branches in tree.branches
    ]


def _is_trace(partial_tree: RawTree, full_tree: RawTree, names: NameMatcher, *, has_heading: bool) -> bool:
    """Return whether `partial_tree` is trace output from growing `full_tree`.

    Without a heading its tests must match whole, because a partial test may be a fragment of the real tree.
    """
    tests, partial_tests = set(_list_leaf_conditions(full_tree, names)), _list_leaf_conditions(partial_tree, names)
    if has_heading:
        return frozenset().union(*partial_tests) <= frozenset().union(*tests)
    return tests.issuperset(partial_tests)


def _build_two_trees_error(match: TreeMatch, other_match: TreeMatch) -> InputError:
    first, second = map(format_line_location, sorted([match.line_number, other_match.line_number]))
    return InputError(_TWO_TREES.fill(location=first, other_location=second))


def _unwrap_with_warning(match: TreeMatch, earlier_matches: list[TreeMatch]) -> RawTree:
    raw_tree = _unwrap_tree(match)
    if any(other.heading and other is not match for other in earlier_matches):
        raw_tree.add_warning(_LAST_TREE.fill(location=format_line_location(match.line_number)))
    return raw_tree


def _select_among_trees(trees: list[TreeMatch], names: NameMatcher) -> RawTree:
    headed_trees = [match for match in trees if match.heading]
    if headed_trees:
        selected = ([match for match in headed_trees if is_final_heading(match.heading)] or headed_trees)[-1]
        # A literal ends at its closing bracket, but the lines after an outline may be its continuation.
        later_trees = [match for match in trees if match.line_number > selected.line_number and not match.heading]
        competitors = [match for match in later_trees if not match.is_literal and match.is_rules == selected.is_rules]
        competitors = [] if selected.is_literal else competitors
    else:
        selected = max(reversed(trees), key=lambda match: isinstance(match.result, RawTree) * _count_leaves(match))
        competitors = [match for match in trees if match is not selected]
    raw_tree = _unwrap_with_warning(selected, trees)
    for competitor in competitors:
        if isinstance(competitor.result, RawTree):
            is_single_rule = competitor.is_rules and _count_leaves(competitor) == 1
            is_prediction = is_single_rule and not selected.is_rules and _count_leaves(selected) > 1
            if not is_prediction and not _is_trace(competitor.result, raw_tree, names, has_heading=bool(headed_trees)):
                raise _build_two_trees_error(selected, competitor)
        elif not selected.is_literal or competitor.is_literal or _count_leaves(competitor) > _count_leaves(selected):
            raise append_example(competitor.result, competitor.shape)
    return raw_tree


def _select_among_leaves(leaves: list[TreeMatch], names: NameMatcher) -> RawTree:
    candidates = [(match, _unwrap_tree(match)) for match in leaves]
    candidates = [(match, tree) for match, tree in candidates if not tree.counts_only_leaves] or candidates
    candidates = [(match, tree) for match, tree in candidates if names.is_class(tree.labels[0])] or candidates
    selected, raw_tree = candidates[-1]
    for match, other_tree in candidates:
        if normalize_name(other_tree.labels[0]) != normalize_name(raw_tree.labels[0]):
            raise _build_two_trees_error(match, selected)
    return raw_tree
