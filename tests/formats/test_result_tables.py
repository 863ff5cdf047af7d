"""The CSV files of Evaluate's Download menu. They are in English whatever the client's language."""

from explorer.evaluate import tables
from explorer.evaluate.cart import evaluate_cart
from explorer.evaluate.compare import compare_settings
from explorer.evaluate.experiments.run import run_repeats, run_sweep
from explorer.evaluate.experiments.tables import build_run_table
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.run import evaluate_settings
from explorer.language import use_language
from tests.support.languages import CHINESE
from tests.support.tables import C45, load_dataset


@use_language(CHINESE)
def test_tables_match_samples(assert_matches_sample):
    data, plan = load_dataset("weather"), EvaluationPlan(fold_count=3)
    result = evaluate_settings(data, C45, plan)
    comparison = compare_settings(data, C45, C45.replace(max_depth=0), plan)
    table_by_file_name = {
        "confusion-matrix.csv": tables.build_confusion_table(result),
        "roc-curves.csv": tables.build_roc_table(result),
        "tested-cases.csv": tables.build_case_table(result),
        "attribute-importance.csv": tables.build_importance_table(comparison.models[0].tree),
        "comparison.csv": tables.build_comparison_table(comparison, evaluate_cart(data, plan)),
        "confusion-matrices.csv": tables.build_seed_confusion_table(run_repeats(data, C45, plan, 2)),
        "each-run.csv": build_run_table(run_sweep(data, C45, plan, "max_depth", (1, None), 2)),
    }
    for file_name, table in table_by_file_name.items():
        assert_matches_sample(file_name, tables.format_table_csv(table))
