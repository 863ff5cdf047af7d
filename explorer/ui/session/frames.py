"""Frames: the HTML that changes from one step of a page to the next. static/frames.js displays them.

A move within a tree needs no script run. The browser prefetches nearby steps in a batch, and requests others.
"""

import threading
import time
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any
from urllib.parse import urlencode
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from explorer.explain.class_rates import use_class_of_interest
from explorer.explain.formatting import use_digits
from explorer.language import get_language
from explorer.render.html.quiz import NO_ANSWERS, Answers
from explorer.state.query_parameters import build_all_parameters, build_link_parameters
from explorer.state.view import View
from explorer.ui.session.memory_limit import scale_cache_size
from explorer.ui.session.player import Player
from explorer.ui.session.session import Session

Frame = dict[str, Any]

_FORWARD_STEPS, _BACKWARD_STEPS, _CACHE_BYTES = 14, 4, scale_cache_size(50 * 2**20)
_BATCH_SECONDS, _SHARED_BATCH_SECONDS = 0.03, 0.12
_frame_cache: LRUCache[Hashable, Frame] = LRUCache(_CACHE_BYTES, lambda frame: sum(map(len, frame["parts"].values())))
_serials: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_next_serial, _lock = count(), threading.Lock()


def _compute_context_key(player: Player, view: View) -> str:
    """Return a key shared by all steps of one tree in one view. The browser reuses cached frames with that key.

    Step 1 always has the toggle on, so both of its states share the key too.
    """
    with _lock:
        serial = _serials.setdefault(player.displayed_result, next(_next_serial))
    parameters = tuple(build_all_parameters(player.get_view_at_step(view, 1)).items())
    return f"{player.page} {serial} {hash((view.table, parameters, player.variant_key, get_language().code))}"


def _get_frame(player: Player, view: View, answers: Answers, is_shared: bool) -> Frame:
    context, parameters = _compute_context_key(player, view), build_all_parameters(view)
    key = context, tuple(parameters.items()), view.listing, tuple(answers.items())
    with _lock:
        frame = _frame_cache.get(key)
    if frame is None:
        # As in `key`, even if the session's view changes meanwhile.
        with use_digits(view.digits), use_class_of_interest(view.class_of_interest):
            parts = {name: str(html) for name, html in player.render_parts(view, answers).items()}
        frame = {
            "context": context,
            "parts": parts,
            "counter": player.get_counter(view).to_json(),
            "moves": player.move_names,
            "query": urlencode(build_link_parameters(view, player.page)),
            "view": parameters,
            "isToggleOn": player.is_toggle_on(view),
            "changedSettingCount": view.changed_setting_count,
        }
        if is_shared:
            with _lock:
                _frame_cache[key] = frame
    return frame


def get_current_frame(session: Session) -> Frame | None:
    if (player := session.player) is None:
        return None
    return _get_frame(player, replace(session.view), dict(session.answers), session.is_shared)


def apply_moves(session: Session, moves: list[str]) -> None:
    """Each move is `to:STEP`, `by:STEPS`, or the `name:value` of a clicked element."""
    for name, _, value in (move.partition(":") for move in moves):
        if (player := session.player) is None:
            return
        if name in ("to", "by"):
            counter = player.get_counter(session.view)
            step = min(max(int(value) + (counter.step if name == "by" else 0), counter.first), counter.last)
            if name == "to" or step != counter.step:
                player.go_to_step(step)
        elif name in player.move_names:
            player.get_actions()[name](value)


def handle_move_request(session: Session, message: dict[str, Any]) -> dict[str, object]:
    apply_moves(session, message["moves"])
    session.move_count += 1
    return {
        "moveCount": session.move_count,
        "frame": get_current_frame(session) if message["needsFrame"] else None,
        "quizResults": session.quiz_results,
    }


def _iterate_likely_views(player: Player, view: View, step: int) -> Iterator[tuple[str, View]]:
    counter, toggled_views = player.get_counter(view), player.get_toggled_views(view)
    yield from toggled_views.items()
    first_step = 1 if toggled_views else counter.first  # they include step 0
    likely_steps = [step + 1, step - 1, step + 2, counter.last, counter.first, step + 3]
    other_steps = [*range(step, step + _FORWARD_STEPS), *range(step - 1, step - _BACKWARD_STEPS, -1)]
    for number in dict.fromkeys([*likely_steps, *other_steps]):
        if first_step <= number <= counter.last:
            yield str(number), player.get_view_at_step(view, number)


def handle_prefetch_request(session: Session, message: dict[str, Any]) -> dict[str, object]:
    """Render the most likely next frames until the batch's CPU time is spent. `session` is not modified."""
    if (player := session.player) is None:
        return {"context": None, "frames": {}}
    view, is_shared = replace(session.view), session.is_shared
    deadline = time.thread_time() + (_SHARED_BATCH_SECONDS if is_shared else _BATCH_SECONDS)
    frames = {}
    for key, next_view in _iterate_likely_views(player, view, int(message["step"])):
        if key not in message["cachedKeys"]:
            frames[key] = _get_frame(player, next_view, NO_ANSWERS, is_shared)
            if time.thread_time() > deadline:
                break
    return {"context": _compute_context_key(player, view), "frames": frames}
