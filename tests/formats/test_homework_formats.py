import csv
import json
from pathlib import Path

import pytest

from explorer.errors import InputError
from explorer.homework.record import from_record, to_record

RECORD_PATH = Path(__file__).with_name("samples") / "homework.json"


def test_record_key_and_grades_match_samples(run_command, assert_matches_sample):
    Path("roster.csv").write_text("Name,ID\nAnn,71\nBob,72\nCy,73\n")
    run_command("homework week --students roster.csv --secret s --numeric --gaps")
    assert_matches_sample("homework.json", Path("week/solutions/homework.json").read_bytes())
    key_path = Path("week/solutions/key.csv")
    assert_matches_sample("homework-key.csv", key_path.read_bytes())

    Path("submissions").mkdir()
    Path("submissions/Ann.txt").write_text(next(csv.DictReader(key_path.read_text("utf-8-sig").splitlines()))["tree"])
    Path("submissions/Bob.txt").write_text("yes")
    assert_matches_sample("marks.csv", run_command("mark submissions --homework week"))


def test_record_round_trips():
    assert to_record(from_record(RECORD_PATH.read_bytes())) == RECORD_PATH.read_bytes()


@pytest.mark.parametrize("settings", [{"unknown_setting": 1}, [], None])
def test_record_with_invalid_settings_is_rejected(settings):
    record = json.loads(RECORD_PATH.read_bytes()) | {"settings": settings}
    with pytest.raises(InputError):
        from_record(json.dumps(record).encode())
