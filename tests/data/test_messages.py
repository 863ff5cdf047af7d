"""Notes and errors are translated when they are displayed, not when the file is read."""

import pickle
from gettext import NullTranslations

import pytest

from explorer.errors import InputError
from explorer.language import Language, use_language


class BracketedTranslations(NullTranslations):
    def gettext(self, message):
        return f"[{message}]"

    def ngettext(self, one, many, count):
        return f"[{super().ngettext(one, many, count)}]"


BRACKETED_LANGUAGE = Language("xx", "en_GB", BracketedTranslations())
IRREGULAR_CSV = "Survey,,,\nid,size,answer,class\n1,3,Yes,a\n2,NA,yes,b\n3,7O,no,a\n4,9,no,\n5,3,no,b\n"


def test_notes_follow_the_language_of_their_reader(load):
    with use_language(BRACKETED_LANGUAGE):
        notes = pickle.loads(pickle.dumps(load(IRREGULAR_CSV).notes))
        assert len(notes) == 7
        assert all(str(note).startswith("[") for note in notes)
    assert not any("[" in str(note) for note in notes)


def test_an_error_follows_the_language_of_its_reader(load):
    with pytest.raises(InputError) as caught:
        load("size,class\n")
    assert str(caught.value).startswith('"table.csv" ')
    with use_language(BRACKETED_LANGUAGE):
        assert str(caught.value).startswith('[["table.csv"] ')
