"""One HTML file that steps through a tree, with the app's own screens and player."""

import gzip
import json
from base64 import b64encode
from collections.abc import Callable, Mapping
from pkgutil import resolve_name

from explorer.engine.learn import Model, run_prune_stage
from explorer.engine.progress import Progress
from explorer.explain.grow_steps import GrowSteps
from explorer.explain.settings_text import format_settings
from explorer.export.static_page.document import read_page_asset, render_document
from explorer.export.static_page.extent import MAX_TESTS, PageExtent, compute_extent
from explorer.export.static_page.recording import Recording, RecordingContext, stringify_state
from explorer.export.static_page.redaction import REDACTION_NOTE, redact_model
from explorer.language import Text, join_sentences, tr
from explorer.render import player
from explorer.render.html.escape import Html
from explorer.render.html.image_buttons import render_image_buttons
from explorer.render.html.markup import Content, build_tag, join_html
from explorer.state.pages import DEFAULT_PAGE, PAGES
from explorer.state.view import View


def _wrap_module(name: str, source: str) -> str:
    """Bind the default export of ES module `source` to `name`, so that it can be part of one classic script."""
    return f"const {name} = (() => {{\n{source.replace('export default', 'return')}}})();\n"


def _build_script() -> str:
    stage = _wrap_module("mountStage", player.read_stage_script())
    controls = _wrap_module("mountStepControls", player.read_static_file("step_controls.js"))
    shared_scripts = map(player.read_static_file, ("keys.js", "picture_export.js", "clipboard.js"))
    return "".join([stage, controls, *shared_scripts, read_page_asset("page.js")])


def _describe_omissions(extent: PageExtent, recordings: Mapping[str, Recording]) -> str:
    growing, pruning = recordings["grow"], recordings["prune"]
    included_steps, steps = len(growing.steps) - 1, growing.counters[0].last
    included_decisions, decisions = len(pruning.steps) - 1, pruning.counters[0].last
    has_all_steps = (included_steps, included_decisions) == (steps, decisions)
    steps_note = tr(
        "This page has the top of the tree: {included_steps} of {steps} steps of growing, "
        "and {included_decisions} of {decisions} of pruning.",
        included_steps=included_steps, steps=steps, included_decisions=included_decisions, decisions=decisions,
    )  # fmt: skip
    cuts_note = tr("It has only some of the cuts, so a click goes to the nearest of those.")
    rules_note = None if "rules" in recordings else tr("Rules is left out, as the tree or its table is too large.")
    notes = None if has_all_steps else steps_note, None if extent.has_all_cuts else cuts_note, rules_note
    return str(join_sentences(*notes))


def _render_body(
    title: Text, view: View, recordings: Mapping[str, Recording], omissions: str, home_link: Content
) -> Html:
    pages = (build_tag("button", PAGES[key].title, type="button", data_page=key) for key in recordings)
    labels = {key: label for recording in recordings.values() for key, (label, *_) in recording.switches.items()}
    settings_text = build_tag("span.secondary", format_settings(view.settings))
    heading = build_tag("h1", home_link, build_tag("b", title), " ", settings_text)
    menu_button = build_tag("button", tr("Download"), type="button", popovertarget="slides")
    menu_heading = build_tag("b", tr("This step, for slides"))
    menu = build_tag("div.popup", menu_heading, render_image_buttons(), id="slides", popover="")
    switches = (player.render_switch(label, key) for key, label in (labels | {"quiz": tr("Quiz")}).items())
    options = build_tag("div.c45.switches", menu_button, menu, switches)
    script_note = tr("This page needs JavaScript. If it came as an attachment, open it in a browser.")
    app_note = tr(
        "Other settings, forced tests and new data need the C4.5 Explorer app: "
        "install it from its source, or ask whoever gave you this page."
    )
    footnote = join_sentences(None if view.has_rows else REDACTION_NOTE, omissions, app_note)
    return join_html(
        build_tag("header.c45", heading, build_tag("nav.tools", pages)),
        build_tag("div", build_tag("div.c45"), id="lesson"),
        build_tag("div", build_tag("div", build_tag("div.c45-player"), id="step-controls"), options, id="toolbar"),
        build_tag("main", build_tag("div.c45"), id="screen"),
        build_tag("div", build_tag("div.c45"), id="arithmetic"),
        build_tag("footer.c45" if view.has_rows else "footer.c45.redacted", build_tag("p.note", footnote)),
        build_tag("p.c45", tr("That is not in this page. The app has it."), id="absent", role="status", hidden=""),
        build_tag("noscript", build_tag("p", script_note)),
    )


def render_static_page(
    model: Model,
    view: View,
    title: Text,
    with_rows: bool,
    progress: Progress | None = None,
    *,
    max_tests: int = MAX_TESTS,
    home_link: Content = None,
    encode_lesson_steps: Callable[[PageExtent], Mapping[str, object]] = lambda _: {},
) -> str:
    """Return the HTML document. `view` supplies the table key, pruning method and notation.

    Only a site passes `home_link` and `encode_lesson_steps`.
    """
    method = model.settings.method.key if model.settings.method else view.method
    view = View(
        view.table, settings=model.settings, method=method, visit=view.visit, show_pruned=view.show_pruned,
        notation=view.notation, node_numbers=view.node_numbers, is_saved=True, has_rows=with_rows,
    )  # fmt: skip
    pruned_settings = model.settings.replace(prune=method)
    pruned_model = model if model.pruning else run_prune_stage(model.grow_result, pruned_settings, progress)
    if not with_rows:
        pruned_model = redact_model(pruned_model, final_tree=model.tree)

    extent = compute_extent(GrowSteps(pruned_model.grow_result, view.visit), with_rows, max_tests)
    context = RecordingContext(pruned_model, view, extent, {}, progress or Progress())
    recorders = {key: resolve_name(page.recorder) for key, page in PAGES.items() if page.recorder}
    recordings = {key: recording for key, record in recorders.items() if (recording := record(context))}
    defaults: dict[str, object] = {"page": DEFAULT_PAGE, "step": 0}
    step_reset: dict[str, object] = {"answers": None}
    page_reset: dict[str, object] = {}
    for recording in recordings.values():
        defaults |= recording.defaults
        step_reset |= recording.step_reset
        page_reset |= recording.page_reset
    data = {
        "pages": {key: recording.to_script_data() for key, recording in recordings.items()},
        "defaults": stringify_state(defaults | dict.fromkeys(("quiz", "answers", "stop"))),
        "quizSwitch": [stringify_state({"quiz": is_on, "answers": None}) for is_on in (None, True)],
        "resets": {"step": stringify_state(step_reset), "page": stringify_state(page_reset)},
        "fragments": list(context.fragment_indices),
        "stops": encode_lesson_steps(extent),
        "stepControls": player.build_controls_data(""),
    }
    payload = b64encode(gzip.compress(json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(), 6, mtime=0))
    scripts = f'<script type="text/plain" id="data">{payload.decode()}</script><script>{_build_script()}</script>'
    omissions = _describe_omissions(extent, recordings)
    return render_document(title, join_html(_render_body(title, view, recordings, omissions, home_link), Html(scripts)))
