"""Resolve a user's reference to a node or an attribute."""

from collections.abc import Sequence
from numbers import Integral

from explorer.data.dataset import Dataset
from explorer.engine.learn import GrowResult
from explorer.errors import InputError
from explorer.explain import formatting
from explorer.explain.grow_steps import GrowSteps
from explorer.language import Message, format_list, join_sentences, lazy

# A step number from 0, one condition such as "outlook = sunny", or a path of conditions from the root.
NodeReference = int | str | Sequence[str]
_MAX_LISTED_CHOICES = 8


def resolve_node(grow_result: GrowResult, reference: NodeReference) -> int:
    """Return the node in the unpruned tree, which is the one that scores refer to."""
    if not isinstance(reference, Sequence):
        nodes = GrowSteps(grow_result).nodes
        if not isinstance(reference, Integral) or not 0 <= reference < len(nodes):
            message = lazy("There is no step {step}. The steps run from 0 to {last}.")
            raise InputError(message.fill(step=repr(reference), last=str(len(nodes) - 1)))
        return int(nodes[reference])
    tree, node = grow_result.grown, 0
    for condition in [reference] if isinstance(reference, str) else reference:
        branches = {child: tree.get_branch(child) for child in tree.get_children(node)}
        matches = [child for child, branch in branches.items() if condition in (branch.ascii_text, branch.display_text)]
        if not matches:
            path = formatting.format_path(tree.get_path_branches(node))
            problem = lazy("There is no branch {branch} at {path}.", branch=repr(condition), path=path)
            remedy = _describe_choices([repr(branch.ascii_text) for branch in branches.values()])
            raise InputError(join_sentences(problem, remedy if branches else lazy("It is a leaf.")))
        node = matches[0]
    return node


def resolve_attribute(data: Dataset, attribute: int | str) -> int:
    """Return the index of `attribute`, which is a name or an index."""
    names = [column.name for column in data.attributes]
    if attribute in names:
        return names.index(str(attribute))
    if attribute in range(len(names)):
        return int(attribute)
    problem = lazy("There is no attribute {name}.", name=repr(attribute))
    raise InputError(join_sentences(problem, _describe_choices(names)))


def _describe_choices(choices: list[str]) -> Message:
    return lazy("Choose {choices}.", choices=format_list(choices, _MAX_LISTED_CHOICES, use_or=True))
