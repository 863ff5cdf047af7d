"""Spreadsheet formulas, in functions that Excel 2016 and LibreOffice share. Parameters are cell references."""

from explorer.engine.splits.criteria import Measure
from explorer.engine.tree import Condition, format_subset
from explorer.export.workbook.sheet import Cell

_PREFIXES = {"<=": "≤ ", ">": "> ", "!=": "≠ "}


def create_value_cell(condition: Condition, max_values: int | None = None) -> Cell:
    """Return a cell that holds only the value, for formulas to compare with, and displays the operator too.

    A subset's cell is only a label, of at most `max_values` values.
    """
    if isinstance(condition.value, tuple):
        return Cell.from_text(format_subset(condition.value, max_values))
    prefix = f'"{_PREFIXES[condition.operator]}"' if condition.operator in _PREFIXES else ""
    if isinstance(condition.value, float):
        return Cell(condition.value, None, f"{prefix}General", "left")
    return Cell("?" if condition.value is None else condition.value, None, f"{prefix}@", "left")


def build_match(cells: str, operator: str, value: str, has_missing: bool = False) -> str:
    """Return a factor that is 1 where `cells` satisfy the condition, and 0 where they do not or are blank.

    COUNTIFS and `=` are avoided: both ignore letter case, and COUNTIFS reads `>60` or `a*` as a pattern.
    For `in`, `value` is a row of cells, so the factor has a column for each, which `build_count` sums.
    """
    if operator in ("=", "in"):
        return f"EXACT({cells},{value})"
    if operator == "!=":
        return f"NOT(EXACT({cells},{value}))" + (f"*NOT(ISBLANK({cells}))" if has_missing else "")
    return f"({cells}{operator}{value})" + (f"*ISNUMBER({cells})" if has_missing else "")


def build_count(*factors: str | None) -> str:
    return f"SUMPRODUCT({'*'.join(filter(None, factors))})"


def build_impurity(measure: Measure, weights: str, total: str) -> str:
    if measure == Measure.ENTROPY:  # adding 1 to a zero fraction makes its term 0, where LOG(0) is an error
        impurity = f"-SUMPRODUCT({weights}/{total},LOG({weights}/{total}+({weights}=0),2))"
    elif measure == Measure.GINI:
        impurity = f"1-SUMSQ({weights})/{total}^2"
    else:
        impurity = f"1-MAX({weights})/{total}"
    return f"IF({total}=0,0,{impurity})"


def build_gain(impurity_before: str, impurity_after: str, known_share: str | None) -> str:
    decrease = f"{impurity_before}-{impurity_after}"
    return f"{known_share}*({decrease})" if known_share else decrease


def build_ratio(numerator: str, denominator: str) -> str:
    return f"IF({denominator}=0,0,{numerator}/{denominator})"
