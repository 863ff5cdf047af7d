"""The catalogue of bundled tables."""

import tomllib
from dataclasses import dataclass, replace
from typing import Any, Literal

from explorer.data.table import Declaration, Table
from explorer.language import Message, Sentence, lazy
from explorer.paths import ROOT

DATASETS_DIRECTORY = ROOT / "datasets"
TRANSLATED_FIELDS = ("title", "question", "cases", "teaches", "credit")
_FIELDS_BY_KEY = tomllib.loads((DATASETS_DIRECTORY / "catalogue.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class BundledTable:
    """One table of catalogue.toml, whose keys are the field names."""

    key: str
    title: Message
    question: Message
    cases: Sentence  # has the placeholder {count}
    file: str
    preset: Literal["c45", "textbook", "id3", "cart"]
    teaches: Message
    credit: Message
    source: str
    terms: str  # of use
    validation: str | None = None
    target: str | None = None  # the class column, if it is not the last
    weight: str | None = None
    notation: str = "plain"
    language: str = "en"  # of the column names and values
    translation_of: str | None = None  # key of the table with the same rows in another language

    def apply_roles(self, table: Table) -> Table:
        """Declare this entry's class and weight columns in `table`, as if its file had named them."""
        if self.target in table.names:
            table = replace(table, target=self.target)
        if self.weight and self.weight in table.names:
            table = replace(table, declarations={**table.declarations, self.weight: Declaration("weight")})
        return table

    def read_files(self) -> dict[str, bytes]:
        return _read_dataset_file(self.file)

    def read_validation_files(self) -> dict[str, bytes] | None:
        return _read_dataset_file(self.validation) if self.validation else None


def _read_dataset_file(file: str) -> dict[str, bytes]:
    return {file: (DATASETS_DIRECTORY / file).read_bytes()}


def _build_entry(key: str, fields: dict[str, Any]) -> BundledTable:
    if original_key := fields.get("translation_of"):
        fields = _FIELDS_BY_KEY[original_key] | {"language": "en"} | fields
    fields = fields | {name: lazy(fields[name]) for name in TRANSLATED_FIELDS}
    return BundledTable(key, **fields)


CATALOGUE: dict[str, BundledTable] = {key: _build_entry(key, fields) for key, fields in _FIELDS_BY_KEY.items()}
