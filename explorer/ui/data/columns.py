"""The Data page's Columns tab: the role and order of each column."""

from dataclasses import replace
from functools import partial

from explorer.data.columns.cells import Cells
from explorer.data.columns.column import Column
from explorer.data.columns.dates import looks_like_dates
from explorer.data.columns.inference import is_mostly_numeric
from explorer.data.prepare import NumericClassError
from explorer.errors import InputError
from explorer.language import lazy, tr
from explorer.render.data.columns import ROLE_TITLES
from explorer.render.data.screen import render_columns_screen
from explorer.ui.common.components import render_caption, render_markup
from explorer.ui.common.widgets import render_pagination
from explorer.ui.data.bins import open_bin_editor
from explorer.ui.data.codes import render_all_nominal_toggle
from explorer.ui.data.dates import use_date_parts
from explorer.ui.data.roles import apply_roles, reassign_column
from explorer.ui.data.source import change_roles
from explorer.ui.session import results
from explorer.ui.session.session import Session

_COLUMNS_PER_PAGE = 20


def _set_role(session: Session, column: Column, role: str, class_name: str) -> None:
    name, roles = column.name, replace(session.view.roles, target=class_name)
    session.inputs.date_question = None
    try:
        if role == "binned":
            open_bin_editor(session, name, roles)
        elif name == class_name and not (role == "nominal" and column.bins):
            if role != "class":
                session.notices.add_error(lazy("Make another column the class first."))
        elif role == "date":
            use_date_parts(session, name)
        elif role == "class":
            keeps_type = column.bins or name in roles.nominal
            apply_roles(session, replace(roles if keeps_type else reassign_column(roles, name), target=name))
        elif role == "weight":
            apply_roles(session, replace(reassign_column(roles, name), weight=name))
        else:
            apply_roles(session, reassign_column(roles, name, "ignore" if role == "excluded" else role))
    except NumericClassError:
        open_bin_editor(session, name, replace(roles, target=name))
    except InputError as error:
        session.notices.add_error(error)


def _list_roles(session: Session, column: Column) -> list[str]:
    """Return the roles to offer for `column`: bins and a weight need numbers, and date parts need dates."""
    table, roles = session.source.table, session.view.roles
    is_numeric_class = (
        column.role == "class"
        and len(results.get_dataset(session).classes) > 2
        and is_mostly_numeric(Cells(table, column.name, roles))
    )
    is_offered = {
        "binned": column.role == "numeric" or column.bins or is_numeric_class,
        "date": column.role == "date" or (column.role != "class" and looks_like_dates(table, column.name, roles)),
        "weight": column.role in ("numeric", "weight"),
    }
    return [role for role in ROLE_TITLES if is_offered.get(role, True)]


def render_columns_tab(session: Session) -> None:
    roles, data = session.view.roles, results.get_dataset(session)
    columns_by_name = {column.name: column for column in results.get_prepared_table(session).columns}
    columns = [columns_by_name[name] for name in dict.fromkeys([*roles.order, *columns_by_name])]

    def set_role(argument: str) -> None:
        index, role = argument.split(":")
        _set_role(session, columns[int(index)], role, data.class_name)

    def move_column(argument: str) -> None:
        index, offset = map(int, argument.split(":"))
        names = [column.name for column in columns]
        names.insert(max(0, index + offset), names.pop(index))
        change_roles(session, order=tuple(names), target=data.class_name)

    render_all_nominal_toggle(session)
    page = render_pagination("columns-page", len(columns), _COLUMNS_PER_PAGE)
    screen = render_columns_screen(data, columns, page, partial(_list_roles, session))
    render_markup("columns", screen, actions={"role": set_role, "move": move_column})
    render_caption(tr("When attributes tie, the earlier column wins."))
