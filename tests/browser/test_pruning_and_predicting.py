import pytest
from playwright.sync_api import expect


def test_pep_prunes_the_weather_tree_to_one_leaf(open_app):
    app = open_app("prune")
    app.choose_option("method", "Pessimistic (PEP)")
    app.assert_text_visible("from 7 leaves to 1")
    app.press_keys("ArrowRight")
    app.assert_text_visible("Step 1 of 1", "leaf 5.50 ≤ subtree 5.56, so prune")


def test_the_comparison_of_methods_is_collapsed_until_opened_and_survives_a_reload(open_app):
    app = open_app("prune?table=labor")
    table = app.page.locator("table.methods")
    app.assert_text_visible("13 → 3")
    expect(table).to_have_count(0)
    app.click_target("Compare methods")
    expect(table).to_contain_text("13.19")  # MEP's estimated errors
    assert "compare-methods=1" in app.page.url
    app.reload_page()
    expect(table).to_contain_text("13.19")
    app.click_target("Compare methods")
    expect(table).to_have_count(0)


def test_a_raise_moves_the_branch_to_the_root(open_app):
    app = open_app("prune?table=watermelon-3.0&preset=c45&mdl=0")
    app.press_keys("ArrowRight", "ArrowRight", "ArrowRight")
    app.assert_text_visible("Raise the largest branch")
    expect(app.page.locator(".node.current")).to_contain_text("含糖率")
    app.press_keys("ArrowRight")
    app.assert_text_visible("All 17 cases go down it afresh")
    expect(app.page.locator(".node").first).to_contain_text("密度")


@pytest.mark.slow
def test_holding_out_survives_the_toggle_and_is_stated_on_other_pages(open_app):
    app = open_app("prune?table=iris")
    app.choose_option("method", "Reduced error (REP)")
    app.toggle_widget("pruning")
    for page in ("Grow", "Predict", "Check", "Data"):
        app.go_to_page(page)
        app.assert_text_visible("Grown on 100 of 150 rows")


def test_the_pruned_tree_can_be_downloaded(open_app):
    app = open_app("prune?table=weather&prune=ebp")
    app.open_more_formats()
    assert b"humidity > 77.5: no (3.38/0.38)" in app.download_file("Text, as J48 prints it")
    assert app.download_file("PNG picture").startswith(b"\x89PNG")


def test_a_sunny_day_of_unknown_humidity_is_traced_to_44_percent(open_app):
    app = open_app("predict?table=weather&prune=ebp")
    app.enter_text("humidity", "")
    app.assert_text_visible("44%", "0.443", "≤ 77.5 · 37%", "> 77.5 · 63%")


def test_a_file_of_cases_comes_back_with_predictions(open_app):
    app = open_app("predict")
    app.upload_file("days.csv", b"note,windy,humidity,outlook,play\nfirst,false,70,sunny,yes\nsecond,true,70,fog,no\n")
    app.assert_text_visible('"fog"', "Accuracy 50.0%")
    lines = app.download_file("Download the predictions").decode().splitlines()
    assert lines[0].startswith("prediction,P(yes),P(no),note")
    assert lines[1].startswith("yes,1.0,0.0,first")


def test_a_misclassified_case_can_be_followed_to_its_path(open_app):
    app = open_app("evaluate?table=iris")
    app.assert_text_visible("Accuracy on unseen cases", "33.3%")
    app.click_target("Iris-versicolor predicted as Iris-virginica")
    app.click_target("Trace row")
    app.assert_text_visible("actual class Iris-versicolor", "The tree predicts Iris-virginica")
    expect(app.page.locator(".node.current")).to_contain_text("Iris-virginica")
    tested_tree = app.page.locator(".stage").first.text_content()
    app.reload_page()
    app.assert_text_visible("This is the tree that was tested on it", "a test case, actual class Iris-versicolor")
    assert app.page.locator(".stage").first.text_content() == tested_tree
    app.click_target("Use the tree of all the rows")
    assert "tested" not in app.page.url


def test_evaluate_shows_wekas_measures_and_each_classs_curve(open_app):
    app = open_app("evaluate?table=diabetes")
    app.assert_text_visible("73.8%", "0.802", "0.614", "0.751", "0.3158", "0.4463", "ROC curve of tested_negative")
    app.click_target(app.page.locator(".measures tr", has_text="tested_positive"))
    app.assert_text_visible("ROC curve of tested_positive", "407")


def test_the_accuracy_axis_of_repeats_ends_at_100_percent(open_app):
    app = open_app("evaluate?table=iris&test-by=split&train-percent=90&evaluation=experiments&experiment=repeats")
    expect(app.page.locator(".ytick").last).to_have_text("100%")


def test_each_evaluation_method_has_its_default_seed_until_one_is_entered(open_app):
    app = open_app("evaluate?table=iris")
    app.assert_text_visible("96.0%", "seed 1")
    app.choose_option("view-test_by", "Hold-out split")
    app.assert_text_visible("seed 0")
    assert "fold-seed" not in app.page.url
    app.enter_text("Seed", "1")
    app.reload_page()
    app.assert_text_visible("hold-out of 49 cases (33%), seed 1")


def test_cart_is_pruned_by_cost_complexity_on_evaluate(open_app):
    app = open_app("evaluate?table=iris&preset=cart&evaluation=compare&versus=pruned")
    app.assert_text_visible("B: CART (Gini); Pruning: Cost-complexity")
    app.select_tab("Experiments")
    app.choose_option("sweep", "Price of a leaf")
    app.assert_text_visible("Cost-complexity", "one standard error")


def test_a_point_of_a_sweep_applies_its_setting(open_app):
    app = open_app("evaluate?table=diabetes&evaluation=overfitting")  # the tab's key in released links
    with app.expect_rerun():
        app.page.locator(".scatterlayer .point").nth(3).click(force=True)
    assert "confidence=0.05" in app.page.url
    app.choose_option("sweep", "Maximum depth")
    app.enter_text("Values", "0..2")
    app.reload_page()
    expect(app.page.locator(".experiment td:first-child")).to_contain_text(["0", "1", "2"])
    app.assert_text_visible("34.9%", within=".experiment")  # 268 of the 768 cases are not in the majority class
