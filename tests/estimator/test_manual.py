import doctest

from explorer.paths import ROOT


def test_the_documented_examples_run():
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    manual = str(ROOT / "docs" / "python.md")
    result = doctest.testfile(manual, module_relative=False, optionflags=flags, encoding="utf-8")
    assert result.attempted and not result.failed
