"""Reading a well-formed CSV file of each common shape, against a bare pandas.read_csv."""

import csv
import io

import numpy as np
import pandas as pd

from benchmarks.measuring import format_duration, format_overhead, measure_seconds, print_heading, print_row
from benchmarks.tables import encode_csv, generate_continuous, generate_nominal
from explorer.data.prepare import prepare_table
from explorer.data.read import read_table


def _print_comparison(name: str, content: bytes, **options: str) -> None:
    read_seconds = measure_seconds(lambda: prepare_table(read_table({"large.csv": content})), budget_seconds=5)
    pandas_seconds = measure_seconds(lambda: pd.read_csv(io.BytesIO(content), **options))
    label, ratio = f"{name}, {len(content) / 1e6:.0f} MB", format_overhead(read_seconds / pandas_seconds, 2)
    print_row(label, format_duration(read_seconds), format_duration(pandas_seconds), ratio)


def benchmark_csv_reading() -> None:
    print_heading("Reading a file", "CSV", "Read and typed", "pandas.read_csv", "Ratio (target 2×)")
    _print_comparison("numbers", encode_csv(generate_continuous(560_000)))
    words = (
        generate_nominal(750_000, 8).iloc[:, :-1].apply(lambda column: column.cat.rename_categories("word {}".format))
    )
    _print_comparison(
        "words, numbers and missing values",
        encode_csv(words.add_prefix("w").join(generate_continuous(750_000, 10, missing_fraction=0.3))),
    )
    _print_comparison("quoted words", words.to_csv(index=False, quoting=csv.QUOTE_ALL).encode())
    _print_comparison(
        "Chinese words", encode_csv(generate_nominal(700_000, 10).apply(lambda column: column.astype("str") + "青绿"))
    )
    commas = generate_continuous(400_000).round(4).to_csv(index=False, sep=";", decimal=",").encode()
    _print_comparison("decimal commas", commas, sep=";", decimal=",")
    numbers = generate_continuous(400_000)
    _print_comparison("spaces between cells", encode_csv(numbers).replace(b",", b" "), sep=" ")
    amounts = numbers.iloc[:, :10].map(lambda number: f"{number * 10_000:,.2f}").assign(label=numbers["label"])
    _print_comparison("thousands separators", encode_csv(amounts), thousands=",")
    percentages = numbers.iloc[:, :10].map("{:.2%}".format).assign(label=numbers["label"])
    _print_comparison("percent signs, which pandas leaves as text", encode_csv(percentages))
    rng = np.random.default_rng(0)
    counts = pd.DataFrame({f"n{index}": rng.integers(10 ** (5 - index % 5), size=900_000) for index in range(15)})
    counts.insert(0, "name", [f"Person {number}" for number in rng.permutation(len(counts))])
    _print_comparison("names and whole numbers", encode_csv(counts))
    _print_comparison("1,500 columns", encode_csv(generate_continuous(6_000, 1_500)))
    _print_comparison("1,000 columns of words", encode_csv(generate_nominal(10_000, 1_000)))
    _print_comparison("a small file of numbers", encode_csv(generate_continuous(6_000)))
