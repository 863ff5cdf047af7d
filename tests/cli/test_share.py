"""What a saved page holds, and what it keeps private."""

import gzip
import re
from base64 import b64decode
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from explorer import C45Classifier
from explorer.cli import main


def unpack_page(page):
    return page + gzip.decompress(b64decode(re.search(r'id="data">([^<]*)<', page)[1])).decode()


def test_a_user_table_keeps_its_rows_private_by_default(run_cli, write_lines):
    random = np.random.default_rng(0)
    pay = random.choice(np.arange(100_003, 999_999, 2), 24, replace=False)
    rows = [
        f"Person{n}x,{salary},{'ab'[n % 2]},{'yes' if (salary > 500_000) != (n < 3) else 'no'}"
        for n, salary in enumerate(pay)
    ]
    write_lines("staff.csv", "name,pay,team,left", *rows)
    secrets = [*(f"{salary}" for salary in pay), "Person", 'data-row=\\"']
    cuts = [f"{cut:.0f}" for cut in np.convolve(np.sort(pay), [0.5, 0.5], "valid")]
    for pruning in ("none", "rep"):
        private = run_cli(f"share staff.csv --preset textbook --prune {pruning}")
        assert "--with-rows" in private.err and [text for text in secrets if text in unpack_page(private.out)] == []
        assert 0 < sum(cut in unpack_page(private.out) for cut in cuts) < 8
    full_page = unpack_page(run_cli("share staff.csv --preset textbook --with-rows").out)
    assert all(text in full_page for text in (*map(str, pay), *cuts, secrets[-1]))


def test_a_site_never_replaces_someone_elses_page(run_cli):
    Path("www").mkdir()
    Path("www/index.html").write_text("mine")
    result = run_cli("site www")
    assert result.status == 2 and "left as it is" in result.err and Path("www/index.html").read_text() == "mine"


FILES = Path(__file__).parents[1] / "files"


@pytest.mark.parametrize("flags", ["", "--binary", "--prune ccp", "--missing-split fill", "--language zh"])
def test_values_that_the_final_tree_does_not_show_get_neutral_labels(run_cli, flags):
    command = f"{FILES / 'patients.csv'} {flags}"
    final_tree, page = run_cli(f"tree {command}").out, unpack_page(run_cli(f"share {command}").out)
    names = {line.split(",")[0] for line in (FILES / "patients.csv").read_text().splitlines()[1:]}
    assert {name for name in names if name in page} == {name for name in names if name in final_tree}
    assert "patient" in page and "hiv" in page and "neg" in page


def test_the_page_says_what_it_leaves_out(run_cli):
    result = run_cli(f"share {FILES / 'patients.csv'}")
    assert "value 12" in unpack_page(result.out) and "neutral labels" in result.out and "neutral labels" in result.err


@pytest.fixture(scope="module")
def xor_page(tmp_path_factory):
    """The contents of a page without private data. Any match in it comes from the page's own scripts."""
    path = tmp_path_factory.mktemp("share") / "xor.html"
    assert main(["share", "xor", "--output", str(path)]) == 0
    return unpack_page(path.read_text("utf-8"))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("flags", ["", "--binary --no-mdl", "--preset cart --prune rep", "--missing-scoring fill"])
def test_only_the_final_trees_thresholds_and_values_are_in_the_page(run_cli, write_lines, xor_page, seed, flags):
    random = np.random.default_rng(seed)
    salaries, bonuses = random.choice(np.arange(1_000_003, 9_999_999, 2), (2, 60), replace=False)
    teams = [f"Team{letter}x" for letter in random.choice(list("PQRST"), 60)]
    labels = np.where((salaries > 5e6) != (random.random(60) < 0.15), "yes", "no")
    rows = [",".join(map(str, row)) for row in zip(salaries, bonuses, teams, labels, strict=True)]
    write_lines("staff.csv", "salary,bonus,team,left", *rows, "?,?,?,yes")

    def find_private_texts(text):
        numbers = re.findall(r"(?<![\w.#])[1-9]\d{6}(?:\.5)?(?!\w)", text)
        return {number for number in numbers if not number.endswith("00000")} | set(re.findall(r"Team.x", text))

    page = unpack_page(run_cli(f"share staff.csv {flags}").out)
    script_texts = find_private_texts(xor_page)
    assert find_private_texts(page) - script_texts == find_private_texts(run_cli(f"tree staff.csv {flags}").out)
    assert re.search(r"≈\d\d00000\b", page)


def test_a_notebook_page_is_redacted_too():
    frame = pd.read_csv(FILES / "patients.csv")
    model = C45Classifier().fit(frame[["patient", "age"]], frame["hiv"])
    assert len(model.tree_) == 1 and "Patient Ana" not in unpack_page(model.explore().html)
    assert "Patient Ana" in unpack_page(model.explore(with_rows=True).html)
