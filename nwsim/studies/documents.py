"""The JSON document that a study ends with, and that every view reads.

Its *footing* says what was played: the analysis, box, guesses, seed and command.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nwsim.play.setups import Setup
from nwsim.studies.details import Record, details_of
from nwsim.studies.rows import Row, essence


def about_boxes(setups: Sequence[Setup]) -> Record:
    assumed = dict.fromkeys(key for setup in setups for key in setup.box.assumed)
    return {"box": setups[0].box.name, "assumed": list(assumed)}


def details_of_rows(rows: Iterable[Row]) -> list[Record]:
    return [
        details_of(number, row.tally.counts, row.setup.heroes, row.tally.games)
        for number, row in enumerate(rows)
        if row.tally.counts is not None
    ]


def finished_document(rows: Sequence[Row], extras: Mapping[str, Any], footing: Record) -> Record:
    results = [row.as_json() for row in rows]
    return as_stored({"results": results, **extras, "equal_rows": _equal_rows(rows), **footing})


def unfinished_document(results: Sequence[Record], footing: Record) -> Record:
    """It has the rows so far, and nothing that the analysis would conclude from them."""
    return as_stored({"results": results, "unfinished": True, "equal_rows": [], **footing})


def as_stored(document: Record) -> Record:
    """Just as it would be read back."""
    return json.loads(json.dumps(document))


def _equal_rows(rows: Sequence[Row]) -> list[list[int]]:
    """The groups of rows that are the same game by construction."""
    groups: dict[object, list[int]] = {}
    for number, row in enumerate(rows):
        groups.setdefault(essence(row.setup), []).append(number)
    return [group for group in groups.values() if len(group) > 1]
