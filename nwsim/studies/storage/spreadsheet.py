"""The summary as CSV."""

import csv
import io
import json

from nwsim.studies.details import Record
from nwsim.studies.results import flat_row

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def summary_csv(document: Record) -> str:
    rows = [
        {**flat_row(row), "set": json.dumps(row["set"], ensure_ascii=False)}
        for row in document["results"]
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*rows[0], "assumed"], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        row["assumed"] = " ".join(document["assumed"])
        writer.writerow({key: _cell(value) for key, value in row.items()})
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run a name that looks like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
