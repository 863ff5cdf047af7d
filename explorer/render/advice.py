"""The advice line: one sentence, with a button for each answer."""

from collections.abc import Callable
from typing import NamedTuple

from explorer.language import Message
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, render_button


class AdviceButton(NamedTuple):
    label: Message
    on_click: Callable[[], object] | None = None  # None only dismisses the advice
    tooltip: Message | None = None


class Advice(NamedTuple):
    key: str  # stored in `View.answered`, so it never changes
    text: Message
    buttons: tuple[AdviceButton, ...]


def render_advice(advice: Advice | None) -> Html | None:
    if advice is None:
        return None
    buttons = (
        render_button(button.label, f"advice:{advice.key}:{index}", title=button.tooltip, data_once="")
        for index, button in enumerate(advice.buttons)
    )
    return build_tag("footer.advice", build_tag("p", advice.text), build_tag("span.tools", buttons))
