"""Public data sets, read from the directory that C45_REFERENCE names."""

from explorer.data.edit import to_trimmed_frame
from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.data.write import to_csv


def test_titanic(reference_directory, load):
    prepared = load((reference_directory / "titanic.csv").read_bytes(), target="survived")
    assert [column.name for column in prepared.columns if column.role == "excluded"] == [
        "name",
        "ticket",
        "cabin",
    ]
    assert prepared.dataset.classes == ("0", "1")


def test_penguins_csv_matches_the_arff_file(reference_directory, load, assert_same_dataset):
    expected = load((reference_directory / "penguins.arff").read_bytes()).dataset
    assert_same_dataset(load((reference_directory / "penguins.csv").read_bytes(), target="species").dataset, expected)
    assert_same_dataset(prepare_table(read_table(read_source_files("penguins"))).dataset, expected)


def test_no_set_saved_as_csv_loses_a_class_or_a_real_attribute(reference_directory, load, decode_columns):
    excluded = {}
    for path in sorted(reference_directory.glob("*.arff")):
        if path.stem.startswith("edge-") and "unknown" in path.stem:  # they end in rows that read as footnotes
            continue
        table = read_table(read_source_files(str(path)))
        declared, saved = prepare_table(table), load(to_csv(to_trimmed_frame(table)))
        name = declared.dataset.class_name
        assert decode_columns(saved.dataset)[name] == decode_columns(declared.dataset)[name], path.name
        cells, saved_cells = decode_columns(declared.dataset), decode_columns(saved.dataset)
        for before, after in zip(declared.columns, saved.columns, strict=True):
            if after.role == "excluded":
                excluded[path.stem] = after.name
            elif "?" not in table.declarations[before.name].values:
                assert after.missing_count == before.missing_count, (path.name, before)
                assert len(set(saved_cells[after.name])) == len(set(cells[before.name])), (path.name, before)
    assert excluded == {"splice": "Instance_name", "zoo": "animal"}
