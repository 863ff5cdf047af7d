"""The directory that contains pages/ and datasets/."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# They are inside the package in a wheel, and beside it in a clone.
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
