"""The overhead of an experiment over its fits."""

from functools import partial

import pandas as pd

from benchmarks.measuring import format_duration, format_overhead, measure_seconds, print_heading, print_row
from benchmarks.tables import encode_csv, generate_continuous, generate_nominal
from explorer.data.prepare import prepare_table
from explorer.data.read import read_table
from explorer.engine.learn import learn_model
from explorer.engine.settings import Settings
from explorer.evaluate.experiments.run import run_repeats
from explorer.evaluate.plan import EvaluationPlan, split_into_folds
from explorer.threads import map_in_parallel


def _print_comparison(name: str, frame: pd.DataFrame) -> None:
    data, settings = prepare_table(read_table({"table.csv": encode_csv(frame)})).dataset, Settings()
    all_folds = [split_into_folds(data, EvaluationPlan(seed=seed)) for seed in range(1, 11)]
    training_sets = [folds.build_training_data(fold) for folds in all_folds for fold in range(len(folds))]

    def fit_all() -> None:
        map_in_parallel(lambda training_data: len(learn_model(training_data, settings).tree), training_sets)

    fit_seconds = measure_seconds(fit_all, budget_seconds=10)
    seconds = measure_seconds(partial(run_repeats, data, settings, EvaluationPlan(), 10), budget_seconds=10)
    print_row(name, format_duration(seconds), format_duration(fit_seconds), format_overhead(seconds / fit_seconds, 1.3))


def benchmark_repeats() -> None:
    columns = "Table", "Time", "The 100 fits alone, on all cores", "Ratio (target 1.3×)"
    print_heading("Ten repeats of 10-fold cross-validation", *columns)
    _print_comparison("continuous, 20,000 × 20", generate_continuous(20_000))
    _print_comparison("nominal, 20,000 × 20", generate_nominal(20_000))
