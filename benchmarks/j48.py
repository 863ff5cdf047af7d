"""Weka's J48 as a baseline."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

_DIRECTORY = Path(__file__).parent


def _write_arff(frame: pd.DataFrame, path: Path) -> None:
    lines, columns = ["@relation timed"], {}
    for index, (_, column) in enumerate(frame.items()):
        is_nominal = isinstance(column.dtype, pd.CategoricalDtype)
        kind = "{" + ",".join(map(str, range(len(column.cat.categories)))) + "}" if is_nominal else "numeric"
        lines.append(f"@attribute a{index} {kind}")
        values = column.cat.codes.where(column.notna()) if is_nominal else column
        columns[str(index)] = pa.array(values).cast(pa.string()).fill_null("?")
    with path.open("wb") as file:
        file.write("\n".join([*lines, "@data\n"]).encode())
        csv.write_csv(pa.table(columns), file, csv.WriteOptions(include_header=False, quoting_style="none"))


def _find_weka_jar() -> str | None:
    """Return the path of weka.jar, or None if it or Java is missing."""
    jar = os.environ.get("WEKA_JAR") or next((_DIRECTORY.parent / ".venv" / "weka").rglob("weka.jar"), None)
    return str(jar) if jar and shutil.which("java") else None


def build_j48_command(frame: pd.DataFrame, directory: Path) -> list[str] | None:
    """Write `frame` to `directory`, and return Weka's command that prints its tree, or None without Weka."""
    if not (jar := _find_weka_jar()):
        return None
    _write_arff(frame, path := directory / "table.arff")
    return ["java", f"-DWEKA_HOME={directory}", "-cp", jar, "weka.classifiers.trees.J48", "-t", str(path), "-no-cv"]


def time_j48(frame: pd.DataFrame) -> tuple[float, int] | None:
    """Return (seconds, node count), or None without Java or weka.jar."""
    if not (jar := _find_weka_jar()):
        return None
    with tempfile.TemporaryDirectory() as directory:
        _write_arff(frame, path := Path(directory) / "timed.arff")
        command = ["java", "-Xss512m", "-Xmx8g", "-cp", jar, str(_DIRECTORY / "TimeJ48.java"), str(path)]
        seconds, nodes = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    return float(seconds), int(nodes)
