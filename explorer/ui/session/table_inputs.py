"""Page state that belongs to one table and is not part of its View."""

from dataclasses import dataclass, field

import pandas as pd

from explorer.check.report import CheckReport
from explorer.data.sources import TableSource
from explorer.data.table import Layout, Table
from explorer.engine.learn import GrowResult
from explorer.engine.tree import Condition, Tree
from explorer.language import Text
from explorer.state.history import EditHistory
from explorer.state.request_slot import RequestSlot

type UploadSlot = RequestSlot[dict[str, bytes], TableSource]  # the payload is file contents by name


@dataclass(eq=False)
class PendingImport:
    """An uploaded or pasted table whose layout and class are not confirmed yet."""

    files: dict[str, bytes]
    layout: Layout = field(default_factory=Layout)
    target: str | None = None
    use_count_column: bool = False  # use the detected count column as the weight


@dataclass
class BinEditor:
    """The open bin editor. A text of None means that its input displays the current bins."""

    column: str
    edges_text: str | None = None
    names_text: str | None = None
    error: Text | None = None


@dataclass(slots=True)
class TableInputs:
    """A selection that is valid for one result only is a dict with that result as its single key."""

    # Menus
    include_rows: bool = False  # in the interactive page
    download: RequestSlot[tuple[GrowResult, str], None] = field(default_factory=RequestSlot)  # the str is a file suffix
    # Prune
    validation_error: Text | None = None
    compared_grow_result: GrowResult | None = None  # the large tree for which every pruning method was requested
    focus: tuple[int | None, tuple[Condition, ...]] = (None, ())  # `View.node` and the path to that node
    # Predict
    row_number: int = 1
    cases_upload: UploadSlot = field(default_factory=RequestSlot)
    # Evaluate
    test_upload: UploadSlot = field(default_factory=RequestSlot)
    confirmed_job_hashes: set[int] = field(default_factory=set)  # slow evaluations that the user has started
    # Check
    number_text: str = ""
    number_tree: Tree | None = None  # the tree that `number_node` and `number_attribute` index
    number_node: int = 0
    number_attribute: int = 0
    difference_index: dict[CheckReport, int] = field(default_factory=dict)
    program_table_index: int | None = None
    # Lessons
    renames_error: Text | None = None
    # Data
    pending_import: PendingImport | None = None
    bin_editor: BinEditor | None = None
    date_question: tuple[str, Text] | None = None  # a column with an ambiguous date order, and the question
    history: EditHistory = field(default_factory=EditHistory)
    editor: tuple[str, pd.DataFrame, Table | None] | None = None  # widget key, initial cells, resulting table
    blanked_cells: dict[Table, dict[tuple[int, str], str]] = field(default_factory=dict)  # text by row and column
    blank_percent: int = 10
    blank_seed: int = 0

    @classmethod
    def from_uploads(cls, uploads: dict[str, TableSource]) -> TableInputs:
        """`uploads` is a `TableSnapshot.uploads`, keyed by UPLOAD_KEYS."""
        return cls(cases_upload=RequestSlot(uploads.get("cases")), test_upload=RequestSlot(uploads.get("test")))

    def to_uploads(self) -> dict[str, TableSource]:
        uploads = {"cases": self.cases_upload.result, "test": self.test_upload.result}
        return {key: source for key, source in uploads.items() if source}
