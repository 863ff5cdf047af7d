import json

from explorer.cli import main


def test_a_test_case_of_an_unseen_class_counts_as_wrong(tmp_path, capsys):
    (tmp_path / "test.csv").write_text("outlook,humidity,windy,play\novercast,70,true,yes\novercast,70,true,maybe\n")
    assert main(["evaluate", "weather", "--test", str(tmp_path / "test.csv"), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == 0.5
