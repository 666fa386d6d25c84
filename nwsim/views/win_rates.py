"""The table of win rates."""

from collections.abc import Collection, Sequence

from nwsim.views.labels import Record, split_traits
from nwsim.views.sheet import Sheet, Table
from nwsim.views.wording import decimals_for, percent, span, value_text


def win_rate_table(
    document: Record, rows: Sequence[Record], columns: Collection[str] = ()
) -> Sheet:
    """What all rows share goes in a line above. Keys in `columns` get a column of their own."""
    shared, labels = split_traits(rows, columns)
    shared.pop("players", None)
    if shared.get("variant") == document["box"]:
        del shared["variant"]
    games = {row["games"] for row in rows}
    decimals = decimals_for(min(row["ci_high"] - row["ci_low"] for row in rows))
    any_stalled = any(row["outcomes"]["stalled"] for row in rows)
    cells = []
    for row, label in zip(rows, labels, strict=True):
        label = {"players": str(row["players"]), **label}
        label |= {key: value_text(row["set"][key]) for key in columns}
        count = {"games": f"{row['games']:,}"} if len(games) > 1 else {}
        cells.append(label | count | _figures(row, decimals, any_stalled))
    shared |= {"games": f"{min(games):,}"} if len(games) == 1 else {}
    title = "; ".join(
        f"{k}: {text}" for k, text in {"Box": document["box"], **shared}.items() if text
    )
    return [title, Table(cells, len(label), "win rate")]


def _figures(row: Record, decimals: int, with_stalled: bool) -> dict[str, str]:
    endings = ["all_dead", "out_of_cards", *["stalled"] * with_stalled]
    return {
        "win rate": percent(row["win_rate"], decimals),
        "95% interval": span(row["ci_low"], row["ci_high"], decimals),
        **{end.replace("_", " "): percent(row["outcomes"][end] / row["games"]) for end in endings},
        "mean turns": f"{row['mean_turns']:.1f}",
        "monsters defeated": f"{row['mean_monsters_defeated']:.2f}",
    }
