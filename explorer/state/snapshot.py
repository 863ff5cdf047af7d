"""Serializable session state: tables, edits, settings, views and drafts."""

import re
from dataclasses import dataclass, field

from explorer.data.sources import TableSource
from explorer.data.table import Roles
from explorer.engine.settings import PRESETS
from explorer.language import Text, lazy
from explorer.state.named_tables import get_default_preset, is_shareable
from explorer.state.pages import DEFAULT_PAGE
from explorer.state.view import View

USER_TABLE_KEY, COPY_SUFFIX = "yours", "+copy"
UPLOAD_KEYS = ("cases", "test")  # the files uploaded on Predict and Evaluate
# Storage keys of the text that the user has typed, pasted or confirmed.
DRAFT_KEYS = ("draft-tree", "draft-table", "draft-cause", "draft-renames", "draft-ladder", "number")


@dataclass
class TableSnapshot:
    view: View
    source: TableSource | None = None  # None for a table that `load_source` loads by key
    uploads: dict[str, TableSource] = field(default_factory=dict)

    @property
    def has_changes(self) -> bool:
        """Whether it has state that uploading its file again would not restore."""
        view, source = self.view, self.source
        has_roles = view.roles != Roles(view.roles.target, weight=view.roles.weight)
        if has_roles or view.forced or view.settings != PRESETS[get_default_preset(view.table)] or self.uploads:
            return True
        if source is None:
            return False
        is_pasted = not any("." in name for name in source.files)
        return is_pasted or source.table is not source.original or source.validation is not None


@dataclass
class SessionSnapshot:
    tables: dict[str, TableSnapshot]
    table_key: str  # of the current table
    page: str = DEFAULT_PAGE
    drafts: dict[str, str] = field(default_factory=dict)


def get_original_key(key: str) -> str:
    """Return `key` without its copy suffix."""
    return key.partition(COPY_SUFFIX)[0]


def is_valid_table_key(key: str) -> bool:
    stem = re.sub(rf"{re.escape(COPY_SUFFIX)}\d{{1,4}}$", "", key)
    return is_shareable(stem) or bool(re.fullmatch(rf"{USER_TABLE_KEY}\d*", key))


def format_copy_title(title: Text, key: str) -> Text:
    if (number := int(key.partition(COPY_SUFFIX)[2])) == 1:
        return lazy("{title} (edited)", title=title)
    return lazy("{title} (edited {number})", title=title, number=number)
