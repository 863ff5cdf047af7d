"""Snapshots that open the Check page at the node where a program failed on a test table."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace

from explorer.check.diagnose.explanations import explain_unknown_cause
from explorer.check.diagnose.mistakes import Mistake
from explorer.check.program.diagnosis import Diagnosis
from explorer.check.program.findings import explain_tree_mistakes
from explorer.check.program.observation import Observation
from explorer.check.program.output import ProgramOutput
from explorer.check.report import CheckReport
from explorer.data.read import read_table
from explorer.data.sources import TableSource
from explorer.data.table import Layout, Roles
from explorer.engine.learn import Model
from explorer.engine.settings import get_default_method
from explorer.language import lazy
from explorer.state.renames import encode_renames
from explorer.state.snapshot import USER_TABLE_KEY, SessionSnapshot, TableSnapshot
from explorer.state.view import View

_FILE_NAME, _VERSION = "failing-table.csv", 1
# Saved work stores these keys, so they must not change.
MISTAKE_BY_KEY = {
    "NAMES_SHIFTED": Mistake.NAMES_SHIFTED,
    "BRANCH_PER_NUMBER": Mistake.BRANCH_PER_NUMBER,
    "LEAVES_SWAPPED": Mistake.LEAVES_SWAPPED,
    "CLASSES_SWAPPED": Mistake.CLASSES_SWAPPED,
    "BRANCHES_SWAPPED": Mistake.BRANCHES_SWAPPED,
    "LEAF_TAKES_RAREST": Mistake.LEAF_TAKES_RAREST,
    "LEAF_TAKES_FIRST": Mistake.LEAF_TAKES_FIRST,
    "LEAF_TAKES_BY_NAME": Mistake.LEAF_TAKES_BY_NAME,
    "LEAF_TAKES_TABLES": Mistake.LEAF_TAKES_TABLE_MAJORITY,
    "WORST_CHOSEN": Mistake.WORST_CHOSEN,
    "NO_MINUS_SIGN": Mistake.NO_MINUS_SIGN,
    "WHOLE_TABLE_SCORED": Mistake.WHOLE_TABLE_SCORED,
    "BRANCHES_ADDED": Mistake.BRANCHES_ADDED,
    "BRANCHES_AVERAGED": Mistake.BRANCHES_AVERAGED,
    "PURE_IS_ONE": Mistake.PURE_IS_ONE,
    "PURE_IS_MINUS_ONE": Mistake.PURE_IS_MINUS_ONE,
    "FIRST_BRANCH_SCORED": Mistake.FIRST_BRANCH_SCORED,
    "FIRST_ATTRIBUTE_WINS": Mistake.FIRST_ATTRIBUTE_WINS,
    "LAST_ATTRIBUTE_WINS": Mistake.LAST_ATTRIBUTE_WINS,
    "MATCHED_IN_ANY_COLUMN": Mistake.MATCHED_IN_ANY_COLUMN,
    "SHARED_LIST": Mistake.SHARED_LIST,
    "NUMERIC_USED_ONCE": Mistake.NUMERIC_USED_ONCE,
    "BINARY_USED_ONCE": Mistake.BINARY_USED_ONCE,
    "STOPS_ONE_EARLY": Mistake.STOPS_ONE_EARLY,
    "COLUMN_SKIPPED": Mistake.COLUMN_SKIPPED,
    "SETTLES_EARLY": Mistake.SEARCH_ENDS_EARLY,
    "ONLY_THE_MEAN": Mistake.ONLY_THE_MEAN,
    "ONLY_THE_MEDIAN": Mistake.ONLY_THE_MEDIAN,
    "SORTED_AS_TEXT": Mistake.SORTED_AS_TEXT,
    "NOT_SORTED": Mistake.NOT_SORTED,
    "CUT_SKIPPED": Mistake.CUT_SKIPPED,
    "CUTS_BETWEEN_ROWS": Mistake.CUTS_BETWEEN_ROWS,
    "SPLIT_INFO_ADDED_UP": Mistake.SPLIT_INFO_ADDED_UP,
    "SPLIT_INFO_OF_VALUES": Mistake.SPLIT_INFO_OF_VALUES,
    "OVER_NODE_ENTROPY": Mistake.OVER_NODE_ENTROPY,
    "NATURAL_LOGARITHMS": Mistake.NATURAL_LOGARITHMS,
    "SHARE_OVER_ROWS": Mistake.FRACTION_OVER_ROWS,
    "ROWS_COUNTED": Mistake.ROWS_COUNTED,
    "WEIGHT_OVERWRITTEN": Mistake.WEIGHT_OVERWRITTEN,
    "GAP_AS_CATEGORY": Mistake.MISSING_AS_CATEGORY,
    "KNOWN_SHARE_FORGOTTEN": Mistake.KNOWN_FRACTION_OMITTED,
    "LAST_BRANCH_SCORED": Mistake.LAST_BRANCH_SCORED,
}
_KEY_BY_MISTAKE = {mistake: key for key, mistake in MISTAKE_BY_KEY.items()}


def _compute_fingerprint(text: str, model: Model) -> str:
    """Hash the tree `text`, the table and the settings: a diagnosis is valid only for those three."""
    data, changes = model.grow_result.data, model.settings.diff_from(type(model.settings)())
    parts = [text.strip(), sorted(changes.items()), data.x.tolist(), data.y.tolist()]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def build_table_snapshot(observation: Observation, diagnosis: Diagnosis, preset: str) -> SessionSnapshot:
    """Build a snapshot that opens the table of `observation`, with the settings that the program follows."""
    data, files, layout = observation.table.data, {_FILE_NAME: observation.table.to_csv().encode()}, Layout(header=True)
    table = read_table(files, layout)
    # Explicit roles: with so few rows, any column could be detected as an identifier.
    roles = Roles(
        data.class_name,
        nominal=tuple(attribute.name for attribute in data.attributes if not attribute.is_numeric),
        numeric=tuple(attribute.name for attribute in data.attributes if attribute.is_numeric),
    )
    settings = diagnosis.convention.apply_changes(observation.settings)
    view = View(USER_TABLE_KEY, roles, preset, settings, method=get_default_method(preset))
    source = TableSource(lazy("Where your program fails"), files, table, table, layout=layout)
    return SessionSnapshot({USER_TABLE_KEY: TableSnapshot(view, source)}, USER_TABLE_KEY)


def build_failure_snapshot(
    output: ProgramOutput, diagnosis: Diagnosis, table_count: int, preset: str
) -> SessionSnapshot:
    difference = output.find_difference(diagnosis.convention)
    record = {
        "version": _VERSION,
        "of": _compute_fingerprint(output.text, output.compare_trees(diagnosis.convention).model),
        "mistakes": [_KEY_BY_MISTAKE[mistake] for mistake in diagnosis.mistakes],
        "tables": table_count,
        "node": difference.submitted_node if difference else 0,
    }
    drafts = {"draft-tree": output.text, "draft-cause": json.dumps(record)}
    if renames := output.names.renames:
        drafts["draft-renames"] = encode_renames(renames, output.table.data)
    return replace(build_table_snapshot(output, diagnosis, preset), page="check", drafts=drafts)


def apply_stored_diagnosis(report: CheckReport, text: str, model: Model, draft: str) -> tuple[CheckReport, int]:
    """Return `report` with the diagnosis in `draft`, if that matches, and the index of the difference to display."""
    with suppress(ValueError, LookupError, TypeError):  # `draft` is empty or corrupt
        record = json.loads(draft)
        if len(model.grow_result.data) < 100 and record["of"] == _compute_fingerprint(text, model):
            index = [difference.submitted_node for difference in report.differences].index(record["node"])
            mistakes = [MISTAKE_BY_KEY[key] for key in record["mistakes"]]
            explanations = explain_tree_mistakes(mistakes, int(record["tables"]))
            explanations = explanations or [explain_unknown_cause(report.differences[index])]
            return replace(report, explanations=explanations), index
    return report, 0
