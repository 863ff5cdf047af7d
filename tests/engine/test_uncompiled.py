"""Plain Python and compiled code give bit-equal results, and the total work chooses between them."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from explorer.engine.inspect.branch_fractions import compute_missing_fractions
from explorer.engine.inspect.default_branches import find_default_branches
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.inspect.paths import find_decision_paths, find_main_terminals
from explorer.engine.kernel import compiled
from explorer.engine.kernel.compiled import EntryPoint, force_mode
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from explorer.engine.progress import Progress
from explorer.engine.warm_up import load_compiled_code
from explorer.export.text import format_tree_text
from explorer.paths import ROOT
from tests.engine.test_j48 import BUNDLED, SETS, assert_same_tree, load_reference_set
from tests.support.tables import C45, ID3, METHODS, build_dataset, generate_dataset, generate_settings, load_dataset

SEEDS = range(int(os.environ.get("C45_SEEDS", 40)))
MAX_SMALL_CELLS = 1_500


def compute_results(data, settings):
    model = learn_model(data, settings)
    tree, root = model.tree, compute_node_statistics(model.grow_result.grown, 0)
    return {
        "text": format_tree_text(tree),
        "class weights": tree.class_weights[tree.order],
        "thresholds": tree.threshold[tree.inner_nodes],
        "costs": [(item.node, item.leaf_cost, item.subtree_cost) for item in model.pruning.decisions]
        if model.pruning
        else [],
        "scores": root.scores,
        "predictions": predict_cases(tree, data.x),
        "paths": (find_main_terminals(tree, data.x), *find_decision_paths(tree, data.x)),
        "missing values": (find_default_branches(tree)[tree.inner_nodes], compute_missing_fractions(tree)),
    }


def assert_modes_agree(data, settings, message=""):
    with force_mode(is_compiled=True):
        expected = compute_results(data, settings)
    with force_mode(is_compiled=False):
        np.testing.assert_equal(compute_results(data, settings), expected, err_msg=message)


@pytest.mark.parametrize("method", ["none", "ebp", "others"])
def test_the_modes_agree_on_random_tables(method):
    for seed in SEEDS[:: 3 if method == "others" else 1]:
        key = METHODS[seed // 3 % len(METHODS)] if method == "others" else method
        data = generate_dataset(seed)
        if seed % 4 == 0:
            data = replace(data, weights=np.random.default_rng(seed).choice([0.3, 1, 7, 5e9], len(data)))
        assert_modes_agree(data, generate_settings(seed, prune=key), f"seed {seed}")


def test_the_modes_agree_past_32_attributes():
    rng = np.random.default_rng(0)
    columns = {f"a{index}": ["same"] * 12 if index < 30 else list(rng.choice(["x", "y"], 12)) for index in range(70)}
    assert_modes_agree(build_dataset(list(rng.choice(["p", "q", "r"], 12)), **columns), ID3)


@pytest.mark.parametrize("name", SETS)
def test_the_modes_agree_on_a_small_reference_set(name):
    if (data := load_reference_set(name)).x.size > MAX_SMALL_CELLS:
        data = data.take(np.arange(0, len(data), 1 + data.x.size // MAX_SMALL_CELLS * 3))
    assert_modes_agree(data, C45)


@pytest.mark.parametrize("name", ["iris", "labor"])
def test_plain_python_gives_j48s_tree(name):
    with force_mode(is_compiled=False):
        assert_same_tree(load_dataset(name), "default", BUNDLED / name)


def test_the_warm_up_loads_every_entry_point_for_the_types_that_fitting_uses():
    load_compiled_code()
    modules = [module for name, module in sys.modules.items() if name.startswith("explorer.engine")]
    entry_points = {value for module in modules for value in vars(module).values() if isinstance(value, EntryPoint)}
    with force_mode(is_compiled=True):
        compute_results(load_dataset("labor"), C45.replace(prune="ccp"))
    signature_counts = {entry.__name__: len(entry._native.dispatcher.signatures) for entry in entry_points}
    assert len(signature_counts) > 10 and set(signature_counts.values()) == {1}, signature_counts


def test_progress_shows_the_compiler_while_a_call_waits_for_it(monkeypatch):
    progress, statuses = Progress(), []
    entry = compiled.compiled(lambda number: 2 * number)
    monkeypatch.setattr(entry._native, "is_cached", False)
    monkeypatch.setattr(entry._native, "load_code", lambda arguments: statuses.append(progress.status))
    monkeypatch.setattr(entry._native, "dispatcher", lambda number: "compiled")
    assert entry(21) == "compiled"
    assert str(statuses[0][0]).startswith("Compiling") and progress.status == (progress.stage, 0)


def run_python(statements, **environment):
    """Return the output of a new process, which ends with whether it imported Numba."""
    imports = "import sys; from tests.support.tables import *; from explorer.engine.learn import learn_model"
    script = f"{imports}\n{statements}\nprint('numba' in sys.modules)"
    options = {"cwd": ROOT, "env": os.environ | environment, "capture_output": True, "text": True, "check": True}
    return subprocess.run([sys.executable, "-c", script], **options).stdout.split()


def test_one_small_fit_does_not_import_numba_and_repeated_fits_do():
    load_compiled_code()
    fit = "learn_model(load_dataset('iris'), C45)"
    assert run_python(f"{fit}; print('numba' in sys.modules)\nfor _ in range(3): {fit}") == ["False", "True"]


def test_a_small_table_with_a_very_deep_tree_switches_while_growing():
    load_compiled_code()
    data = "build_dataset(['a', 'b'] * 150, x=list(map(float, range(300))))"
    assert run_python(f"print(len(learn_model({data}, ID3).tree))") == ["599", "True"]


def test_a_debugger_stops_in_the_growing_loop_with_the_jit_disabled():
    statements = """
from explorer.engine.kernel.compiled import add_work
add_work(1e9)
sys.settrace(lambda frame, *_: print('breakpoint') if frame.f_code.co_name == 'grow_depth_first' else None)
print(len(learn_model(load_dataset('weather'), C45.replace(prune='none')).tree) > 1)"""
    assert run_python(statements, NUMBA_DISABLE_JIT="1") == ["breakpoint", "True", "False"]
