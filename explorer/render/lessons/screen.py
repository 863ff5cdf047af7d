"""The lesson list, the lesson bar, the textbook examples and the glossary."""

from collections.abc import Callable, Iterable, Mapping

from explorer.language import ENGLISH, Text, get_language, join_sentences, tr, trn
from explorer.lessons.catalogue import Book, Lesson, LessonStep
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, render_button, render_simple_table
from explorer.state.pages import PAGES
from explorer.state.view import View


def _describe_step(step: LessonStep, page: str, view: View) -> str:
    """Return the text of `step` only while `view` matches it. Edits on the Data page are part of the step."""
    if not step.is_displayed(page, view):
        return tr("You have moved on from this lesson step. Look around, then restore it or go to the next.")
    if not step.has_same_inputs(view) and page != "data":
        return tr("You have changed what this lesson step shows. Look around, then restore it or go to the next.")
    return step.filled_text


def render_lesson_bar(lesson: Lesson, page: str, view: View, warning: str | None = None) -> Html:
    number, step_count = view.lesson_step, len(lesson.steps)
    step = lesson.steps[number - 1].match_table_version(view)
    # On a page without steps, PageUp and PageDown navigate the lesson.
    uses_page_keys = not (page in PAGES and PAGES[page].step_key)
    is_unchanged = step.is_displayed(page, view) and step.has_same_inputs(view)
    restore = None if is_unchanged else render_button(tr("Restore this step"), f"stop:{number}")
    back_button = render_button(
        tr("Back"),
        f"stop:{number - 1}",
        data_key="b PageUp" if uses_page_keys else "b",
        data_name="back",
        title=tr("Back (B)"),
        disabled=None if number > 1 else "",
    )
    next_button = render_button(
        tr("Finish") if number == step_count else tr("Next lesson step"),
        f"stop:{number + 1}",
        ".primary",
        data_key="n PageDown" if uses_page_keys else "n",
        data_name="next",
        title=tr("Next lesson step (N)"),
    )
    leave = render_button("✕", "leave:", aria_label=tr("Leave the lesson"), title=tr("Leave the lesson"))
    heading = tr("{lesson}, {step} of {steps}.", lesson=lesson.title, step=number, steps=step_count)
    return build_tag(
        "div.lesson",
        build_tag("p", build_tag("b", heading, " "), join_sentences(_describe_step(step, page, view), warning)),
        build_tag("span.actions", restore, back_button, next_button, leave),
        role="region",
        aria_label=tr("Lesson"),
    )


def render_lesson_cards(lessons: Mapping[str, Lesson]) -> Html:
    cards = []
    for number, (key, lesson) in enumerate(lessons.items(), 1):
        parts = (
            build_tag("span.number", str(number)),
            build_tag("b", lesson.title),
            build_tag("span", lesson.summary),
            build_tag("span.secondary", trn("{count} step", "{count} steps", len(lesson.steps))),
        )
        cards.append(render_button(parts, f"lesson:{key}"))
    return build_tag("div.lesson-cards", cards)


def _render_example_button(book: str, index: int, example: LessonStep) -> Html:
    return render_button(example.text, f"example:{book}:{index}", ".link")


def render_book_list(
    books: Mapping[str, Book], render_link: Callable[[str, int, LessonStep], Html] = _render_example_button
) -> Html:
    entries = []
    for key, book in books.items():
        links = (render_link(key, *example) for example in enumerate(book.examples))
        name = build_tag("summary", build_tag("b", book.author), " ", build_tag("span.secondary", book.title))
        entries.append(build_tag("details", name, build_tag("ul", (build_tag("li", link) for link in links))))
    return build_tag("div.books", entries)


def render_glossary_table(terms: Iterable[Mapping[str, Text]]) -> Html:
    column_count = 4 if get_language() is ENGLISH else 3  # the last column is for those who teach from Chinese books
    rows = (
        [
            build_tag("b", term["term"]),
            build_tag("span.wrap", term["meaning"]),
            term["also"],
            build_tag("span", term["chinese"], lang="zh"),
        ][:column_count]
        for term in terms
    )
    headings = [tr("Term"), tr("Meaning"), tr("In the books"), tr("Chinese")]
    return render_simple_table(headings[:column_count], rows, "l" * column_count, ".glossary")
