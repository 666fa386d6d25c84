"""Telling rows apart in as few words as possible."""

from collections.abc import Collection, Sequence

from nwsim.box.components import HEROES
from nwsim.studies.details import Record as Record
from nwsim.views.wording import settings_text


def has_usual_heroes(row: Record) -> bool:
    return tuple(row["heroes"]) == HEROES[: len(row["heroes"])]


def players_text(count: int) -> str:
    return f"{count} player{'s' * (count > 1)}"


def party_text(row: Record, among: Sequence[Record] = ()) -> str:
    players = players_text(row["players"])
    alike = (other for other in (row, *among) if other["players"] == row["players"])
    return (
        players if all(map(has_usual_heroes, alike)) else f"{players} ({', '.join(row['heroes'])})"
    )


def traits(row: Record, without: Collection[str] = ()) -> dict[str, str]:
    """`without` names traits, or keys under `set`, to leave out."""
    settings = {key: value for key, value in row["set"].items() if key not in without}
    described = {
        "players": str(row["players"]),
        "heroes": ", ".join(row["heroes"]),
        "variant": row["variant"],
        "set": settings_text(settings),
        "policy": row["policy"],
    }
    return {trait: text for trait, text in described.items() if trait not in without}


def split_traits(
    rows: Sequence[Record], without: Collection[str] = ()
) -> tuple[dict[str, str], list[dict[str, str]]]:
    """What all rows share, and for each row the rest."""
    described = [traits(row, without) for row in rows]
    first = described[0] if described else {}
    shared = {k: v for k, v in first.items() if all(d[k] == v for d in described)}
    hidden = {*shared, *(["heroes"] if all(map(has_usual_heroes, rows)) else [])}
    return shared, [{k: v for k, v in each.items() if k not in hidden} for each in described]


def short_names(rows: Sequence[Record], without: Collection[str] = ()) -> list[str]:
    shared, own = split_traits(rows, without)
    return [_joined(each) or _joined(shared, ("players", "policy")) for each in own]


def shared_text(rows: Sequence[Record], without: Collection[str] = ()) -> str:
    return _joined(split_traits(rows, without)[0], ("players", "variant", "set", "policy"))


def _joined(described: dict[str, str], only: Collection[str] | None = None) -> str:
    return ", ".join(
        players_text(int(text))
        if trait == "players"
        else text.replace(", ", "+")
        if trait == "heroes"
        else text
        for trait, text in described.items()
        if text and (only is None or trait in only)
    )


def base_rows(document: Record) -> list[Record]:
    """Without the many rows that a sensitivity run adds."""
    return document["results"][: document.get("base_row_count")]


def analysis_of(document: Record) -> str:
    """A study that was cut short has only win rates, whatever it was to become."""
    return "run" if document.get("unfinished") else document["analysis"]
