"""Quiz components shared by the pages that have steps."""

from collections.abc import Mapping
from types import MappingProxyType

from explorer.language import Text, tr, trn
from explorer.render.html.escape import Html
from explorer.render.html.markup import Content, build_tag, render_button

# The answers at one step. The action `answer:NAME:VALUE` adds an entry.
Answers = Mapping[str, str]
NO_ANSWERS: Answers = MappingProxyType({})


def render_choices(*buttons: Content) -> Html:
    reveal_button = render_button(
        tr("Just show it"), "answer:shown:", ".subtle", data_key="ArrowRight PageDown", title=tr("Show the answer (→)")
    )
    return build_tag("div.choices", *buttons, reveal_button)


def render_grade(is_correct: bool, text: Text) -> Html:
    return build_tag(f"span.grade.{'right' if is_correct else 'wrong'}", "✓ " if is_correct else "✗ ", text, title=text)


def render_quiz_score(answers: Answers) -> Html | None:
    """After the last question, `answers["score"]` is `CORRECT/TOTAL`, or the Html placeholder of a saved page."""
    if (score := answers.get("score")) is None or isinstance(score, Html):
        return score
    correct_count, question_count = map(int, score.split("/"))
    text = trn(
        "The quiz is over. You got {correct} of {count} question right.",
        "The quiz is over. You got {correct} of {count} questions right.",
        question_count,
        correct=correct_count,
    )
    return build_tag("b.chip", text, role="status")
