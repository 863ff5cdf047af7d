"""Attribute importances as a bar chart."""

import numpy as np

from explorer.engine.inspect.importance import compute_importances
from explorer.engine.splits.criteria import Measure
from explorer.engine.tree import Tree
from explorer.explain.formatting import format_rate
from explorer.language import format_list, join_sentences, lazy, tr, trn
from explorer.render.html.escape import Html
from explorer.render.html.image_buttons import render_picture_caption
from explorer.render.html.markup import build_tag, render_button, render_note, to_percent
from explorer.render.html.palette import NEUTRAL
from explorer.render.stage import render_card, render_stage

_MAX_BARS = 10
_CAPTIONS = {
    Measure.ENTROPY: lazy("A bar is the attribute's share of the fall in entropy, over all the tests."),
    Measure.GINI: lazy("A bar is the attribute's share of the fall in the Gini index, over all the tests."),
    Measure.ERROR: lazy("A bar is the attribute's share of the fall in the error rate, over all the tests."),
}


def _render_bar(name: str, share: float, max_share: float) -> Html:
    style = f"width:{to_percent(share / max_share)};background:{NEUTRAL}"
    bar = build_tag("div.class-bar", build_tag("span", style=style))
    return build_tag("div.branch", build_tag("span.name", name, title=name), bar, build_tag("b", format_rate(share)))


def _render_bars(tree: Tree) -> list[Html]:
    shares, names = compute_importances(tree), [attribute.name for attribute in tree.data.attributes]
    if not shares.any():
        return [build_tag("p", tr("No test in this tree makes the classes less mixed, so no attribute matters to it."))]
    tested = sorted(tree.tested_attributes, key=lambda attribute: -shares[attribute])
    bars = [(names[attribute], float(shares[attribute])) for attribute in tested]
    if len(bars) > _MAX_BARS + 1:
        omitted = tested[_MAX_BARS:]
        bars[_MAX_BARS:] = [(trn("{count} other", "{count} others", len(omitted)), float(shares[omitted].sum()))]
    max_share = max(share for _, share in bars)
    parts = [build_tag("div.branches", (_render_bar(name, share, max_share) for name, share in bars))]
    parts.append(render_picture_caption(_CAPTIONS[tree.settings.measure]))
    if untested := [names[attribute] for attribute in np.setdiff1d(range(len(names)), tested)]:
        parts.append(render_note(tr("Never tested: {attributes}.", attributes=format_list(untested, 6))))
    return parts


def render_importance_screen(tree: Tree, has_holdout: bool) -> Html:
    """`has_holdout` means that some rows were withheld from growing as validation cases."""
    if has_holdout:
        tree_note = tr("This is the tree of all the rows but its validation cases, not one of the tested trees.")
    else:
        tree_note = tr("This is the tree of all the rows, not one of the trees grown for testing.")
    explanation = join_sentences(
        tr("Each test leaves the classes less mixed."),
        _CAPTIONS[tree.settings.measure],
        tr("A test counts by the cases that reach it."),
    )
    caveat = tr("A useful attribute may still get no bar, if a similar one was tested first.")
    back_button = render_button(tr("Confusion matrix"), "show:matrix", ".section-switch", data_name="attributes")
    chart = render_card(tr("Which attributes matter"), *_render_bars(tree), tools=back_button)
    paragraphs = build_tag("p", explanation), build_tag("p", tree_note), render_note(caveat)
    return render_stage(chart, render_card(tr("What the bars mean"), paragraphs))
