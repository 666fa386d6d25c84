"""Rows in words: telling them apart in as few as possible, and the table of their win rates."""

from collections.abc import Collection, Sequence

from nwsim.box.components import HEROES
from nwsim.language import counted, number, tr
from nwsim.studies.summary import Labels, RowFigures
from nwsim.views.names import (
    box_name,
    hero_name,
    key_name,
    policy_name,
    settings_text,
    value_name,
    with_key,
)
from nwsim.views.sheet import Sheet, Table
from nwsim.views.wording import (
    MEASURE_HEADINGS,
    decimals_for,
    heading_for,
    percent,
    span,
)

Traits = dict[str, str]


def _have_usual_heroes(rows: Sequence[Labels]) -> bool:
    """Whether their player counts say who plays."""
    fourths = {hero for row in rows for hero in row.heroes[len(HEROES) :]}
    pairs = (pair for row in rows for pair in zip(row.heroes, HEROES, strict=False))
    return len(fourths) <= 1 and all(hero == usual for hero, usual in pairs)


def party_text(row: Labels, among: Sequence[Labels] = ()) -> str:
    players = counted(row.players, "player", "players")
    alike = [other for other in (row, *among) if other.players == row.players]
    return (
        players
        if _have_usual_heroes(alike)
        else f"{players} ({', '.join(map(hero_name, row.heroes))})"
    )


def _traits(row: Labels, without: Collection[str]) -> Traits:
    described = {
        "players": str(row.players),
        "heroes": ", ".join(map(hero_name, row.heroes)),
        "variant": box_name(row.variant),
        "set": settings_text({key: value for key, value in row.set.items() if key not in without}),
        "policy": policy_name(row.policy),
    }
    return {trait: text for trait, text in described.items() if trait not in without}


def split_traits(
    rows: Sequence[Labels], without: Collection[str] = ()
) -> tuple[Traits, list[Traits]]:
    """What all rows share, and for each row the rest. `without` names traits, or keys of `set`."""
    described = [_traits(row, without) for row in rows]
    first = described[0] if described else {}
    shared = {k: v for k, v in first.items() if all(d[k] == v for d in described)}
    hidden = {*shared, "heroes"} if _have_usual_heroes(rows) else set(shared)
    return shared, [{k: v for k, v in each.items() if k not in hidden} for each in described]


def short_names(rows: Sequence[Labels], without: Collection[str] = ()) -> list[str]:
    shared, own = split_traits(rows, without)
    return [_joined(each) or _joined(shared, ("players", "policy")) for each in own]


def shared_text(rows: Sequence[Labels], without: Collection[str] = ()) -> str:
    return _joined(split_traits(rows, without)[0], ("players", "variant", "set", "policy"))


def _joined(traits: Traits, only: Collection[str] | None = None) -> str:
    texts = {trait: text for trait, text in traits.items() if only is None or trait in only}
    if "players" in texts:
        texts["players"] = counted(int(texts["players"]), "player", "players")
    if "heroes" in texts:
        texts["heroes"] = texts["heroes"].replace(", ", "+")
    return ", ".join(filter(None, texts.values()))


def win_rate_sentence(name: str, row: RowFigures) -> str:
    return tr(
        "{name}: the team wins {win_rate} of its games ({interval}).",
        name=name,
        win_rate=percent(row.win_rate),
        interval=span(row.ci_low, row.ci_high),
    )


def win_rate_table(box: str, rows: Sequence[RowFigures], columns: Collection[str] = ()) -> Sheet:
    """What all rows share goes in a line above. Keys in `columns` get a column of their own."""
    shared, labels = split_traits(rows, columns)
    shared.pop("players", None)
    if shared.get("variant") == box_name(box):
        del shared["variant"]
    for trait, typed in (("variant", rows[0].variant), ("policy", rows[0].policy)):
        if trait in shared:
            shared[trait] = with_key(shared[trait], typed)
    if len({row.games for row in rows}) == 1:
        shared["games"] = number(rows[0].games, ",")
    decimals = decimals_for(min(row.ci_high - row.ci_low for row in rows))
    endings = ["all_dead", "out_of_cards"]
    if any(row.outcomes["stalled"] for row in rows):
        endings.append("stalled")
    measures = dict.fromkeys(name for row in rows for name in row.mean_by_measure())
    lines = []
    for row, label in zip(rows, labels, strict=True):
        line = {heading_for(k): text for k, text in {"players": str(row.players), **label}.items()}
        line |= {key_name(key): value_name(row.set.get(key, "-")) for key in columns}
        label_count = len(line)
        if "games" not in shared:
            line[tr("games")] = number(row.games, ",")
        line[tr("win rate")] = percent(row.win_rate, decimals)
        line[tr("95% interval")] = span(row.ci_low, row.ci_high, decimals)
        line |= {heading_for(end): percent(row.outcomes[end] / row.games) for end in endings}
        for name in measures:
            (heading, digits), mean = MEASURE_HEADINGS[name], row.mean_by_measure().get(name)
            line[tr(heading)] = "-" if mean is None else number(mean, f".{digits}f")
        lines.append(line)
    title = "; ".join(
        f"{heading_for(k)}: {text}" for k, text in {"Box": box_name(box), **shared}.items() if text
    )
    return [title, Table(lines, label_count, tr("win rate"))]
