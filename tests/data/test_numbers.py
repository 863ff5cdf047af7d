"""Numbers as many countries write them. Babel, which follows Unicode's locale data, writes the cells."""

import csv
import io
import random

import numpy as np
import pyarrow as pa
import pytest
from babel.numbers import format_currency, format_decimal, format_percent, get_decimal_symbol

from explorer.data.columns.numbers import parse_numbers

CURRENCIES = {
    "en_US": "USD",
    "en_IN": "INR",
    "de_DE": "EUR",
    "de_CH": "CHF",
    "fr_FR": "EUR",
    "es_PE": "PEN",
    "pt_BR": "BRL",
    "sv_SE": "SEK",
    "pl_PL": "PLN",
    "ro_RO": "RON",
    "ru_RU": "RUB",
    "tr_TR": "TRY",
    "id_ID": "IDR",
    "vi_VN": "VND",
    "zh_CN": "CNY",
    "ja_JP": "JPY",
    "he_IL": "ILS",
}
STYLES = {
    "grouped": lambda value, locale: format_decimal(value, locale=locale),
    "percent": lambda value, locale: format_percent(round(value / 100, 4), locale=locale, decimal_quantization=False),
    "money": lambda value, locale: format_currency(
        value, CURRENCIES[locale], locale=locale, format_type="accounting", currency_digits=False
    ),
}


def generate_amounts(seed, count):
    rng = random.Random(seed)
    return [round(rng.choice([-1, 1, 1]) * 10 ** rng.uniform(-1, 7), 2) for _ in range(count)]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("locale", CURRENCIES)
def test_a_column_as_a_country_writes_it(locale, style, load, decode_columns):
    values = generate_amounts(locale, 150)
    values[17] = values[140] = None
    text = io.StringIO()
    rows = [["" if value is None else STYLES[style](value, locale), "pq"[row % 2]] for row, value in enumerate(values)]
    csv.writer(text, delimiter=";" if get_decimal_symbol(locale) == "," else ",").writerows([["x", "class"], *rows])
    assert decode_columns(load(text.getvalue()).dataset)["x"] == values


@pytest.mark.parametrize(("decimal", "locale"), [(".", "en_US"), (",", "de_DE")])
def test_each_cell_keeps_its_digits_among_words_nulls_and_slices(decimal, locale):
    rng = random.Random(0)
    invalid_cells = [None, "", "no 7", "1,2,3", "1.2.3", "青绿5", "0,123,456", "2024-01-02", "5²"]
    cells = [(STYLES["money"](value, locale), value) for value in generate_amounts(1, 300)]
    cells += [(cell, np.nan) for cell in invalid_cells * 5]
    rng.shuffle(cells)
    texts, values = zip(*cells, strict=True)
    column = pa.chunked_array([texts[:100], [], texts[100:]], pa.string())
    for _ in range(40):
        start = rng.randrange(len(cells))
        end = start + rng.choice([0, 1, 20, 21, 200])
        np.testing.assert_array_equal(parse_numbers(column[start:end], decimal).values, values[start:end])


def test_a_leading_zero_shows_the_decimal_mark_whatever_ends_the_cell_before():
    assert parse_numbers(pa.array(["1,255", "0,125"])).values.tolist() == [1.255, 0.125]


@pytest.mark.parametrize("decimal", ".,")
def test_any_mix_of_separators_is_parsed_or_skipped(decimal):
    pieces = ["0", "1", "23", "456", *".,.,,' -+($%)５٣٫", "e5", "Rs.", "EUR"]
    rng = random.Random(2)
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 6))).strip() for _ in range(20_000)]
    values = parse_numbers(pa.array(texts), decimal).values
    integers = [(value, int(text)) for text, value in zip(texts, values, strict=True) if text.isdigit()]
    assert len(integers) > 100
    assert all(value == expected for value, expected in integers)
