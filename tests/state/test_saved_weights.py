from explorer.data.catalogue import CATALOGUE
from explorer.data.edit import set_cell
from explorer.data.prepare import prepare_table
from explorer.data.sources import TableSource
from explorer.data.table import Layout, Roles
from explorer.state import archive
from explorer.state.named_tables import load_source
from explorer.state.query_parameters import build_link_parameters, parse_link_parameters
from explorer.state.snapshot import SessionSnapshot, TableSnapshot
from explorer.state.view import View


def round_trip_class_and_weight(key, source, roles):
    snapshot = archive.read_archive(
        archive.write_archive(SessionSnapshot({key: TableSnapshot(View(key, roles), source)}, key))
    ).tables[key]
    data = prepare_table(snapshot.source.table, snapshot.view.roles).dataset
    return data.class_name, data.weights.sum()


def test_a_link_keeps_the_weight():
    parameters = build_link_parameters(View("golf", Roles(weight="humidity")), "grow")
    assert parameters["weight"] == "humidity"
    assert parse_link_parameters(parameters)[0].roles == Roles(weight="humidity")


def test_saved_work_keeps_the_weight():
    source = TableSource.from_files("mine", CATALOGUE["employees"].read_files())
    assert round_trip_class_and_weight("yours1", source, Roles("status", weight="count")) == ("status", 165)


def test_an_edited_copy_with_another_layout_keeps_the_bundled_roles():
    bundled = load_source("employees")
    edited = set_cell(bundled.table, 0, "count", "35")
    source = TableSource("copy", bundled.files, bundled.table, edited, layout=Layout(header=True))
    assert round_trip_class_and_weight("employees+copy1", source, Roles()) == ("status", 170)
