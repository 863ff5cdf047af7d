"""The step player: its scripts, style sheets and navigation controls."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from explorer.language import Text, get_language, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag

STYLE_SHEETS = ("style.css", "stage.css", "pruning.css", "rules.css", "switch.css")
_ICONS = {
    "first": "M6 5v14M18 5l-7 7 7 7",
    "back": "M15 5l-7 7 7 7",
    "next": "M9 5l7 7-7 7",
    "last": "M18 5v14M6 5l7 7-7 7",
}


@cache
def read_static_file(name: str) -> str:
    return (Path(__file__).with_name("static") / name).read_text("utf-8")


def read_stage_script() -> str:
    return "".join(map(read_static_file, ("viewer.js", "case_markers.js", "fitting.js", "stage.js")))


def _render_arrow_button(direction: str, keys: str, label: str, tooltip: str) -> Html:
    icon = build_tag("svg", build_tag("path", d=_ICONS[direction]), viewBox="0 0 24 24")
    return build_tag("button", icon, type="button", data_go=direction, data_key=keys, aria_label=label, title=tooltip)


def render_step_controls() -> Html:
    return build_tag(
        "div.c45.step-controls",
        _render_arrow_button("first", "Home", tr("First"), tr("First (Home)")),
        _render_arrow_button("back", "ArrowLeft PageUp", tr("Back"), tr("Back (←)")),
        build_tag("button", tr("Play"), type="button", data_go="play", data_key="p", title=tr("Play or pause (P)")),
        _render_arrow_button("next", "ArrowRight PageDown", tr("Next"), tr("Next (→)")),
        _render_arrow_button("last", "End", tr("Last"), tr("Last (End)")),
        build_tag("input", type="range", step="1", aria_label=tr("Step")),
        build_tag("output"),
        role="group",
        aria_label=tr("Steps"),
    )


def render_switch(label: Text, key: str) -> Html:
    return build_tag("label.switch", build_tag("input", type="checkbox", role="switch", data_switch=key), label)


class StepCounter(NamedTuple):
    """Steps count from 1, or from 0 if `zero_label` is set. A quiz sets `hides_last` to hide the step count."""

    step: int
    last: int
    zero_label: Text | None = None
    hides_last: bool = False

    @property
    def first(self) -> int:
        return 0 if self.zero_label else 1

    def to_json(self) -> dict[str, object]:
        # The script fills in {step}, which changes as the slider is dragged.
        full_pattern = tr("Step {step} of {last}", step="{step}", last=self.last)
        pattern = tr("Step {step}", step="{step}") if self.hides_last else full_pattern
        bounds = {"step": self.step, "first": self.first, "last": self.last}
        return bounds | {"isLastHidden": self.hides_last, "zeroLabel": str(self.zero_label or ""), "pattern": pattern}


def build_controls_data(page: str) -> dict[str, object]:
    """Return the data that the step controls' script needs besides each frame's StepCounter."""
    locale = get_language().locale.replace("_", "-")
    labels = {"play": tr("Play"), "pause": tr("Pause")}
    return {"page": page, "html": str(render_step_controls()), **labels, "locale": locale}
