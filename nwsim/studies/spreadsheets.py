"""A table as a CSV file that a spreadsheet opens as it is meant."""

import csv
import io
from collections.abc import Mapping, Sequence

from nwsim.language import number

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    """Where the decimal mark is a comma, Excel expects semicolons between the columns."""
    columns, text = dict.fromkeys(key for row in rows for key in row), io.StringIO()
    delimiter = ";" if "," in number(0.5) else ","
    writer = csv.DictWriter(text, list(columns), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def _cell(value: object) -> object:
    """A spreadsheet would run a name that looks like a formula."""
    if isinstance(value, float):
        return number(value)
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
