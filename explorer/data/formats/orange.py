"""Orange's flags, which give each column's type and role: `cD#play`, or two rows under the names."""

import re
from dataclasses import replace

from explorer.data.formats.header import Header, make_unique_names
from explorer.data.table import Declaration, DeclaredKind, Table
from explorer.language import lazy

_FLAGGED_NAME = re.compile(r"(?=\w)([cmiw]?)([CDST]?)#(\S.*)")
_TYPE = re.compile(r"c|continuous|d|discrete|s|string|t|time")
_ROLE = re.compile(r"(c|class|m|meta|i|ignore|w|weight)?(?: ?\S+=\S*)*")
_KINDS: dict[str, DeclaredKind] = {"C": "numeric", "D": "nominal", "S": "string", "T": "date"}
_KINDS |= {"m": "ignore", "i": "ignore", "w": "weight"}


def _parse_type_flag(cell: str, may_list_values: bool) -> str:
    if _TYPE.fullmatch(cell):
        return cell[0].upper()
    return "D" if may_list_values and " " in cell else ""


def parse_orange_header(head: list[list[str]], has_roles: bool) -> Header | None:
    """Combine the rows of names, types and roles into flagged names, or return None. The roles may be empty."""
    if len(head) < 3:
        return None
    has_class_role = "class" in head[2]
    types = [_parse_type_flag(cell, has_class_role) for cell in head[1]]
    roles = [_ROLE.fullmatch(cell if has_roles else "") for cell in head[2]] if any(types) else []
    flags = [(role[1] or "")[:1] for role in roles if role]
    if 2 * types.count("") >= len(types) or len(flags) < len(roles) or all(flags):
        return None
    prefixes = [flag + kind for flag, kind in zip(flags, types, strict=True)]
    names = [f"{prefix}#{name}" if prefix else name for prefix, name in zip(prefixes, head[0], strict=True)]
    return Header(0, 3 if has_roles else 2, names)


def apply_orange_flags(table: Table) -> Table:
    """Remove the flags from the column names, and turn them into declarations."""
    flags = [_FLAGGED_NAME.fullmatch(name) for name in table.names]
    if not any(flags):
        return table
    names, _ = make_unique_names([flag[3] if flag else name for flag, name in zip(flags, table.names, strict=True)])
    flagged = {name: flag for name, flag in zip(names, flags, strict=True) if flag}
    kinds = {name: _KINDS.get(flag[1]) or _KINDS.get(flag[2]) for name, flag in flagged.items()}
    return replace(
        table,
        cells=table.cells.rename_columns(names),
        declarations={name: Declaration(kind) for name, kind in kinds.items() if kind},
        target=next((name for name, flag in flagged.items() if flag[1] == "c"), None),
        notes=(*table.notes, lazy("The columns have the types and roles that Orange's flags give them.")),
    )
