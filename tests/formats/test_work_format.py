from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from explorer.check.diagnose.mistakes import Mistake
from explorer.data.read import read_table
from explorer.data.sources import TableSource
from explorer.data.table import Layout, Roles
from explorer.state import archive, failing_table
from explorer.state.snapshot import SessionSnapshot, TableSnapshot
from explorer.state.view import View


def read_members(content):
    """The compressed bytes depend on the version of zlib, so the samples hold the members."""
    with ZipFile(BytesIO(content)) as zip_file:
        return {name: zip_file.read(name).decode() for name in zip_file.namelist()}


def test_released_archive_is_rewritten_as_sample(assert_matches_sample):
    snapshot = archive.read_archive((Path(__file__).parents[1] / "state" / "class-v1.c45").read_bytes())
    assert_matches_sample("work.json", read_members(archive.write_archive(snapshot)))


def test_layout_and_roles_match_sample_and_round_trip(assert_matches_sample):
    files = {"table.csv": b"title\na,b,class\n1,x,yes\n2,y,no\ntotal\n"}
    layout = Layout(header=True, sheet="one", encoding="gbk", header_row=2, last_row=4)
    roles = Roles("class", ("c",), ("d",), ("b",), ("a",), ("b", "a"), ("-",), ("b",), ",", "count")
    table = read_table(files, layout)
    source = TableSource("table.csv", files, table, table, layout=layout)
    content = archive.write_archive(SessionSnapshot({"yours1": TableSnapshot(View("yours1", roles), source)}, "yours1"))
    assert_matches_sample("work-layout.json", read_members(content))
    restored = archive.read_archive(content).tables["yours1"]
    assert (restored.source.layout, restored.view.roles) == (layout, roles)


def test_every_mistake_has_a_stable_key(assert_matches_sample):
    assert list(failing_table.MISTAKE_BY_KEY.values()) == list(Mistake)
    assert_matches_sample("mistake-keys.json", list(failing_table.MISTAKE_BY_KEY))
