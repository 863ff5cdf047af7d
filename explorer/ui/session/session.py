"""The state of one browser tab. The tab stores a copy, so the server may discard this at any time."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import lru_cache
from secrets import token_urlsafe
from typing import Any

from explorer.data.sources import TableSource
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.options import ClassWeight
from explorer.engine.settings import PRESETS, get_default_method
from explorer.errors import InputError
from explorer.explain.grow_steps import GrowSteps
from explorer.language import ENGLISH, Language, Text, format_list, lazy
from explorer.render.grow.step import StatisticsGetter
from explorer.state.holdout import apply_selected_settings, apply_settings, reconcile_holdout
from explorer.state.named_tables import is_shareable, load_source
from explorer.state.view import View
from explorer.ui.session.browser_store import BrowserStore
from explorer.ui.session.drafts import Drafts
from explorer.ui.session.jobs import JobCache
from explorer.ui.session.player import Player
from explorer.ui.session.quiz_results import QuizResults
from explorer.ui.session.table_inputs import TableInputs

_STATISTICS_CACHE_SIZE = 6
_DISPLAY_PREFERENCES = ("present", "layout", "notation", "digits", "node_numbers")  # fields of View


class NoticeQueue(list[tuple[Text, str]]):
    """Pairs of text and severity, oldest first, that the next script run displays once, above the page."""

    def add_info(self, text: Text) -> None:
        self.append((text, "info"))

    def add_error(self, error: InputError | Text) -> None:
        self.append((error.message if isinstance(error, InputError) else error, "error"))


def _create_statistics_cache() -> StatisticsGetter:
    return lru_cache(_STATISTICS_CACHE_SIZE)(compute_node_statistics)


@dataclass
class Session:
    view: View = field(default_factory=View)
    inputs: TableInputs = field(default_factory=TableInputs)
    drafts: Drafts = field(default_factory=Drafts)
    language: Language = ENGLISH
    has_chosen_language: bool = False
    sources: dict[str, TableSource] = field(default_factory=dict)  # the user's tables and edited copies
    other_views: dict[str, tuple[View, TableInputs]] = field(default_factory=dict)  # by table key
    jobs: JobCache = field(default_factory=JobCache)
    get_statistics: StatisticsGetter = field(default_factory=_create_statistics_cache)
    grow_steps: GrowSteps | None = None  # as Grow last displayed them
    player: Player | None = None
    move_count: int = 0  # the move requests handled outside a script run
    store: BrowserStore = field(default_factory=BrowserStore)
    token: str = field(default_factory=token_urlsafe)  # identifies the session in requests from the page's script
    answers: dict[str, str] = field(default_factory=dict)  # to this step's quiz
    quiz_results: QuizResults = field(default_factory=dict)
    notices: NoticeQueue = field(default_factory=NoticeQueue)
    next_page: str | None = None
    page: str = ""
    run_count: int = 0
    upload_count: int = 0  # part of each uploader's key, so that an increment empties the uploader

    @property
    def source(self) -> TableSource:
        return self.sources.get(self.view.table) or load_source(self.view.table)

    @property
    def is_shared(self) -> bool:
        """Whether the current table's jobs and frames are cached for all sessions."""
        return self.source.is_shared and not self.view.forced

    @property
    def has_validation_file(self) -> bool:
        return self.source.validation is not None

    def begin_run(self, page: str) -> None:
        if page != self.page:
            self.answers, self.player = {}, None
        if not self.view.quiz:
            self.answers, self.quiz_results = {}, {}
        self.page, self.run_count = page, self.run_count + 1

    def switch_view(self, view: View, page: str | None = None, inputs: TableInputs | None = None) -> None:
        """Switch to `view`. The previous view and inputs go to `other_views`, unless a lesson set them up."""
        if self.view.lesson is None or not is_shareable(self.view.table):
            self.other_views[self.view.table] = self.view, self.inputs
        self.view, self.next_page, self.inputs = view, page, inputs or TableInputs()
        self.grow_steps, self.player, self.get_statistics, self.answers = None, None, _create_statistics_cache(), {}
        reconcile_holdout(view, self.has_validation_file)
        self.jobs.clear()

    def switch_view_keeping_preferences(
        self, view: View, page: str | None = None, inputs: TableInputs | None = None
    ) -> None:
        """Switch to `view`, but keep the user's display preferences."""
        preferences = {name: getattr(self.view, name) for name in _DISPLAY_PREFERENCES}
        self.switch_view(replace(view, **preferences), page, inputs)

    def apply_preset(self, preset: str) -> None:
        self.view.preset, self.view.method = preset, get_default_method(preset)
        self.change_settings(**vars(PRESETS[preset]))

    def change_settings(self, **changes: Any) -> None:
        apply_settings(self.view, changes, self.has_validation_file)
        self.answers = {}

    def select_settings(self, **changes: Any) -> None:
        apply_selected_settings(self.view, changes, self.has_validation_file)
        self.answers = {}

    def drop_stale_class_weights(self, classes: Collection[str]) -> None:
        """Remove the factors of classes that are not in `classes`, from the settings and from Compare's B."""
        view, stale_names = self.view, set[str]()

        def filter_factors(class_weight: ClassWeight) -> ClassWeight:
            if not isinstance(class_weight, tuple):
                return class_weight
            stale_names.update(name for name, _ in class_weight if name not in classes)
            return tuple(pair for pair in class_weight if pair[0] in classes) or None

        if (class_weight := filter_factors(view.settings.class_weight)) != view.settings.class_weight:
            self.change_settings(class_weight=class_weight)
        if versus_weight := view.versus_changes.get("class_weight"):
            view.versus_changes = view.versus_changes | {"class_weight": filter_factors(versus_weight)}
        if stale_names:
            notice = lazy("Class weights were dropped for classes that the table does not have: {names}.")
            self.notices.add_info(notice.fill(names=format_list(sorted(stale_names))))

    def record_answer(
        self, quiz_key: str, question_index: int, is_correct: bool, question_count: int, is_last: bool
    ) -> None:
        """Count only the first attempt at a question. The score goes in `answers`, part of a frame's cache key."""
        first_attempts = self.quiz_results.setdefault(quiz_key, {})
        first_attempts.setdefault(str(question_index), is_correct)
        if is_last:
            self.answers["score"] = f"{sum(first_attempts.values())}/{question_count}"
