"""Tables that can be loaded from their key alone: bundled tables and exercises."""

from dataclasses import replace
from functools import lru_cache

from explorer.data.catalogue import CATALOGUE
from explorer.data.read import read_table
from explorer.data.sources import TableSource
from explorer.data.table import Layout, Table
from explorer.engine.settings import PRESETS, Settings
from explorer.lessons.exercises.exercise import Exercise


def is_shareable(key: str) -> bool:
    return key in CATALOGUE or Exercise.from_key(key) is not None


def get_default_preset(key: str) -> str:
    """Return the preset of the table's book or exercise, or "c45" for a user's table."""
    if key in CATALOGUE:
        return CATALOGUE[key].preset
    return exercise.preset if (exercise := Exercise.from_key(key)) else "c45"


def get_default_settings(key: str) -> Settings:
    """Return the default preset's settings, or an exercise's, which may have another criterion."""
    return exercise.settings if (exercise := Exercise.from_key(key)) else PRESETS[get_default_preset(key)]


def get_default_notation(key: str) -> str:
    return CATALOGUE[key].notation if key in CATALOGUE else "plain"


def apply_bundled_roles(key: str, table: Table) -> Table:
    """Set the class and weights of the bundled table `key` on `table`, whatever layout it was read with."""
    return CATALOGUE[key].apply_roles(table) if key in CATALOGUE else table


@lru_cache(maxsize=256)
def load_source(key: str) -> TableSource:
    if exercise := Exercise.from_key(key):
        source = TableSource.from_files(exercise.title, {f"{key}.csv": exercise.generate_csv()})
    else:
        entry = CATALOGUE[key]
        files = entry.read_files()
        table = entry.apply_roles(read_table(files))
        source = TableSource(entry.title, files, table, table).with_validation(entry.read_validation_files() or {})
    return replace(source, is_shared=True)


def reread_source(key: str, layout: Layout) -> TableSource:
    """Read the table of `load_source(key)` again with `layout`. Its validation cases stay as they are."""
    source = load_source(key)
    table = apply_bundled_roles(key, read_table(source.files, layout))
    return replace(source, original=table, table=table, layout=layout, is_shared=False)
