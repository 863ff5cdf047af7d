"""The lessons, the books' examples and every bundled table, as a directory of static pages with an index."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from explorer.data.catalogue import CATALOGUE
from explorer.engine.learn import Model
from explorer.engine.progress import Progress
from explorer.engine.settings import PRESETS
from explorer.evaluate.cart import evaluate_cart
from explorer.evaluate.compare import compare_settings
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.run import evaluate_settings
from explorer.explain import prediction
from explorer.export.static_page.document import render_document
from explorer.export.static_page.extent import MAX_TESTS, PageExtent
from explorer.export.static_page.grow_recorder import encode_side_state
from explorer.export.static_page.page import render_static_page
from explorer.export.static_page.recording import stringify_state
from explorer.language import Text, lazy, tr, trn
from explorer.lessons.catalogue import Lesson, LessonFacts, LessonStep, load_books, load_glossary, load_lessons
from explorer.render.evaluate.screen import render_comparison_screen, render_results_screen
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, render_note
from explorer.render.lessons.screen import render_book_list, render_glossary_table, render_lesson_bar
from explorer.render.predict.screen import render_predict_screen
from explorer.state.pages import DEFAULT_PAGE, PAGES
from explorer.state.query_parameters import build_link_parameters, parse_link_parameters
from explorer.state.view import View

INDEX_FILE_NAME = "index.html"


@dataclass(frozen=True)
class _SiteEntry:
    """A lesson step or a book's example."""

    name: str
    lesson_step: LessonStep
    lesson: Lesson | None = None
    number: int = 0


def _strip_view(view: View) -> View:
    """Keep only the fields that a page is built from. Views that agree in those share a file."""
    inputs = view.table, view.roles, view.preset, view.settings, view.forced
    return View(*inputs, method=view.method, show_pruned=view.show_pruned, notation=view.notation)


def _build_default_view(key: str) -> View:
    return parse_link_parameters({"table": key})[0]


def _build_file_name(view: View) -> str:
    parameters = build_link_parameters(_strip_view(view), "prune")
    default_parameters = build_link_parameters(_build_default_view(view.table), "prune")
    digest = hashlib.sha256(repr(sorted(parameters.items())).encode()).hexdigest()[:6]
    return f"{view.table}.html" if parameters == default_parameters else f"{view.table}-{digest}.html"


def _format_link(name: str, lesson_step: LessonStep) -> str:
    return f"{_build_file_name(lesson_step.build_view())}#stop={name}"


def _iter_entries() -> Iterator[_SiteEntry]:
    for key, lesson in load_lessons().items():
        yield from (_SiteEntry(f"{key}-{n}", lesson_step, lesson, n) for n, lesson_step in enumerate(lesson.steps, 1))
    for key, book in load_books().items():
        yield from (_SiteEntry(f"{key}-{n}", example) for n, example in enumerate(book.examples, 1))


def _render_fixed_screen(page: str, view: View, model: Model) -> Html | None:
    """Render the non-interactive Predict or Evaluate screen for `view`, or return None if it has none."""
    data, plan = model.grow_result.data, EvaluationPlan(fold_count=view.folds, seed=view.fold_seed)
    if page == "predict":
        return render_predict_screen(model, prediction.parse_case_values(data, view.case or {}))
    if page == "evaluate" and view.evaluation == "results":
        return render_results_screen(evaluate_settings(data, view.settings, plan))
    if page == "evaluate" and view.evaluation == "compare":
        pair = view.settings, PRESETS[view.versus or "id3"]
        return render_comparison_screen(compare_settings(data, *pair, plan), pair, evaluate_cart(data, plan))
    return None


def _encode_initial_state(page: str, view: View, model: Model, extent: PageExtent) -> dict[str, str]:
    if page != "grow":
        spec = PAGES[page if PAGES[page].recorder else "prune"]
        switches = {"simplified": view.simplified, "quiz": view.quiz or None} if page == "rules" else {}
        return stringify_state({"page": spec.key, "step": spec.get_step(view), **switches})
    state = {"step": view.step} | encode_side_state(view, model.grow_result)
    if view.cut is not None and isinstance(attribute := state["attribute"], int):
        state["cut"] = extent.find_nearest_cut(view.step, attribute, view.cut)
    return stringify_state({"page": "grow", **state, "quiz": view.quiz or None})


def _encode_entries(entries: list[_SiteEntry], model: Model, extent: PageExtent) -> dict[str, object]:
    encoded_entries: dict[str, object] = {}
    for entry in entries:
        page, view = entry.lesson_step.page, replace(entry.lesson_step.build_view(), lesson_step=entry.number)
        fixed_screen = _render_fixed_screen(page, view, model)
        state = {"page": "static", "step": "0"} if fixed_screen else _encode_initial_state(page, view, model, extent)
        parts: dict[str, object] = {"state": state | {"stop": entry.name}, "static": fixed_screen}
        if lesson := entry.lesson:
            key = entry.name.rpartition("-")[0]
            links = [*(_format_link(f"{key}-{n}", step) for n, step in enumerate(lesson.steps, 1)), INDEX_FILE_NAME]
            exit_state = {"page": DEFAULT_PAGE, "step": 0} if fixed_screen else {}
            has_screen = fixed_screen or PAGES[page].recorder
            app_note = None if has_screen else tr("Only the app can show that. Here is its tree.")
            parts |= {
                "bar": render_lesson_bar(lesson, page, view, app_note),
                "isWalkthrough": entry.lesson_step.is_walkthrough,
                "movedBar": render_lesson_bar(lesson, "", view),
                "links": {f"stop:{n}": link for n, link in enumerate(links, 1) if n != entry.number},
                "moves": {"leave:": stringify_state({"stop": None} | exit_state)},
            }
        encoded_entries[entry.name] = parts
    return encoded_entries


def _render_card(href: str, title: Text, summary: Text, footer: Text) -> Html:
    lines = build_tag("b", title), build_tag("span", summary), build_tag("span.secondary", footer)
    return build_tag("a", lines, href=href)


def _render_index() -> str:
    lesson_cards = []
    for key, lesson in load_lessons().items():
        href = _format_link(f"{key}-1", lesson.steps[0])
        length = trn("{count} step", "{count} steps", len(lesson.steps))
        lesson_cards.append(_render_card(href, lesson.title, lesson.summary, length))
    table_cards = (
        _render_card(f"{key}.html", entry.title, entry.teaches, entry.credit) for key, entry in CATALOGUE.items()
    )

    def render_example(key: str, index: int, lesson_step: LessonStep) -> Html:
        return build_tag("a", lesson_step.text, href=_format_link(f"{key}-{index + 1}", lesson_step))

    body = build_tag(
        "main.c45.index",
        build_tag("h1", tr("C4.5 Explorer")),
        render_note(tr("See how a decision tree is learnt")),
        (build_tag("h2", tr("Lessons")), build_tag("div.lesson-cards", lesson_cards)),
        (build_tag("h2", tr("Find your book")), render_book_list(load_books(), render_example)),
        (build_tag("h2", tr("Tables")), build_tag("div.lesson-cards", table_cards)),
        (build_tag("h2", tr("Glossary")), render_glossary_table(load_glossary())),
    )
    return render_document(tr("C4.5 Explorer"), body)


def generate_site_files(progress: Progress, max_tests: int = MAX_TESTS) -> Iterator[tuple[str, str]]:
    """Yield (file name, content). Links are relative, so the site works under any URL and from a disk."""
    views, entries_by_file = {f"{key}.html": _build_default_view(key) for key in CATALOGUE}, defaultdict(list)
    for entry in _iter_entries():
        view = entry.lesson_step.build_view()
        views.setdefault(name := _build_file_name(view), _strip_view(view))
        entries_by_file[name].append(entry)
    yield INDEX_FILE_NAME, _render_index()
    for index, (name, view) in enumerate(views.items()):
        progress.report(lazy("Making the pages"), index / len(views))
        model, home_link = LessonFacts(view).model, build_tag("a", tr("‹ Index"), href=INDEX_FILE_NAME)
        encode_entries = partial(_encode_entries, entries_by_file[name], model)
        title = CATALOGUE[view.table].title
        page = render_static_page(
            model, view, title, True, max_tests=max_tests, home_link=home_link, encode_lesson_steps=encode_entries
        )
        yield name, page
