import json
import random
import zipfile
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest

from explorer.data.edit import blank_cells_at_random, replace_cells, set_cell, to_trimmed_frame
from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.data.sources import TableSource
from explorer.data.table import Layout, Roles
from explorer.engine.force import ForcedChoice
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.state import archive
from explorer.state.snapshot import SessionSnapshot, TableSnapshot
from explorer.state.view import View
from tests.support.tables import generate_settings

VERSION_1_ARCHIVE = Path(__file__).with_name("class-v1.c45").read_bytes()  # written by a release; must always open
FILES_DIRECTORY = Path(__file__).parents[1] / "files"


def build_single_table_snapshot(source, **view):
    return SessionSnapshot({"yours1": TableSnapshot(View("yours1", **view), source)}, "yours1")


def round_trip_table(snapshot):
    return archive.read_archive(archive.write_archive(snapshot)).tables["yours1"]


def assert_same_cases(actual, expected):
    actual, expected = prepare_table(actual).dataset, prepare_table(expected).dataset
    assert (actual.attributes, actual.classes) == (expected.attributes, expected.classes)
    assert all(
        getattr(actual, field_name).tobytes() == getattr(expected, field_name).tobytes()
        for field_name in ("x", "y", "weights")
    )


def test_a_version_1_archive_is_read_completely():
    snapshot = archive.read_archive(VERSION_1_ARCHIVE)
    user_table, golf, iris = (snapshot.tables[key] for key in ("yours1", "golf+copy1", "iris"))
    assert (snapshot.table_key, snapshot.page) == ("yours1", "grow")
    assert snapshot.drafts == {"draft-tree": "{'size': {'<= 4': 'cherry', '> 4': 'apple'}}"}
    settings = PRESETS["c45"].replace(min_cases=1, prune="none")
    comparison_fields = {"folds": 4, "fold_seed": 7, "versus": "id3", "versus_changes": {"max_depth": 2}}
    assert user_table.view == View("yours1", Roles("fruit"), "c45", settings, step=3, method="pep", **comparison_fields)
    assert to_trimmed_frame(user_table.source.table).iloc[0].tolist() == ["3", "", "cherry"]
    assert to_trimmed_frame(user_table.source.original).iloc[0].tolist() == ["3", "red", "cherry"]
    assert (len(user_table.source.validation.cells), len(user_table.uploads["cases"].table.cells)) == (2, 1)
    assert (
        golf.view.forced == (ForcedChoice((), "windy"),)
        and to_trimmed_frame(golf.source.table).loc[1, "outlook"] == "rain"
    )
    assert (iris.view.step, iris.source) == (5, None)


@pytest.mark.parametrize(
    "name",
    ["arff-zero-weight.arff", "c5-case-weight.data", "gbk-class-shi-fou.csv", "group-headings.xlsx", "rupiah.csv"],
)
def test_an_edited_table_of_any_format_round_trips(name):
    source = TableSource.from_files(name, read_source_files(str(FILES_DIRECTORY / name)))
    table = set_cell(
        replace_cells(source.table, to_trimmed_frame(source.table).drop(index=1)), 0, source.table.names[-1], ""
    )
    settings = generate_settings(len(name))
    restored = round_trip_table(build_single_table_snapshot(replace(source, table=table), settings=settings))
    assert restored.view.settings == settings
    assert_same_cases(restored.source.table, table)
    assert_same_cases(restored.source.original, source.original)


def test_a_large_table_round_trips_with_its_layout_and_blank_cells():
    rng = random.Random(0)
    rows = (f"{rng.random():.3f},{rng.choice(['u', 'v', ''])},{rng.choice('ab')}" for _ in range(11_000))
    files, layout = {"large.csv": "\n".join(["x,y,kind", *rows]).encode()}, Layout(last_row=10_500)
    original = read_table(files, layout)
    table = blank_cells_at_random(original, ["x", "y"], 20, seed=1)
    snapshot = build_single_table_snapshot(TableSource("large", files, original, table, layout=layout))
    assert len(round_trip_table(snapshot).source.table.cells) == 10_499
    assert_same_cases(round_trip_table(snapshot).source.table, table)
    assert archive.encode_link_archive(snapshot) is None


def test_a_link_embeds_only_the_current_table():
    snapshot = archive.read_archive(
        archive.decode_link_archive(archive.encode_link_archive(archive.read_archive(VERSION_1_ARCHIVE)))
    )
    assert (list(snapshot.tables), snapshot.drafts, snapshot.tables["yours1"].uploads) == (["yours1"], {}, {})


def build_modified_archive(modify_record):
    record, files = archive.unpack_archive(VERSION_1_ARCHIVE)
    modify_record(record)
    with zipfile.ZipFile(stream := BytesIO(), "w") as zip_file:
        for name, content in ({"work.json": json.dumps(record)} | files).items():
            zip_file.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        VERSION_1_ARCHIVE[:-200],
        build_modified_archive(lambda record: record.update(table="other")),
        build_modified_archive(lambda record: record.update(page="../app")),
        build_modified_archive(lambda record: record["tables"].update({"../../etc": {"view": {}}})),
        build_modified_archive(lambda record: record["tables"]["yours1"].update(layout={"header_row": "x"})),
        build_modified_archive(lambda record: record["tables"]["yours1"].update(edits="2")),
        build_modified_archive(lambda record: record["tables"]["yours1"].update(files={"fruit.csv": "99"})),
    ],
    ids=range(8),
)
def test_a_corrupt_archive_is_rejected(content):
    with pytest.raises(InputError, match="damaged"):
        archive.read_archive(content)


def test_an_archive_from_a_later_release_is_reported():
    with pytest.raises(InputError, match="later release"):
        archive.read_archive(build_modified_archive(lambda record: record.update(version=2)))
