"""The documents of an assignment: sheets for the students, and solutions and a key for the teacher."""

from base64 import b64encode
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.check.parse.examples import FormatExample
from explorer.data.dataset import Dataset
from explorer.data.write import to_csv
from explorer.engine.learn import Model
from explorer.engine.progress import Progress
from explorer.engine.settings import Settings
from explorer.export.handout import render_handout
from explorer.export.tree_json import format_tree_dict
from explorer.homework.assignment import Assignment, Sheet
from explorer.homework.record import RECORD_FILE, to_record
from explorer.language import lazy, localize_numbers, tr
from explorer.lessons.exercises.plants import format_plant_csv
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, render_emphasis, render_note

SHEETS_DIRECTORY, SOLUTIONS_DIRECTORY, KEY_FILE = "sheets", "solutions", "key.csv"
# Unrelated to the exercises' data, and the same on every sheet.
_SAMPLE = ("sky = clear: walk", "sky = grey", "|   wind = calm: walk", "|   wind = gusty: bus")
_BINARY_SAMPLE = ("sky = clear: walk", "sky != clear", "|   wind = calm: walk", "|   wind != calm: bus")
_SUBSET_SAMPLE = ("sky = clear: walk", "sky in {grey, dark}", *_SAMPLE[2:])
_NUMERIC_BRANCHES = ("|   wind <= 7.5: walk", "|   wind > 7.5: bus")


class HomeworkDocuments(NamedTuple):
    """The contents of each directory, by file name."""

    sheets: dict[str, bytes]
    solutions: dict[str, bytes]


def _render_lines(lines: list[str]) -> Html:
    return build_tag("pre.sample", (build_tag("span", line) for line in lines))


def _render_sample_tree(data: Dataset, settings: Settings) -> Html:
    lines = list(_SUBSET_SAMPLE if settings.subsets else _BINARY_SAMPLE if settings.binary else _SAMPLE)
    if any(attribute.is_numeric for attribute in data.attributes):
        lines[2:] = map(localize_numbers, _NUMERIC_BRANCHES)
    if settings.missing_split == "branch" and np.isnan(data.x).any():
        lines.append("sky = ?: bus")
    return _render_lines([str(FormatExample(line)) for line in lines])


def _render_csv_download(label: str, name: str, data: Dataset) -> Html:
    """The CSV is also displayed as text, since a course site's preview may block the download."""
    content = format_plant_csv(data)
    link = build_tag("a", name, download=name, href=f"data:text/csv;base64,{b64encode(content).decode()}")
    preview = _render_lines(content.decode().splitlines())
    return build_tag("details.on-screen", build_tag("summary", label), link, preview)


def _render_instructions(sheet: Sheet, settings: Settings) -> Html:
    data, validation = sheet.exercise
    task = lazy("Work out the final tree for the data below, and hand it in as a plain text file called *{file}*.")
    hint = tr("Write a branch on each line, with a bar for each level and a leaf's class after a colon, like this:")
    return build_tag(
        "div.block",
        build_tag("h2", tr("What to hand in")),
        build_tag("p", render_emphasis(task, None, "b", file=f"{sheet.stem}.txt")),
        build_tag("p", hint),
        _render_sample_tree(data, settings),
        render_note(tr("A program's nested dict will do too.")),
        _render_csv_download(tr("Your data as CSV, for a program"), f"{sheet.stem}.csv", data),
        _render_csv_download(tr("Your validation cases as CSV"), f"{sheet.stem}-validation.csv", validation)
        if validation
        else None,
    )


def _build_key_row(sheet: Sheet, model: Model) -> dict[str, object]:
    return {
        "student": sheet.student.name,
        "id": sheet.student.id,
        "sheet": f"{sheet.stem}.html",
        "root": model.tree.get_attribute_name(0),
        "leaves": len(model.tree.leaves),
        "tree": format_tree_dict(model.tree).strip(),
    }


def build_documents(
    assignment: Assignment, progress: Progress | None = None, notation: str = "plain"
) -> HomeworkDocuments:
    documents, key_rows, progress = HomeworkDocuments({}, {}), list[dict[str, object]](), progress or Progress()
    for sheet in assignment.sheets:
        progress.report(lazy("Writing the sheets"), len(key_rows) / len(assignment.sheets))
        model, student = sheet.exercise.learn_solution(assignment.settings), sheet.student
        title = tr("{name} ({id})", name=student.name, id=student.id) if student.id else student.name
        preface = _render_instructions(sheet, assignment.settings)
        worksheet = render_handout(model, title, is_worksheet=True, preface=preface)
        documents.sheets[f"{sheet.stem}.html"] = worksheet.encode()
        documents.solutions[f"{sheet.stem}-solution.html"] = render_handout(model, title, notation=notation).encode()
        key_rows.append(_build_key_row(sheet, model))
    documents.solutions[KEY_FILE] = to_csv(pd.DataFrame(key_rows))
    documents.solutions[RECORD_FILE] = to_record(assignment)
    return documents
