"""A table with the files that it was read from, and its validation cases."""

from dataclasses import dataclass, field, replace

from explorer.data.cases import encode_evaluation_cases, read_cases
from explorer.data.dataset import Dataset
from explorer.data.read import read_table
from explorer.data.table import DEFAULT_LAYOUT, Layout, Roles, Table
from explorer.language import Text


@dataclass(frozen=True, eq=False)
class TableSource:
    """A table, with what is needed to read it again or to undo its edits."""

    title: Text
    files: dict[str, bytes] = field(repr=False)
    original: Table
    table: Table
    validation: Table | None = None
    validation_files: dict[str, bytes] = field(default_factory=dict, repr=False)
    layout: Layout = DEFAULT_LAYOUT  # the user's overrides
    is_shared: bool = False  # all clients use this object, so its trees and screens are cached once

    @classmethod
    def from_files(cls, title: Text, files: dict[str, bytes], layout: Layout = DEFAULT_LAYOUT) -> TableSource:
        table = read_table(files, layout)
        return cls(title, files, table, table, layout=layout)

    def with_validation(self, files: dict[str, bytes]) -> TableSource:
        """Return a copy with validation cases read from `files`, or with none if `files` is empty."""
        return replace(self, validation=read_cases(files, self.table) if files else None, validation_files=files)

    def encode_validation(self, data: Dataset, roles: Roles) -> Dataset | None:
        return encode_evaluation_cases(self.validation, data, roles).dataset if self.validation else None
