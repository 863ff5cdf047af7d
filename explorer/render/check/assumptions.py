"""Assumptions made while parsing a submitted tree, with buttons to confirm or correct them."""

import json

from explorer.check.parse.assumptions import Assumption, Renames
from explorer.check.report import PROPOSAL, SAME_IF_CONFIRMED, UNCONFIRMED, CheckReport, describe_consequence
from explorer.language import format_list, join_sentences, lazy, quote_text, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, join_html, render_button

_MAX_CHOICES = 40


def _format_rename_action(renames: Renames) -> str:
    """The action carries `renames` itself, so that a second click cannot confirm anything else."""
    return f"rename:{json.dumps(renames)}"


def _render_confirm_button(assumptions: list[Assumption], css: str = "") -> Html:
    renames = [(assumption.submitted, assumption.reference) for assumption in assumptions]
    return render_button(tr("Confirm"), _format_rename_action(renames), css)


def _render_assumption(assumption: Assumption) -> Html:
    buttons = [
        render_button(choice or tr("nothing"), _format_rename_action([(assumption.submitted, choice)]))
        for choice in assumption.choices[:_MAX_CHOICES]
        if choice != assumption.reference
    ]
    if not buttons:
        return build_tag("p", assumption.text)
    corrections = build_tag("div.corrections", tr("No, it means:"), buttons)
    return build_tag("details", build_tag("summary", assumption.text), corrections)


def render_assumptions(report: CheckReport) -> Html:
    """Render a `report` whose verdict depends on unconfirmed assumptions."""
    consequence = build_tag("p", describe_consequence(report), " ", tr("Open an assumption to correct it."))
    return join_html(
        build_tag("p.headline", UNCONFIRMED),
        build_tag("div.assumptions", (_render_assumption(assumption) for assumption in report.assumptions)),
        build_tag("div.finding", consequence, _render_confirm_button(report.assumptions, ".primary")),
    )


def render_proposals(report: CheckReport) -> Html | None:
    if not report.proposals:
        return None
    text = join_sentences(*(proposal.text for proposal in report.proposals), SAME_IF_CONFIRMED)
    paragraph = build_tag("p", build_tag("b", PROPOSAL, " "), text)
    return build_tag("div.finding", paragraph, _render_confirm_button(report.proposals))


def render_renames(renames: Renames) -> Html | None:
    if not renames:
        return None
    template = lazy("{submitted} as {reference}")
    pairs = [
        template.fill(submitted=quote_text(submitted), reference=quote_text(reference) if reference else tr("nothing"))
        for submitted, reference in renames
    ]
    text = tr("Confirmed for this table: {pairs}.", pairs=format_list(pairs, 12))
    return build_tag("div.finding.confirmed", build_tag("p", text), render_button(tr("Undo"), "unconfirm:"))
