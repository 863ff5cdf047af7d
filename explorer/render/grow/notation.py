"""The formula notation for a view."""

from explorer.state.named_tables import get_default_notation
from explorer.state.snapshot import get_original_key
from explorer.state.view import View


def get_notation_key(view: View) -> str:
    """An edited copy of a table uses the notation of its original."""
    return view.notation or get_default_notation(get_original_key(view.table))
