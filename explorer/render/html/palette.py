"""The colour palette, legible on both light and dark backgrounds."""

import colorsys
from collections.abc import Sequence
from functools import lru_cache
from itertools import count

# Based on Okabe and Ito's colour-blind-safe set. Violet is reserved for the current node.
_CLASS_COLOURS = ("#2a7fc4", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#a39b12", "#8a6248")
ACCENT = "#8352ea"
UNKNOWN = "#e5326e"
NEUTRAL = "#8892a0"
INK = "#1d2330"
_GOLDEN_RATIO = 0.618034

# Common names of two opposite classes. Positive labels are always blue, and negative labels orange.
_POSITIVE_LABELS = (
    "yes,y,true,t,1,+,good,pass,positive,tested_positive,play,是,好,好瓜,玩,有,ja,sí,si,sim,oui,ya,да,evet"
)
_NEGATIVE_LABELS = (
    "no,n,false,f,0,-,bad,fail,negative,tested_negative,don't play,否,坏,坏瓜,不玩,无,nein,não,non,tidak,нет,hayır"
)
_PREFERRED_INDEX = dict.fromkeys(_POSITIVE_LABELS.split(","), 0) | dict.fromkeys(_NEGATIVE_LABELS.split(","), 1)


def get_class_colour(classes: Sequence[str], label: int) -> str:
    return _assign_colours(tuple(classes))[label]


@lru_cache(maxsize=256)
def _assign_colours(classes: tuple[str, ...]) -> list[str]:
    """Assign by class name only, so that row order does not affect the colours."""
    indices: dict[str, int] = {}
    for name in sorted(classes):
        if (preferred := _PREFERRED_INDEX.get(name.casefold())) is not None and preferred not in indices.values():
            indices[name] = preferred
    free_indices = (index for index in count() if index not in indices.values())
    for name in sorted(set(classes) - indices.keys()):
        indices[name] = next(free_indices)
    return [_generate_colour(indices[name]) for name in classes]


def _generate_colour(index: int) -> str:
    if index < len(_CLASS_COLOURS):
        return _CLASS_COLOURS[index]
    channels = colorsys.hls_to_rgb(index * _GOLDEN_RATIO % 1, (0.42, 0.55, 0.66)[index % 3], 0.5)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def blend_with_white(colour: str, strength: float = 0.2) -> str:
    return "#" + "".join(f"{round(255 - (255 - channel) * strength):02x}" for channel in bytes.fromhex(colour[1:]))
