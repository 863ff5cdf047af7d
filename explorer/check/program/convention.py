"""The ways in which a correct program may depart from the requested settings."""

from typing import NamedTuple

from explorer.check.diagnose.candidate_settings import SettingChange
from explorer.engine.settings import Settings


class Convention(NamedTuple):
    changes: tuple[SettingChange, ...] = ()

    def __add__(self, other: Convention) -> Convention:  # type: ignore[override]
        return Convention(tuple(dict(self.changes + other.changes).items()))

    def apply_changes(self, settings: Settings) -> Settings:
        return settings.replace(**dict(self.changes))


NO_CHANGES = Convention()
STOPS_AT_ZERO_GAIN = Convention((("zero_gain", False),))
