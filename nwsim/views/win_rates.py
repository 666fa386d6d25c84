"""The table of win rates."""

from collections.abc import Sequence

from nwsim.box.components import HEROES
from nwsim.engine.state import ALL_DEAD, OUT_OF_CARDS, STALLED
from nwsim.runs.results import Results, Row
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import assumed_line, decimals_for, percent, settings_text


def win_rate_sheet(results: Results) -> Sheet:
    return [*win_rate_table(results.rows), *footnotes(results)]


def footnotes(results: Results) -> Sheet:
    return [Footnote(f"Seed {results.seed}."), Footnote(assumed_line(results.assumed))]


def win_rate_table(rows: Sequence[Row]) -> Sheet:
    """What all rows share goes in a line above, so that the table fits a narrow terminal."""
    described = [_description(row) for row in rows]
    shared = {
        heading: text
        for heading, text in described[0].items()
        if heading != "players" and all(other[heading] == text for other in described)
    }
    hidden = {*shared, *(["heroes"] if all(map(has_usual_heroes, rows)) else [])}
    labels = [{k: v for k, v in each.items() if k not in hidden} for each in described]
    decimals = decimals_for(min(row.tally.interval[1] - row.tally.interval[0] for row in rows))
    any_stalled = any(row.tally.outcomes[STALLED] for row in rows)
    cells = [
        label | _figures(row, decimals, any_stalled)
        for label, row in zip(labels, rows, strict=True)
    ]
    title = "; ".join(f"{heading}: {text}" for heading, text in shared.items() if text)
    return [title[:1].upper() + title[1:], Table(cells, len(labels[0]), "win rate")]


def has_usual_heroes(row: Row) -> bool:
    return row.setup.heroes == HEROES[: len(row.setup.heroes)]


def _description(row: Row) -> dict[str, str]:
    setup = row.setup
    return {
        "players": str(setup.players),
        "box": setup.variant,
        "set": settings_text(setup.settings),
        "heroes": ", ".join(setup.heroes),
        "policy": setup.team.name,
        "games": f"{row.tally.games:,}",
    }


def _figures(row: Row, decimals: int, with_stalled: bool) -> dict[str, str]:
    tally = row.tally
    low, high = tally.interval
    endings = {"all dead": ALL_DEAD, "out of cards": OUT_OF_CARDS}
    if with_stalled:
        endings["stalled"] = STALLED
    return {
        "win rate": percent(tally.win_rate, decimals),
        "95% interval": f"{low * 100:.{decimals}f}-{high:.{decimals}%}",
        **{name: percent(tally.outcomes[end] / tally.games) for name, end in endings.items()},
        "mean turns": f"{tally.turns / tally.games:.1f}",
        "monsters defeated": f"{tally.monsters_defeated / tally.games:.2f}",
    }
