"""A sweep: a table for one key, and a grid for two."""

from typing import NamedTuple

from nwsim.errors import Option
from nwsim.views.labels import Record, shared_text, short_names
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.win_rates import win_rate_table
from nwsim.views.wording import percent, settings_text, value_text

MOST_REASONS_SHOWN = 12


class Panel(NamedTuple):
    """The cells of one player count, variant and policy, by the texts of their values."""

    name: str
    cells: dict[tuple[str, ...], Record]  # an impossible one has no win rate


def panels(document: Record) -> list[Panel]:
    keys, cells = list(document["vary"]), [*document["results"], *document["impossible"]]
    found: dict[str, Panel] = {}
    for name, cell in zip(short_names(cells, keys), cells, strict=True):
        place = tuple(value_text(cell["set"][key]) for key in keys)
        found.setdefault(name, Panel(name, {})).cells[place] = cell
    return list(found.values())


def axis_texts(document: Record) -> list[list[str]]:
    return [[value_text(value) for value in values] for values in document["vary"].values()]


def sweep_sheet(document: Record) -> Sheet:
    keys, rows = list(document["vary"]), document["results"]
    if len(keys) == 1:
        return [*win_rate_table(document, rows, keys), *impossible_lines(document)]
    down, across = axis_texts(document)
    sheet: list[Table | Footnote | str] = [f"Win rates. Down: {keys[0]}. Across: {keys[1]}.", ""]
    for name, cells in panels(document):
        grid = [{" ": y, **{x: _cell_text(cells[y, x]) for x in across}} for y in down]
        sheet += [name, Table(grid, 1)]
    widest = max(row["ci_high"] - row["ci_low"] for row in rows) / 2
    note = f"With {shared_text(rows, keys)}. Each 95% interval is within {100 * widest:.1f} points."
    return [*sheet, *impossible_lines(document), Footnote(note)]


def _cell_text(cell: Record) -> str:
    return percent(cell["win_rate"]) if "win_rate" in cell else "impossible"


def impossible_lines(document: Record) -> list[str]:
    places: dict[str, dict[str, None]] = {}
    for cell in document["impossible"]:
        places.setdefault(cell["reason"], {})[settings_text(cell["set"])] = None
    lines = [
        f"Impossible: {first}{f' and {len(others)} more' * bool(others)}: {reason}"
        for reason, (first, *others) in places.items()
    ]
    more = len(lines) - MOST_REASONS_SHOWN
    return lines[:MOST_REASONS_SHOWN] + [f"... and {more} more reasons; see {Option('json')}."] * (
        more > 0
    )


def sweep_findings(document: Record) -> list[str]:
    keys, sentences = list(document["vary"]), []
    for name, cells in panels(document):
        if played := [cell for cell in cells.values() if "win_rate" in cell]:
            ends = (pick(played, key=lambda cell: cell["win_rate"]) for pick in (min, max))
            low, high = (
                f"{percent(cell['win_rate'])} at {settings_text({k: cell['set'][k] for k in keys})}"
                for cell in ends
            )
            sentences.append(f"{name}: the win rate runs from {low} to {high}.")
    return sentences + impossible_lines(document)
