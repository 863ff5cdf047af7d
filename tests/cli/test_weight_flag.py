from explorer.data.catalogue import DATASETS_DIRECTORY

EMPLOYEES = (DATASETS_DIRECTORY / "employees.csv").read_text().splitlines()


def test_the_flag_gives_a_file_the_bundled_tables_tree(run_cli, write_lines):
    write_lines("mine.csv", *EMPLOYEES)
    result = run_cli("tree mine.csv --target status --weight count --preset id3")
    assert result.out == run_cli("tree employees").out
    assert "salary = 26K...30K: junior (46.0)" in result.out
    assert "--weight" not in result.err


def test_flags_find_a_column_in_any_letter_case(run_cli, write_lines):
    write_lines("mine.csv", EMPLOYEES[0].upper(), *EMPLOYEES[1:])
    assert (
        "SALARY = 26K...30K: junior (46.0)" in run_cli("tree mine.csv --target status --weight count --preset id3").out
    )


def test_a_note_names_the_flag(run_cli, write_lines):
    write_lines("mine.csv", *EMPLOYEES)
    assert "add --weight count." in run_cli("tree mine.csv").err
    assert "add --weight count." in run_cli("tree mine.csv --target status").err


def test_the_error_for_counts_as_the_class_names_the_flag(run_cli, write_lines):
    write_lines("mine.csv", "x,y,No of cases", *(f"{'ab'[n % 2]},{'pqr'[n % 3]},{n * 37 % 101}" for n in range(1, 11)))
    result = run_cli("tree mine.csv")
    assert result.status == 2
    assert 'add --weight "No of cases".' in result.err


def test_the_handout_prints_the_counts_and_weights_missing_values_by_them(run_cli, write_lines):
    write_lines("mine.csv", "x,y,n", "a,p,10", "b,q,30", "?,p,8")
    page = run_cli("steps mine.csv --weight n --preset id3 --format html").out
    for text in ("48 cases in 3 rows", "8 cases have no x and go down both branches", "8 × 10/40 = "):
        assert text in page
