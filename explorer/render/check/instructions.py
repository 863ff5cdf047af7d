"""The Check page before a tree is submitted: the accepted formats, beside the reference tree."""

from explorer.check.parse.examples import EXAMPLES, FormatExample
from explorer.engine.tree import Tree
from explorer.language import lazy, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, render_note
from explorer.render.stage import render_card, render_stage, render_tree_card
from explorer.render.tree import scenes

_FORMAT_TITLES = {
    "dict": lazy("A nested dict, in Python or JSON"),
    "conditions": lazy("An outline, such as J48's or scikit-learn's"),
    "rules": lazy("Rules, or if-else code"),
}


def render_instructions_screen(reference: Tree) -> Html:
    introduction = tr(
        "Paste the tree that you worked out, or that your program printed. "
        "We find where it first differs from ours, and say whether that is a tie, a convention or a mistake."
    )
    examples = (
        build_tag(
            "div",
            build_tag("b", name),
            build_tag("pre.wrap", (build_tag("span", FormatExample(line)) for line in EXAMPLES[tree_format])),
        )
        for tree_format, name in _FORMAT_TITLES.items()
    )
    instructions = render_card(
        tr("Why is my tree different?"),
        build_tag("p", introduction),
        examples,
        render_note(tr("Other output around the tree is fine. Nothing that you paste is run.")),
    )
    tree_card = render_tree_card(tr("Our tree"), scenes.build_static_scene(reference), reference.data.classes)
    return render_stage(instructions, tree_card, css=".equal-columns")
