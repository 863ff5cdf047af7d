"""The five course assignments of tests/cli/test_assignments.py, done in the app alone."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import assignments
from tests.support.assignments import Assignment

pytestmark = pytest.mark.slow


def open_assignment(open_app, assignment):
    app = open_app("?digits=4")
    app.upload_and_use_table("train.csv", assignment.files["train.csv"].encode())
    app.go_to_page("Grow")
    app.choose_option("preset", "ID3")
    return app


def open_experiments(app, assignment):
    app.go_to_page("Evaluate")
    app.choose_option("view-test_by", "Test file")
    app.upload_file("test.csv", assignment.files["test.csv"].encode())
    app.select_tab("Experiments")


def assert_error_column(app, column_number, expected_errors):
    cells = app.page.locator(f"table.experiment td:nth-child({column_number})")
    expect(cells).to_have_text([f"{error:.2%}" for error in expected_errors])


def test_depths_validation_shares_and_a_learning_curve_on_coded_columns(open_app):
    assignment = Assignment(is_coded=True)
    app = open_assignment(open_app, assignment)
    app.click_target("All columns are categories")
    open_experiments(app, assignment)

    app.enter_text("Values", "0..4")
    training_errors, test_errors = zip(*assignment.compute_depth_errors(), strict=True)
    assert_error_column(app, 3, training_errors)
    assert_error_column(app, 4, test_errors)

    app.choose_option("sweep", "Validation share")
    app.enter_text("Values", "0.2, 0.3, 0.4, 0.5, 0.6, 0.7")
    assert_error_column(app, 4, assignment.compute_pruning_errors())

    app.choose_option("view-experiment", "Learning curve")
    app.enter_text("Repeats", "10")
    assert_error_column(app, 5, assignment.compute_curve_errors())


def test_trees_with_a_minimum_node_size(open_app):
    assignment = Assignment(is_coded=False)
    app = open_assignment(open_app, assignment)
    open_experiments(app, assignment)
    app.choose_option("sweep", "Minimum node size")
    app.enter_text("Values", "2, 4, 10, 20")
    trees = [np.array(assignment.list_scikit_learn_leaves(min_split)) for min_split in assignments.MIN_SPLITS]
    node_counts = [str(2 * len(leaves) - 1) for leaves in trees]
    expect(app.page.locator("table.experiment td:nth-child(2)")).to_have_text(node_counts)
    assert_error_column(app, 3, [leaves.min(axis=1).sum() / leaves.sum() for leaves in trees])
    app.click_target(app.page.locator("[data-pick='point:3']"))
    app.go_to_page("Prune")
    expect(app.page.locator(".tree .node")).to_have_count(int(node_counts[-1]))


def test_chi2_pruning_of_the_restaurant_tree(open_app):
    app = open_app("prune?table=restaurant")
    app.choose_option("method", "χ²")
    for statistic, critical_value in assignments.compute_restaurant_tests():
        app.press_keys("ArrowRight")
        app.assert_text_visible(f"{statistic:.3f}", f"{critical_value:.3f}")


def test_wekas_percentage_split_at_ten_seeds(open_app):
    matrices = assignments.read_weka_matrices()
    accuracies = [np.trace(matrix) / np.sum(matrix) for matrix in matrices]
    app = open_app("evaluate?table=diabetes&evaluation=experiments&experiment=repeats")
    app.choose_option("view-test_by", "Percentage split")
    app.page.locator(".st-key-view-train_percent input").fill("90")
    app.press_keys("Enter")
    expected_cells = [f"{accuracy:.1%}" for accuracy in (*accuracies, np.mean(accuracies))]
    expect(app.page.locator("table.experiment td:last-child")).to_have_text(expected_cells)
    app.click_target(app.page.locator("[data-pick='point:2']"))
    expect(app.page.locator("[data-pick^='cell:']")).to_have_text([str(count) for count in np.ravel(matrices[2])])
    app.select_tab("Experiments")
    app.assert_text_visible(f"Mean test accuracy is {np.mean(accuracies):.1%}")
