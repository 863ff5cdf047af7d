"""Translations of the bundled tables."""

from functools import cache

import numpy as np

from explorer.data.catalogue import CATALOGUE
from explorer.language import get_language
from explorer.state.named_tables import load_source


def find_translation_keys(key: str) -> dict[str, str]:
    """Map each language code to the key of the table with the same rows as `key`."""
    original = CATALOGUE[key].translation_of or key
    return {entry.language: entry.key for entry in CATALOGUE.values() if original in (entry.key, entry.translation_of)}


def get_localized_table_key(key: str) -> str:
    """Return the key of the table's translation into the current language, or `key` if there is none."""
    return find_translation_keys(key).get(get_language().code, key)


@cache
def build_name_translations(translation_key: str, key: str) -> dict[str, str]:
    """Map each column name and value of the table `key` to its counterpart in `translation_key`."""
    table, translated_table = (load_source(table_key).table for table_key in (key, translation_key))
    values = zip(np.ravel(table.cells), np.ravel(translated_table.cells), strict=True)
    return dict(values) | dict(zip(table.names, translated_table.names, strict=True))
