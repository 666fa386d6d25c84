"""What a report's variants, policies and keys mean, for someone who has not read the manual."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from nwsim.ai.catalogue import catalogue
from nwsim.engine.state import ROLES
from nwsim.studies.summary import Json, RowFigures
from nwsim.views.house_rules import house_rules
from nwsim.views.wording import listing, value_text

MOST_VALUES_NAMED, MOST_TERMS = 3, 40
_KEYS = {
    "rules.lives": "the lives that each hero starts with",
    "rules.max_lives": "the most lives that a hero can have",
    "rules.opening_cards": "the cards that each hero starts with",
    "rules.hand_limit": "the most cards in a hand",
    "rules.step_die": "the faces of the step die",
    "rules.draw_on": "the rolls on which a card is drawn",
    "rules.duds": "the kinds of card that do nothing",
    "pace.turn_seconds": "the seconds that a turn takes",
    "pace.fight_seconds": "the seconds that a fight adds to a turn",
    "monsters.cards": "the number of monster cards",
    "monsters.tokens_each": "the tokens that each monster gets",
    "monsters.blanks": "the number of blank monster cards",
    "monsters.blanks_per_absent_hero": "the blanks that come in for a hero who does not play",
    "board": "the board",
}
_TERMS = {
    "a miss": "A throw of the power dice that takes no token. It costs a life unless a card helps.",
    "a skull": "A card that costs a life to whoever draws it.",
    "the dead spell": "The most turns of its own in a row that any hero began dead.",
    "the quiet spell": "The most turns in a row without a fight.",
    "a point": "One percent of all games: 52% is two points more than 50%.",
}


def key_in_words(key: str) -> str:
    table, _, name = key.partition(".")
    if key in _KEYS:
        return _KEYS[key]
    if table == "policy":
        return f"the parameter {name} of the way to play"
    if table in ("cards", "tokens"):
        return f"the number of {name} {table}" if name else f"the numbers of {table}"
    if table == "heroes" and "." in name:
        hero, _, what = name.partition(".")
        return f"{hero.title()}'s {'power dice' if what == 'dice' else 'own power'}"
    if table == "readings" and name:
        return f"whether {house_rules({key: True}, {})}"
    return f"the board's {name.replace('.', ': ')}" if table == "board" else key


def value_in_words(value: Any) -> str:
    if not isinstance(value, list):
        return {True: "yes", False: "no"}[value] if isinstance(value, bool) else value_text(value)
    parts = [*map(value_in_words, value)]
    if not any(isinstance(item, list) for item in value):
        return ", ".join(parts) or "none"
    return f"{len(parts)} × ({parts[0]})" if len(set(parts)) == 1 else "; ".join(parts)


def _asked(manifest: Json) -> list[tuple[Json, Json]]:
    """Each row that was asked for, with its box's values."""
    rows = manifest.get("study", manifest)["rows"]
    return [(row, manifest["boxes"][row["box"]]["values"]) for row in rows]


def assumed_values(manifest: Json) -> dict[str, str]:
    """As they were played, which is not the guess if an option has changed it."""
    boxes, found = [values for _, values in _asked(manifest)], {}
    for key, guess in manifest["assumed"].items():
        played = dict.fromkeys(value_in_words(box[key]) for box in boxes if key in box)
        if guess is None or not played:
            found[key_in_words(key)] = "all of it"
        else:
            few = len(played) <= MOST_VALUES_NAMED
            by_row = ", by row" if len(played) > 1 else ""
            found[key_in_words(key)] = (
                listing(played, "or") + by_row if few else "it differs by row"
            )
    return found


def glossary(rows: Sequence[RowFigures], manifest: Json) -> dict[str, str]:
    keys = dict.fromkeys(key for row in rows for key in row.set)
    terms = [
        *_variants(_asked(manifest), keys),
        *_policies(manifest["policies"], {row.policy for row in rows}),
        *((key, _sentence(key_in_words(key))) for key in keys),
    ]
    return dict(terms[:MOST_TERMS]) | _TERMS


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _variants(
    asked: Sequence[tuple[Json, Json]], varied: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """Each is told against the first box that the same heroes play."""
    first: dict[object, tuple[str, Mapping[str, Any]]] = {}
    told: dict[str, dict[str, int]] = {}
    for row, values in asked:
        name, plain = first.setdefault(tuple(row["heroes"]), (row["variant"], values))
        if name != row["variant"] and row["players"] not in told.get(row["variant"], {}).values():
            changed = {k: v for k, v in values.items() if v != plain.get(k) and k not in varied}
            new_board = any(key.startswith("board.") for key in changed)
            changed = {key: changed[key] for key in changed if not key.startswith("board.")}
            words = [house_rules(changed, plain)] if changed or not new_board else []
            text = "; ".join([*words, *(["play on another board"] if new_board else [])])
            told.setdefault(row["variant"], {})[f"Compared with {name}: {text}."] = row["players"]
    for variant, texts in told.items():
        by_players = (f"For {players} players. {text}" for text, players in texts.items())
        yield variant, " ".join(by_players if len(texts) > 1 else texts)


def _policies(teams: Sequence[Json], names: Iterable[str]) -> Iterator[tuple[str, str]]:
    known = catalogue()
    for team in (team for team in teams if team["name"] in names):
        base, _, settings = team["name"].partition(":")
        if seats := team.get("seats"):
            parts = (f"{hero.title()} plays as {own['name']}" for hero, own in seats.items())
            yield team["name"], f"A table at which {listing(parts)}."
            yield from _policies([*seats.values()], [own["name"] for own in seats.values()])
        elif base in known.teams:
            text = known.teams[base].summary.partition(" Try ")[0]
            yield (
                team["name"],
                f"A way to play. {text}" + (f" Here with {settings}." if settings else ""),
            )
        else:
            parts = (f"{team[role]['name']} for {role}" for role in ROLES)
            yield team["name"], f"A way to play, with {listing(parts)}."
