"""The final tree's confusion matrix, with a row for each actual class and a column for each predicted one."""

import numpy as np

from explorer.data.dataset import NO_CLASS
from explorer.export.workbook.data_sheet import DataCells
from explorer.export.workbook.formulas import build_count, build_match, build_ratio
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import Text, tr


def write_confusion_matrix(sheet: Sheet, title: Text, rows: DataCells) -> None:
    data, class_count = rows.data, len(rows.data.classes)
    sheet.start_block(tr("{setting}: {value}", setting=tr("Confusion matrix"), value=title))
    matrix, has_class = np.zeros((class_count, class_count)), data.y != NO_CLASS
    np.add.at(matrix, (data.y[has_class], rows.predictions[has_class]), data.weights[has_class])

    columns = range(1, class_count + 1)
    predicted_matches = [build_match(rows.get_prediction(), "=", sheet.get_address(column)) for column in columns]
    diagonal = "+".join(sheet.get_address(column, column) for column in columns)
    total = f"SUM({sheet.get_range(1, class_count, 1, class_count)})"
    weights = rows.get_weight() if data.is_weighted else None
    sheet.add_row(
        [tr("Actual \\ predicted"), *(Cell.from_text(name, "right") for name in (*data.classes, tr("Total")))],
        "heading",
    )
    for name, counts in zip(data.classes, matrix, strict=True):
        actual_match = build_match(rows.get_class(), "=", sheet.get_address(0))
        formulas = (build_count(weights, actual_match, m) if rows.has_formulas else None for m in predicted_matches)
        row_total = Cell.from_weight(counts.sum(), f"SUM({sheet.get_range(1, class_count)})")
        sheet.add_row([name, *map(Cell.from_weight, counts.tolist(), formulas, strict=True), row_total])
    accuracy = Cell.from_rate(matrix.trace() / (matrix.sum() or 1), build_ratio(f"({diagonal})", total))
    sheet.add_row([tr("Accuracy"), *[None] * class_count, accuracy], "total")
