"""Changes to the roles of the current table's columns."""

from dataclasses import replace
from typing import Any

from explorer.data.prepare import PreparedTable, prepare_table
from explorer.data.table import Roles
from explorer.ui.session.session import Session

_NAME_LISTS = ("ignore", "keep", "nominal", "numeric", "date_parts", "day_first", "month_first")


def apply_roles(session: Session, roles: Roles) -> PreparedTable:
    """Raises InputError, and changes nothing, if `roles` are invalid for the current table."""
    prepared = prepare_table(session.source.table, roles)
    session.view.roles, session.view.decision, session.view.rule_step = roles, 0, 0
    return prepared


def reassign_column(roles: Roles, name: str, *fields: str) -> Roles:
    """Return `roles` with the column `name` in the lists `fields` only, and neither binned nor the weight."""
    lists: dict[str, Any] = {
        field: tuple(other for other in getattr(roles, field) if other != name) + (name,) * (field in fields)
        for field in _NAME_LISTS
    }
    bins = tuple(binning for binning in roles.bins if binning.column != name)
    return replace(roles, bins=bins, weight=None if roles.weight == name else roles.weight, **lists)
