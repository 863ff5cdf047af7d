"""Quiz mode on the Grow page: questions, grading and feedback."""

from explorer.engine.value_types import SplitKind
from explorer.explain import quiz
from explorer.explain.formatting import format_cut
from explorer.language import tr
from explorer.render.grow.cases_panel import render_node_cases
from explorer.render.grow.cut_chart import render_cut_chart
from explorer.render.grow.panels import render_class_distribution
from explorer.render.grow.step import GrowStep
from explorer.render.html.escape import Html
from explorer.render.html.markup import Content, build_tag, join_html, render_button
from explorer.render.html.quiz import Answers, render_choices, render_grade, render_quiz_score
from explorer.render.html.text_width import shorten_text
from explorer.render.stage import render_card


def _get_guess(answers: Answers) -> int | None:
    return int(answers["attribute"]) if "attribute" in answers else None


def _has_cut_question(step: GrowStep, guess: int) -> bool:
    return step.view.has_rows and quiz.needs_cut_question(step.statistics, guess)


def is_quiz_pending(step: GrowStep, answers: Answers) -> bool:
    """A forced node has no correct answer, so it has no question."""
    if not step.view.quiz or step.is_collapse or step.tree.is_forced[step.node] or "shown" in answers:
        return False
    if (guess := _get_guess(answers)) is None:
        return True
    return _has_cut_question(step, guess) and "cut" not in answers


def list_quiz_nodes(step: GrowStep) -> list[int]:
    return list(step.steps.nodes[~step.tree.is_forced[step.steps.nodes]].tolist())


def _render_form(step: GrowStep, options: list[Html], evidence: Content = None) -> Html:
    cases = render_node_cases(step.statistics) if step.view.has_rows else render_class_distribution(step.statistics)
    return render_card(tr("Your answer"), render_choices(options), evidence, cases, css=".quiz-question")


def render_question(step: GrowStep, answers: Answers) -> tuple[str, Html]:
    """Return the next question and its answer form."""
    statistics, guess = step.statistics, _get_guess(answers)
    if guess is None:
        names = (shorten_text(attribute.name) for attribute in statistics.data.attributes)
        options = [render_button(name, f"answer:attribute:{index}") for index, name in enumerate(names)]
        options.append(render_button(tr("None: a leaf"), f"answer:attribute:{quiz.LEAF_ANSWER}"))
        return tr("Which attribute will be tested here, if any?"), _render_form(step, options)
    attribute, cuts = statistics.data.attributes[guess], quiz.list_cut_choices(statistics, guess)
    options = [
        render_button(format_cut(statistics.data, guess, cut), f"answer:cut:{cut!r}", data_once="") for cut in cuts
    ]
    if attribute.is_numeric:
        form = _render_form(step, options, render_cut_chart(statistics, guess, None))
        return tr("Yes, {attribute}. Where is its best cut?", attribute=attribute.name), form
    return tr("Yes, {attribute}. Which of its values is tested?", attribute=attribute.name), _render_form(step, options)


def _grade_answers(step: GrowStep, answers: Answers) -> tuple[bool, str] | None:
    if (guess := _get_guess(answers)) is None:
        return None
    cut = float(answers["cut"]) if "cut" in answers else None
    return quiz.grade_split_answer(step.statistics, guess, cut, _has_cut_question(step, guess))


def is_answer_correct(step: GrowStep, answers: Answers) -> bool:
    grade = _grade_answers(step, answers)
    return bool(grade and grade[0])


def _render_threshold_note(step: GrowStep) -> Html | None:
    """The question offers midpoints, but the tree's threshold may differ from the midpoint."""
    split = step.node_split
    if not split or split.test.kind != SplitKind.NUMERIC or split.test.midpoint == split.test.threshold:
        return None
    text = tr(
        "The cut at {cut} is written as {threshold}, the nearest value below it in the table.",
        cut=format_cut(split.data, split.attribute, split.test.midpoint),
        threshold=format_cut(split.data, split.attribute, split.test.threshold),
    )
    return build_tag("span", text)


def render_feedback(step: GrowStep, answers: Answers) -> Html:
    grade = _grade_answers(step, answers)
    threshold_note = _render_threshold_note(step) if "cut" in answers else None
    return join_html(grade and render_grade(*grade), threshold_note, render_quiz_score(answers))
