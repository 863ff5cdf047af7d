"""The interface between frames.py and a page that has steps."""

from collections.abc import Callable, Hashable, Mapping
from typing import Protocol

from explorer.render.html.escape import Html
from explorer.render.html.quiz import Answers
from explorer.render.player import StepCounter
from explorer.state.view import View

Actions = Mapping[str, Callable[[str], object]]


class Player(Protocol):
    page: str
    move_names: tuple[str, ...]  # the actions that change only the frame, and so need no script run

    @property
    def displayed_result(self) -> object:
        """The GrowResult or Model that is displayed. Its identity is part of a frame's cache key."""

    @property
    def variant_key(self) -> Hashable:
        """Any other state, besides the view, that its frames depend on."""

    def get_counter(self, view: View) -> StepCounter: ...
    def get_view_at_step(self, view: View, step: int) -> View: ...
    def is_toggle_on(self, view: View) -> bool: ...
    def get_toggled_views(self, view: View) -> dict[str, View]: ...
    def render_parts(self, view: View, answers: Answers) -> dict[str, Html]: ...
    def go_to_step(self, step: int) -> None: ...
    def get_actions(self) -> Actions: ...
