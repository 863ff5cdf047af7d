"""Growing, pruning and predicting, against J48 and scikit-learn."""

import math
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from benchmarks.j48 import time_j48
from benchmarks.measuring import (
    format_duration,
    format_overhead,
    format_speedup,
    measure_seconds,
    print_heading,
    print_row,
)
from benchmarks.tables import TABLE_FACTORIES, generate_continuous, generate_nominal, load_reference_table
from explorer import C45Classifier
from explorer.data.dataset import Dataset
from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.engine.learn import learn_model, run_grow_stage
from explorer.engine.rules.learn import RuleModel, learn_rules
from explorer.engine.settings import PRESETS


def _build_sklearn_tree() -> DecisionTreeClassifier:
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)


def _print_comparison(name: str, frame: pd.DataFrame) -> None:
    x, y, model = frame.iloc[:, :-1], frame.iloc[:, -1], C45Classifier()
    fit_seconds = measure_seconds(lambda: model.fit(x, y))
    numbers = x.apply(lambda column: column.cat.codes if column.dtype == "category" else column).to_numpy(float)
    sklearn_seconds = measure_seconds(lambda: _build_sklearn_tree().fit(numbers, y.cat.codes))
    j48_cells = ["not found", "", ""]
    if j48_result := time_j48(frame):
        j48_seconds, node_count = j48_result
        j48_cells = [format_duration(j48_seconds), format_speedup(j48_seconds / fit_seconds, 4), f"{node_count:,}"]
    target = {"continuous": 3, "letter": 2}.get(name.split(",")[0])
    print_row(
        name,
        format_duration(fit_seconds),
        *j48_cells[:2],
        format_duration(sklearn_seconds),
        format_speedup(sklearn_seconds / fit_seconds, target),
        f"{len(model.tree_):,}",
        j48_cells[2],
    )


def benchmark_fit() -> None:
    print_heading(
        "Growing and pruning", "Table", "Ours", "J48", "Faster by", "scikit-learn", "Faster by", "Our nodes", "J48's"
    )
    for name, generate_table in TABLE_FACTORIES.items():
        if (frame := generate_table()) is not None:
            _print_comparison(name, frame)


def benchmark_cart() -> None:
    print_heading("CART by the Gini index", "Table", "Ours", "scikit-learn", "Faster by", "Our nodes", "scikit-learn's")
    for name, generate_table in TABLE_FACTORIES.items():
        if name.startswith(("continuous", "letter", "100 classes")) and (frame := generate_table()) is not None:
            x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
            model, sklearn_model = C45Classifier("cart"), DecisionTreeClassifier(random_state=0)
            fit_seconds = measure_seconds(partial(model.fit, x, y))
            sklearn_seconds = measure_seconds(partial(sklearn_model.fit, x.to_numpy(float), y.cat.codes))
            ratio = format_speedup(sklearn_seconds / fit_seconds, 4 if name.startswith("continuous") else 2)
            node_counts = f"{len(model.tree_):,}", f"{sklearn_model.tree_.node_count:,}"
            print_row(name, format_duration(fit_seconds), format_duration(sklearn_seconds), ratio, *node_counts)


def benchmark_subsets() -> None:
    columns = "Search", "Time", "Without subsets", "Ratio (target 10×)", "Nodes", "Without subsets"
    print_heading("Value subsets on 100,000 rows of 10 columns with 100 values", *columns)
    # With more columns, or more relevant ones, the tree without subsets exceeds the node limit.
    frame = generate_nominal(100_000, 10, value_count=100, relevant_count=2)
    x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    for search, preset in (("Merging", "c45"), ("Two groups", "cart")):
        models = C45Classifier(preset, subsets=True), C45Classifier(preset)
        seconds = [measure_seconds(partial(model.fit, x, y)) for model in models]
        ratio = format_overhead(seconds[0] / seconds[1], 10)
        print_row(search, *map(format_duration, seconds), ratio, *(f"{len(model.tree_):,}" for model in models))


def _grow_and_learn_rules(data: Dataset) -> RuleModel:
    return learn_rules(run_grow_stage(data, PRESETS["c45"]), PRESETS["c45"])


def benchmark_rules() -> None:
    print_heading("Growing a tree and its rule set", "Table", "Time", "J48's tree", "Ratio", "Paths", "Rules")
    for name, max_ratio in (("letter", 7), ("adult", math.inf)):
        if (frame := load_reference_table(name)) is None:
            continue
        learn = partial(_grow_and_learn_rules, C45Classifier().fit(frame.iloc[:, :-1], frame.iloc[:, -1]).tree_.data)
        model, seconds, j48_cells = learn(), measure_seconds(learn, budget_seconds=8), ["not found", ""]
        if j48_result := time_j48(frame):
            j48_cells = [format_duration(j48_result[0]), format_overhead(seconds / j48_result[0], max_ratio)]
        print_row(name, format_duration(seconds), *j48_cells, f"{len(model.paths):,}", f"{len(model.rule_set.rules):,}")


def read_resident_bytes(process: int | str = "self") -> int:
    """Linux only."""
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * 4096


def _measure_fit_memory(x: np.ndarray, y: pd.Series) -> int:
    thread = threading.Thread(target=C45Classifier().fit, args=[x, y])
    baseline = peak = read_resident_bytes()
    thread.start()
    while thread.is_alive():
        peak = max(peak, read_resident_bytes())
        time.sleep(0.005)
    return peak - baseline


def benchmark_cost_complexity() -> None:
    print_heading(
        "Pruning by cost-complexity, with its cross-validation", "Table", "Time", "One fit", "Ratio (target 15×)"
    )
    files = read_source_files(str(Path(__file__).parents[1] / "tests" / "files" / "many-gaps.csv"))
    data, settings = prepare_table(read_table(files)).dataset, PRESETS["textbook"]
    pruned_seconds, unpruned_seconds = (
        measure_seconds(partial(learn_model, data, settings.replace(prune=method))) for method in ("ccp", "none")
    )
    ratio = format_overhead(pruned_seconds / unpruned_seconds, 15)
    print_row("many gaps, no minimum weight", format_duration(pruned_seconds), format_duration(unpruned_seconds), ratio)


def benchmark_scaling() -> None:
    print_heading("A million rows of 20 numbers", "What", "Measured", "Against", "Ratio", "Target")
    frame = generate_continuous(1_000_000)
    x, y, model = np.ascontiguousarray(frame.iloc[:, :-1]), frame["label"], C45Classifier()
    del frame
    if Path("/proc").exists():
        peak = x.nbytes + _measure_fit_memory(x, y)
        print_row(
            "Peak memory, the numbers included",
            f"{peak / 1e6:.0f} MB",
            f"the numbers, {x.nbytes / 1e6:.0f} MB",
            format_overhead(peak / x.nbytes, 5),
            "5×",
        )
    large_seconds = measure_seconds(lambda: model.fit(x, y), budget_seconds=12)
    small_seconds = measure_seconds(lambda: model.fit(x[:100_000], y[:100_000]))
    ratio = format_overhead(large_seconds / small_seconds, 15)
    baseline = f"100,000 rows, {format_duration(small_seconds)}"
    print_row("Fitting", format_duration(large_seconds), baseline, ratio, "15×")
    sklearn_model = _build_sklearn_tree().fit(x[:100_000], y[:100_000])
    predict_seconds = measure_seconds(lambda: model.predict(x))
    sklearn_seconds = measure_seconds(lambda: sklearn_model.predict(x))
    ratio = format_overhead(predict_seconds / sklearn_seconds, 2)
    baseline = f"scikit-learn, {format_duration(sklearn_seconds)}"
    print_row("Predicting", format_duration(predict_seconds), baseline, ratio, "2×")
