"""The reading options of a training table, which are reused to read new cases."""

from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from explorer.data.conversions import to_text_array
from explorer.data.dataset import Dataset
from explorer.data.table import DEFAULT_MISSING, TEXT, DecimalMark, Layout, Roles, Table


@dataclass(frozen=True)
class Conventions:
    missing: tuple[str, ...] = DEFAULT_MISSING
    exact: tuple[str, ...] = ()
    decimal: DecimalMark | None = None  # the user's override
    table_decimal: DecimalMark = "."  # the default for cases whose decimal mark is ambiguous
    has_header: bool = True
    encoding: str = "UTF-8"
    weight: str | None = None
    class_type: str = "str"  # Python type name: str, int, float or bool

    @classmethod
    def from_table(cls, table: Table, roles: Roles, data: Dataset) -> Self:
        has_header, encoding = table.layout.header is not False, table.layout.encoding or "UTF-8"
        return cls(roles.missing, roles.exact, roles.decimal, table.decimal, has_header, encoding, data.weight_name)

    @property
    def roles(self) -> Roles:
        return Roles(missing=self.missing, exact=self.exact, decimal=self.decimal)

    def build_training_stub(self, data: Dataset) -> Table:
        """Build a substitute for the training table: its column names, with every nominal value in one column."""
        names = [data.class_name, *(attribute.name for attribute in data.attributes)]
        names = list(dict.fromkeys(names + data.list_source_names(names)))
        values = [*data.classes, *(value for attribute in data.attributes for value in attribute.values or ())]
        columns = [to_text_array(values), *[pa.nulls(len(values), TEXT)] * (len(names) - 1)]
        layout = Layout(header=self.has_header, encoding=self.encoding)
        return Table("", pa.table(columns, names), layout=layout, decimal=self.table_decimal)
