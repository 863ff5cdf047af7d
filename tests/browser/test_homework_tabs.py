import csv
import json
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from playwright.sync_api import expect

from explorer.homework.archives import create_zip


def upload_to_widget(app, key, name, content):
    field = app.page.locator(f".st-key-{key}")
    with app.page.expect_response(lambda response: "upload_file" in response.url):
        field.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_homework_is_created_and_graded(open_app):
    app = open_app("lessons")
    app.page.get_by_role("tab", name="Set homework").click()
    with app.expect_rerun():
        upload_to_widget(app, "homework-roster-0", "names.txt", b"Ann\nBob\n")
    app.go_to_page("Data")  # the roster persists across pages
    app.go_to_page("Lessons")
    app.page.get_by_role("tab", name="Set homework").click()
    app.assert_text_visible("Using names.txt")
    app.click_target("Make the sheets")
    assert ZipFile(BytesIO(app.download_file("Sheets, to hand out"))).namelist() == [
        "sheets/Ann.html",
        "sheets/Bob.html",
    ]
    solutions = app.download_file("Solutions, to keep private")
    app.click_target("Make the sheets")  # a second click must not generate other tables
    second_solutions = app.download_file("Solutions, to keep private")
    assert (
        len({ZipFile(BytesIO(content)).read("solutions/homework.json") for content in (solutions, second_solutions)})
        == 1
    )
    ann, _ = csv.DictReader(ZipFile(BytesIO(solutions)).read("solutions/key.csv").decode().splitlines())

    app.page.get_by_role("tab", name="Mark homework").click()
    app.click_target("Mark them")
    app.assert_text_visible("Marking needs both")
    upload_to_widget(app, "grading-solutions", "solutions.zip", solutions)
    upload_to_widget(app, "grading-trees", "trees.zip", create_zip("in", {"ann.txt": ann["tree"].encode()}))
    app.click_target("Mark them")
    app.assert_text_visible("Right: 1. Wrong: 0. No file found: 1.")
    assert b"Ann,,in/ann.txt,right,1.0" in app.download_file("Marks, as CSV")


def create_homework_record(app):
    app.page.get_by_role("tab", name="Set homework").click()
    app.page.get_by_label("Or a number of students").fill("2")
    app.click_target("Make the sheets")
    return ZipFile(BytesIO(app.download_file("Solutions, to keep private"))).read("solutions/homework.json")


def test_the_random_secret_survives_a_reload_and_stays_out_of_saved_work(open_app):
    app = open_app("lessons")
    record = create_homework_record(app)
    app.reload_page()
    assert create_homework_record(app) == record

    session_archive = ZipFile(BytesIO(app.download_from_menu("Save my work")))
    storage_key = app.page.evaluate("JSON.parse(Object.values(sessionStorage).find(v => v.includes('secret'))).secret")
    for secret in (json.loads(record)["secret"], storage_key):
        assert not any(secret.encode() in session_archive.read(name) for name in session_archive.namelist())
    assert json.loads(create_homework_record(open_app("lessons")))["secret"] != json.loads(record)["secret"]


def test_a_rename_is_confirmed_and_withdrawn(open_app):
    app = open_app("lessons")
    tab, renames = app.page.get_by_role("tab", name="Mark homework"), app.page.get_by_label("Renames to confirm")
    tab.click()
    expect(renames).to_have_count(0)
    tree = b"ligth = sun: yes\nligth = shade\n|   soil = clay: no\n|   soil = sand: yes\n"
    record = (Path(__file__).parents[1] / "homework" / "homework-v1.json").read_bytes()
    upload_to_widget(app, "grading-solutions", "homework.json", record)
    upload_to_widget(app, "grading-trees", "ann.txt", tree)
    app.click_target("Mark them")
    app.assert_text_visible("Ann (to review)", "ligth=light")
    app.go_to_page("Data")  # which empties the uploaders
    app.go_to_page("Lessons")
    tab.click()
    for text, expected in (("ligth", "Write each rename"), ('"ligth=light"', "Right: 1."), ("", "Ann (to review)")):
        renames.fill(text)
        app.click_target("Confirm and mark again")
        app.assert_text_visible(expected)


def test_homework_options_persist_across_pages(open_app):
    app = open_app("lessons")
    tab, count = app.page.get_by_role("tab", name="Set homework"), app.page.get_by_label("Or a number of students")
    tab.click()
    count.fill("2")
    app.page.locator(".st-key-homework-numeric label").first.click()
    app.click_target("Make the sheets")
    app.assert_text_visible("Download both now")
    app.go_to_page("Data")
    app.go_to_page("Lessons")
    tab.click()
    expect(count).to_have_value("2")
    expect(app.page.locator(".st-key-homework-numeric input")).to_be_checked()
