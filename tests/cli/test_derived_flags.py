"""--bins and --date-parts, and new cases that get the same columns from their raw values."""

import json
import runpy
from pathlib import Path

import pandas as pd
import pytest

from explorer import C45Classifier

FLAGS = "--bins delay=60:early,late --bins km=width:2 --date-parts day --preset id3"


@pytest.fixture
def trips(run_cli):
    """A trip is late if it is over 150.5 km, or on a Sunday."""
    days = pd.Series(pd.date_range("2024-01-01", periods=70))
    frame = pd.DataFrame({"day": days, "km": [100.5, 150.5, 200.5, 120, 180] * 14})
    frame["delay"] = ((frame.km > 150.5) | (days.dt.day_of_week == 6)) * 70 + 0.5
    frame.to_csv("trips.csv", index=False, date_format="%d/%m/%Y")
    assert run_cli(f"tree trips.csv {FLAGS} --output tree.json").status == 0
    return frame


def get_predictions(result):
    return [line.split(",")[0] for line in result.out.splitlines()[1:]]


@pytest.mark.parametrize("source", [f"trips.csv {FLAGS}", "tree.json"])
def test_predict_reads_raw_values_or_derived_ones(run_cli, write_lines, trips, source):
    write_lines("raw.csv", "DAY,km,delay", "07/04/2024,100,61", "04/07/2024,150.5,60", "04/07/2024,151,late")
    write_lines("derived.csv", "day_weekday,day_month,km", "Sun,Jan,<= 150.5", "Thu,Jan,<= 150.5", "Thu,Jan,> 150.5")
    result = run_cli(f"predict {source} --cases raw.csv")
    assert get_predictions(result) == ["late", "early", "late"]
    assert "3 of 3 cases" in result.err
    assert get_predictions(run_cli(f"predict {source} --cases derived.csv")) == ["late", "early", "late"]
    write_lines("no_date.csv", "km", "100")
    assert 'needs "day",' in run_cli(f"predict {source} --cases no_date.csv").err


def test_flag_overrides_the_saved_date_order(run_cli, write_lines, trips):
    write_lines("cases.csv", "day,km", "04/07/2024,100")
    assert get_predictions(run_cli("predict tree.json --cases cases.csv --month-first day")) == ["late"]


def test_test_file_gets_the_training_edges(run_cli, trips):
    trips[trips.km > 150.5].to_csv("test.csv", index=False)
    confusion_row = run_cli(f"evaluate trips.csv {FLAGS} --test test.csv").out.splitlines()[-1]
    assert confusion_row.split() == ["late", "0", "28"]


def test_loaded_estimator_and_python_export_read_raw_values(run_cli, trips):
    expected = pd.cut(trips.delay, [0, 60, 100], labels=["early", "late"]).tolist()
    model = C45Classifier.load("tree.json")
    assert model.predict(trips.set_axis(trips.index[::-1])).tolist() == expected
    assert model.score(trips, trips.delay) == 1
    assert model.predict({"day": "2024-01-07", "km": "<= 150.5"}).tolist() == ["late"]
    assert model.predict([["Jan", "Mon", 150.6], ["Jan", "Mon", 150.5]]).tolist() == ["late", "early"]
    run_cli("tree tree.json --output tree.py")
    predict = runpy.run_path("tree.py")["predict"]
    assert list(map(predict, trips.to_dict("records"))) == expected
    assert predict({"Day": "07/04/2024", "km": "100"}) == predict({"day_weekday": "Sun", "km": "<= 150.5"}) == "late"


def test_edges_that_disagree_with_the_labels_are_rejected(run_cli, trips):
    document = json.loads(Path("tree.json").read_text())
    assert document["derived"]["day_weekday"] == {"source": "day", "part": "weekday", "order": "day-first"}
    document["derived"]["km"]["edges"] = [7]
    Path("tree.json").write_text(json.dumps(document))
    assert "invalid value at derived" in run_cli("tree tree.json").err


def test_messages_name_the_flags(run_cli, write_lines):
    write_lines("t.csv", "day,a,v", "01/02/2024,x,1.5", "03/04/2024,y,2.5")
    assert "v=frequency:3" in run_cli("tree t.csv").err
    assert "date parts. Add --date-parts day." in run_cli("tree t.csv --bins v=2").err
    assert "Add --day-first day or --month-first day." in run_cli("tree t.csv --bins v=2 --date-parts day").err
