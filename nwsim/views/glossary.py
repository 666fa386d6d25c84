"""What a report's variants, policies and keys mean, for someone who has not read the manual."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from nwsim.ai.catalogue import catalogue
from nwsim.box.schema import own_table
from nwsim.engine.state import ROLES
from nwsim.language import alternatives, listing, msg, tr
from nwsim.studies.files import Manifest, ManifestRow
from nwsim.studies.summary import Json, RowFigures
from nwsim.views.house_rules import HouseRule, explanations, house_rules, phrases
from nwsim.views.names import (
    box_name,
    key_in_words,
    key_name,
    policy_name,
    value_in_words,
    with_key,
)
from nwsim.views.wording import ROLE_NAMES, hero_text, own_text, sentence

MOST_VALUES_NAMED, MOST_TERMS = 3, 40
_TERMS = {
    msg("a miss"): msg(
        "A throw of the power dice that takes no token. It costs a life unless a card helps."
    ),
    msg("a skull"): msg("A card that costs a life to whoever draws it."),
    msg("the dead spell"): msg("The most turns of its own in a row that any hero began dead."),
    msg("the quiet spell"): msg("The most turns in a row without a fight."),
    msg("a point"): msg("One percent of all games: 52% is two points more than 50%."),
}


def _asked(manifest: Manifest) -> list[tuple[ManifestRow, Json]]:
    """Each row that was asked for, with its box's values."""
    rows = manifest["study"]["rows"] if "study" in manifest else manifest["rows"]
    return [(row, manifest["boxes"][row["box"]]["values"]) for row in rows]


def boxes_played(manifest: Manifest) -> list[Json]:
    return [values for _, values in _asked(manifest)]


def assumed_values(manifest: Manifest) -> dict[str, str]:
    """As they were played, which is not the guess if an option has changed it."""
    boxes, found = boxes_played(manifest), {}
    for key, guess in manifest["assumed"].items():
        played = dict.fromkeys(value_in_words(box[key]) for box in boxes if key in box)
        if guess is None or not played:
            found[key_in_words(key)] = tr("all of it")
        else:
            few = len(played) <= MOST_VALUES_NAMED
            by_row = tr(", by row") if len(played) > 1 else ""
            found[key_in_words(key)] = (
                alternatives(played) + by_row if few else tr("it differs by row")
            )
    return found


def glossary(rows: Sequence[RowFigures], manifest: Manifest) -> dict[str, str]:
    keys = dict.fromkeys(key for row in rows for key in row.set)
    terms = [
        *_variants(_asked(manifest), keys),
        *_policies(manifest["policies"], {row.policy for row in rows}),
        *((key, sentence(key_in_words(key))) for key in keys if key_name(key) == key),
    ]
    return dict(terms[:MOST_TERMS]) | {tr(term): tr(meaning) for term, meaning in _TERMS.items()}


def _variants(
    asked: Sequence[tuple[ManifestRow, Json]], varied: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """Each is told against the first box that the same heroes play."""
    first: dict[object, tuple[str, Mapping[str, Any]]] = {}
    told: dict[str, dict[str, int]] = {}
    for row, values in asked:
        name, plain = first.setdefault(tuple(row["heroes"]), (row["variant"], values))
        if name != row["variant"] and row["players"] not in told.get(row["variant"], {}).values():
            unvaried = values | {key: plain[key] for key in varied if key in plain}
            rules = house_rules(unvaried, plain, row["heroes"])
            rules = [_whatever_its_values(rule, varied) for rule in rules]
            text = tr("Compared with {name}: {text}.", name=box_name(name), text=phrases(rules))
            told.setdefault(row["variant"], {})[" ".join([text, *explanations(rules)])] = row[
                "players"
            ]
    for variant, texts in told.items():
        by_players = (
            tr("For {players} players. {text}", players=players, text=text)
            for text, players in texts.items()
        )
        yield (
            with_key(box_name(variant), variant),
            " ".join(by_players if len(texts) > 1 else texts),
        )


def _whatever_its_values(rule: HouseRule, varied: Iterable[str]) -> HouseRule:
    """One row's values would mislead, if an option sets a key that only this variant has."""
    for key in (key for key in varied if key in rule.settings and own_table(key)):
        name = own_text(own_table(key).rpartition(".")[2])
        return HouseRule(tr("add {name}, as told below", name=name), rule.picture, rule.when)
    return rule


def _policies(teams: Sequence[Json], names: Iterable[str]) -> Iterator[tuple[str, str]]:
    known = catalogue()
    for team in (team for team in teams if team["name"] in names):
        base, _, settings = team["name"].partition(":")
        term = with_key(policy_name(team["name"]), team["name"])
        if seats := team.get("seats"):
            parts = (
                tr("{hero} plays as {name}", hero=hero_text(hero), name=policy_name(own["name"]))
                for hero, own in seats.items()
            )
            yield term, tr("A table at which {parts}.", parts=listing(parts))
            yield from _policies([*seats.values()], [own["name"] for own in seats.values()])
        elif base in known.teams:
            text = tr(known.teams[base].summary).partition(tr(" Try "))[0]
            if settings and term == team["name"]:  # or else the term says so
                text += tr(" Here with {settings}.", settings=settings)
            yield term, tr("A way to play. {text}", text=text)
        else:
            parts = (
                tr(
                    "{name} for {role}",
                    name=team[role]["name"],
                    role=tr(ROLE_NAMES[role]),
                )
                for role in ROLES
            )
            yield term, tr("A way to play, with {parts}.", parts=listing(parts))
