"""Find and read the column of case weights."""

import re

import numpy as np

from explorer.data.columns.cells import Cells
from explorer.data.columns.identifiers import normalize_name
from explorer.data.dataset import Floats
from explorer.data.table import Roles, Table
from explorer.errors import InputError
from explorer.language import Message, NumericText, format_list, lazy, lazyn, quote_text

_MAX_WEIGHT = 10**12  # so that a sum of weights keeps its decimals
_COUNT_NAME = re.compile(
    r"((case|row|sample) )?(counts?|weights?)|cnt|wt|freq|frequency|n|((n|no|num|number)( of)? )?cases"
    r"|jumlah|frekuensi|anzahl|häufigkeit|effectifs?|fréquence|frecuencia|frequência|recuento|частота"
    r"|计数|频数|频次|人数|权重|样本数|計數|頻數|人數|權重|度数|件数|빈도"
)


def _has_other_role(name: str, roles: Roles) -> bool:
    names = (roles.target, *roles.ignore, *roles.keep, *roles.nominal, *roles.numeric, *roles.date_parts)
    return name in names or roles.get_binning(name) is not None


def resolve_weight_column(table: Table, roles: Roles) -> str | None:
    """Return `roles.weight`, or else the weight column that the file declares."""
    declared_names = (name for name, column in table.declarations.items() if column.kind == "weight")
    declared_name = next((name for name in declared_names if not _has_other_role(name, roles)), None)
    if roles.weight and table.weights is not None:
        message = lazy("{name} cannot be the weight, as the file already gives each row one.")
        raise InputError(message.fill(name=quote_text(roles.weight)))
    if roles.weight and declared_name not in (None, roles.weight):
        message = lazy("{name} cannot be the weight, as {other} already is; ignore that column first.")
        raise InputError(message.fill(name=quote_text(roles.weight), other=quote_text(str(declared_name))))
    return roles.weight or declared_name


def suggest_weight_column(table: Table, roles: Roles) -> str | None:
    """Return a column that may hold counts. It needs confirmation, since `weight` is as often in kilograms."""
    if table.weights is not None or resolve_weight_column(table, roles):
        return None
    for name in table.names:
        if _COUNT_NAME.fullmatch(normalize_name(name)) and name != table.target and not _has_other_role(name, roles):
            cells = Cells(table, name, roles)
            counts = cells.numbers.values[cells.is_known]
            if (counts >= 0).all() and (counts > 1).any() and cells.has_only_integers():
                return name
    return None


def compute_weight_scale(weights: Floats) -> float:
    """The factor that raises the mean of the non-zero `weights` to 1, or 1 if that mean is no lower.

    A weight counts as that many cases, so weights that sum to 1, as in boosting, would give a single leaf.
    """
    factor = np.count_nonzero(weights) / float(weights.sum()) if weights.any() else 1.0
    return max(1.0, float(f"{factor:.14g}"))  # without the sum's rounding error, so that 0.1 becomes exactly 1


def read_weights(cells: Cells) -> tuple[Floats, list[Message]]:
    """Return each row's weight, with notes. A missing weight is 1, as in an ARFF file."""
    values, name = cells.numbers.values, quote_text(cells.name)
    for is_invalid, message in (
        (cells.is_word, lazy("Row {row} has {text} under {name}, but a weight must be a number.")),
        (values < 0, lazy("Row {row} has {text} under {name}, but a weight must be 0 or more.")),
        (values > _MAX_WEIGHT, lazy("Row {row} has {text} under {name}, but a weight must be at most {limit}.")),
    ):
        if is_invalid.any():
            row, text = str(cells.expand_to_rows(is_invalid).argmax() + 1), quote_text(cells.get_first_text(is_invalid))
            raise InputError(message.fill(row=row, text=text, name=name, limit=_MAX_WEIGHT))
    weights, notes = cells.expand_to_rows(values), cells.to_numbers()[1]
    is_known = ~np.isnan(weights)
    if (factor := compute_weight_scale(weights[is_known])) > 1:
        note = lazy("The weights in {name} average less than 1, so they are multiplied by {factor}.")
        notes.append(note.fill(name=name, factor=NumericText(f"{factor:.6g}")))
    weights = np.where(is_known, weights * factor, 1.0)
    if len(missing_rows := np.flatnonzero(~is_known)):
        note = lazyn(
            "Row {rows} has no {name}, so it counts once.",
            "Rows {rows} have no {name}, so each counts once.",
            len(missing_rows),
        )
        first_rows = [str(row + 1) for row in missing_rows[:3]]
        notes.append(note.fill(name=name, rows=format_list(first_rows, total=len(missing_rows))))
    return weights, notes
