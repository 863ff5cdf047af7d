"""Rule sets under cross-validation, experiments, comparisons and decision regions."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from explorer.engine.learn import run_grow_stage
from explorer.engine.rules.learn import learn_rules
from explorer.errors import InputError
from explorer.evaluate.cart import evaluate_cart
from explorer.evaluate.compare import compare_settings
from explorer.evaluate.experiments.report import serialize_experiment
from explorer.evaluate.experiments.run import run_learning_curve, run_repeats, run_sweep
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.regions import compute_decision_regions
from explorer.evaluate.report import format_evaluation, serialize_evaluation
from explorer.evaluate.run import evaluate_rules, evaluate_settings
from explorer.evaluate.tables import build_comparison_table, format_table_csv
from tests.support.tables import C45, load_dataset

SPLIT = EvaluationPlan("split")


def learn_rule_set(data, settings=C45):
    return learn_rules(run_grow_stage(data, settings), settings).rule_set


def classify_naively(rule_set, case):
    """Only for conditions with =, <= or >."""
    values = {
        attribute.name: value if attribute.is_numeric else attribute.values[int(value)]
        for attribute, value in zip(rule_set.attributes, case, strict=True)
        if not np.isnan(value)
    }
    operators = {"=": str.__eq__, "<=": np.less_equal, ">": np.greater}
    for rule in rule_set.rules:
        conditions = [branch.condition for branch in rule.conditions]
        if all(name in values and operators[operator](values[name], value) for name, operator, value in conditions):
            return rule.label
    return rule_set.default


@pytest.mark.parametrize(
    ("plan", "settings"),
    [
        (EvaluationPlan(fold_count=3), C45),
        (EvaluationPlan("holdout"), C45.replace(class_weight="balanced")),
        (SPLIT, C45.replace(prune="rep")),
        (EvaluationPlan("file", test_data=load_dataset("vote")), C45.replace(prune="none", confidence=0.01)),
    ],
)
def test_each_fold_is_classified_by_its_own_rule_set_on_the_folds_of_the_tree(plan, settings):
    data = load_dataset("vote")
    result, tree_result = evaluate_rules(data, settings, plan), evaluate_settings(data, settings, plan)
    assert np.array_equal([result.rows, result.fold_indices], [tree_result.rows, tree_result.fold_indices])
    actual, predicted, sizes, training_accuracies = [], [], [], []
    for fold in range(len(result.folds)):
        training_data, test_data = result.folds.build_training_data(fold), result.folds.build_test_data(fold)
        rule_set, used = learn_rule_set(training_data, settings), run_grow_stage(training_data, settings).grown.data
        actual += list(test_data.y)
        predicted += [classify_naively(rule_set, case) for case in test_data.x.T]
        sizes.append([len(rule_set.rules), sum(len(rule.conditions) for rule in rule_set.rules)])
        training_accuracies.append(np.mean([classify_naively(rule_set, case) for case in used.x.T] == used.y))
    assert np.array_equal(result.confusion, confusion_matrix(actual, predicted))
    assert result.mean_size == pytest.approx(np.mean(sizes, axis=0))
    assert result.training_accuracy == pytest.approx(np.mean(training_accuracies))


def test_reports_give_golf_the_four_rules_and_seven_conditions_of_quinlans_program():
    data = load_dataset("golf")
    plan = EvaluationPlan("file", test_data=data)
    result = evaluate_rules(data, C45, plan)
    report = serialize_evaluation(result)
    assert (report["model"], report["rules"], report["conditions"]) == ("rules", 4, 7) and "nodes" not in report
    assert "4 rules, 7 conditions" in format_evaluation(result)
    point = serialize_experiment(run_learning_curve(data, C45, plan, [100], model_kind="rules"))["points"][0]
    assert (point["rule_count"], point["condition_count"]) == (4, 7) and "node_count" not in point
    table = build_comparison_table(
        compare_settings(data, C45, C45, plan, model_kind="rules"), evaluate_cart(data, plan)
    )
    header, tree_row, rules_row, _ = format_table_csv(table).decode().splitlines()
    assert header.endswith("nodes,leaves,rules,conditions,only_correct")
    assert tree_row.endswith(",8,5,,,0") and rules_row.endswith(",,,4,7,0")


def test_a_sweep_keeps_the_pruning_method_and_names_a_setting_that_rules_ignore():
    data, settings = load_dataset("vote"), C45.replace(prune="none")
    result = run_sweep(data, settings, SPLIT, "confidence", [0.0001, 0.5], model_kind="rules")
    assert not result.notes
    for point in result.points:
        assert point.settings == settings.replace(confidence=point.value)
        assert point.mean_size == evaluate_rules(data, point.settings, SPLIT).mean_size
    for setting in ("alpha", "significance", "validation_share"):
        result = run_sweep(data, settings, SPLIT, setting, [0.1, 0.5], model_kind="rules")
        assert "Rule sets ignore" in str(result.notes[0]) and result.points[0].runs == result.points[1].runs


def test_the_limit_of_an_experiment_allows_for_the_cost_of_rule_sets():
    # 2 billion ÷ (20 × 20,000 cells)
    with pytest.raises(InputError, match="needs 6,000 rule sets, and the limit for a table of this size is 5,000"):
        run_repeats(load_dataset("credit-g"), C45, EvaluationPlan(fold_count=60), 100, model_kind="rules")


def test_decision_regions_are_those_of_the_rules_with_the_other_attributes_missing():
    data = load_dataset("iris")
    model = learn_rules(run_grow_stage(data, C45), C45)
    regions = compute_decision_regions(model.tree, 3, 2, rule_set=model.rule_set)
    for length, width in data.x[2:].T:
        cell = np.searchsorted(regions.y_edges, length) - 1, np.searchsorted(regions.x_edges, width) - 1
        assert regions.labels[cell] == classify_naively(model.rule_set, [np.nan, np.nan, length, width])
