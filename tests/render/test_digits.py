"""Every score has the chosen number of decimals."""

import re
from itertools import product

import pytest

from explorer.engine.inspect.gain_breakdown import compute_gain_breakdown
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.explain.formatting import use_digits
from explorer.explain.prune_narration import describe_decision
from explorer.lessons.catalogue import load_lessons
from explorer.render.grow.score_table import render_score_table
from explorer.render.grow.screen import render_grow_screen
from explorer.state.named_tables import get_default_settings
from explorer.state.view import PANELS, View
from tests.support.tables import C45, load_dataset

CLOSE_NOTE = "They are close, so more decimals are shown."


def list_scores(statistics):
    scores = [statistics.impurity, statistics.average_gain]
    for attribute, score in enumerate(statistics.scores):
        scores += [score.gain, score.penalty, score.split_info, score.ratio]
        if split := statistics.compute_split(attribute):
            terms = compute_gain_breakdown(statistics, split)
            scores += [terms.impurity_before, terms.impurity_after, terms.raw_gain, *terms.branch_impurities]
        if statistics.has_cuts(attribute):
            for cut in statistics.get_cuts(attribute):
                scores += [cut.gain, cut.split_info, cut.ratio, statistics.compute_impurity_after(attribute, cut.gain)]
    return scores


def list_cells_and_cuts(statistics):
    attributes = filter(statistics.has_cuts, range(len(statistics.scores)))
    return [*statistics.data.x.flat, *(cut.cut for attribute in attributes for cut in statistics.get_cuts(attribute))]


def find_numbers(markup):
    """Return the numbers with two or more decimals in the text and tooltips, except where a note explains them."""
    texts = re.findall(r'(?<=>)[^<]+|(?<=title=")[^"]+', markup)
    return {number for text in texts if CLOSE_NOTE not in text for number in re.findall(r"\d+\.\d{2,}", text)}


@pytest.mark.parametrize("table", ["weather", "watermelon-3.0", "loan-default"])
def test_every_score_on_every_grow_panel_has_the_chosen_decimals(table):
    settings = get_default_settings(table)
    grow_result = learn_model(load_dataset(table), settings).grow_result
    statistics, numbers = compute_node_statistics(grow_result.grown, 0), {3: set(), 4: set(), 6: set()}
    for attribute, panel, digits in product(statistics.data.attributes, PANELS, numbers):
        view = View(table, settings=settings, panel=panel, attribute=attribute.name, criteria=panel == "cut")
        with use_digits(digits):  # the same `statistics` each time, so that the caches are tested too
            screen = render_grow_screen(grow_result, view, get_statistics=lambda *_: statistics)
        numbers[digits] |= find_numbers(screen)

    # Cells, thresholds and weights are the same at any digits. No score may be.
    constants = set.intersection(*numbers.values())
    scores = [score for score in list_scores(statistics) if score > 0]
    rounded_scores = {f"{score:.{decimals}f}" for score in scores for decimals in range(3, 10)}
    assert constants & rounded_scores <= {f"{value:g}" for value in list_cells_and_cuts(statistics)}
    for digits, displayed in numbers.items():
        assert {len(number.partition(".")[2]) for number in displayed - constants} == {digits}
        assert {f"{score.gain:.{digits}f}" for score in statistics.scores if score.gain > 0} <= displayed


def test_scores_that_round_alike_are_distinguished_in_a_note():
    statistics = compute_node_statistics(learn_model(load_dataset("weather"), get_default_settings("weather")).tree, 0)
    with use_digits(2):
        table, _, notes = render_score_table(statistics).partition("</table>")
    assert {len(number) for number in find_numbers(table)} == {len("0.11")}
    assert f"humidity has a gain ratio of 0.109, against 0.110 for outlook. {CLOSE_NOTE}" in notes


def test_a_lessons_facts_follow_the_digits():
    step = next(iter(load_lessons().values())).steps[1]
    assert "0.940" in step.filled_text and "0.940286" not in step.filled_text
    with use_digits(6):
        assert "0.940286" in step.filled_text


@pytest.mark.parametrize(("method", "decimals"), [("ebp", 2), ("pep", 2), ("mep", 5), ("ccp", 5), ("loss", 5)])
def test_pruning_costs_follow_the_digits_unless_they_are_numbers_of_errors(method, decimals):
    pruning = learn_model(load_dataset("weather"), C45.replace(prune=method)).pruning
    with use_digits(5):
        text = describe_decision(pruning.method, pruning.decisions[0], pruning.before)
    assert {len(fraction) for fraction in re.findall(r"\.(\d{2,})", text)} == {decimals}
