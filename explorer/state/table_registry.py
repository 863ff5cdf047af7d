"""Keys, titles and the count limit of a session's uploaded tables and edited copies."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import chain, count

from explorer.data.sources import TableSource
from explorer.language import lazy
from explorer.state.named_tables import is_shareable, load_source
from explorer.state.snapshot import COPY_SUFFIX, USER_TABLE_KEY, TableSnapshot, format_copy_title, get_original_key

MAX_UPLOADED_TABLES = 5


def find_unused_key(base_key: str, used_keys: Collection[str]) -> str:
    """Return a key for a copy if `base_key` is a bundled table or a copy of one, and otherwise for an upload."""
    original_key = get_original_key(base_key)
    prefix = original_key + COPY_SUFFIX if is_shareable(original_key) else USER_TABLE_KEY
    return next(key for number in count(1) if (key := f"{prefix}{number}") not in used_keys)


def register_source(sources: dict[str, TableSource], key: str, source: TableSource) -> None:
    """Store `source` as `sources[key]`, with a title that is unique in `sources`."""
    if key != get_original_key(key):
        title = format_copy_title(load_source(get_original_key(key)).title, key)
    else:
        used_titles = {str(other.title) for other_key, other in sources.items() if other_key != key}
        numbered = (lazy("{title} ({number})", title=source.title, number=number) for number in count(2))
        title = next(title for title in chain([source.title], numbered) if str(title) not in used_titles)
    sources[key] = replace(source, title=title)


def select_keys_to_evict(tables: Mapping[str, TableSnapshot], protected_keys: Collection[str]) -> list[str]:
    """Return the oldest uploads over MAX_UPLOADED_TABLES, excluding `protected_keys` and tables with changes."""
    upload_keys = [key for key in tables if key.startswith(USER_TABLE_KEY)]
    evictable_keys = [key for key in upload_keys if key not in protected_keys and not tables[key].has_changes]
    return evictable_keys[: max(0, len(upload_keys) - MAX_UPLOADED_TABLES)]
