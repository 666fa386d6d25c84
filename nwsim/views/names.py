"""Boxes, variants, policies and keys, by names that a parent reads.

In English a name is what is typed. A user's own names always stay as they are.
"""

import re

from nwsim.box.components import HEROES
from nwsim.language import ENGLISH, language, listing, tr

DUTCH_TEAMS = {
    "random": "een lukraak team",
    "novice": "een beginnersteam",
    "casual": "een gewoon team",
    "family": "een gezin",
    "skilled": "een slim team",
    "expert": "een expertteam",
}
DUTCH_BOXES = {
    "standard": "standaard",
    "easy": "makkelijk",
    "hard": "moeilijk",
    "die_clears_all": "één steen haalt alles weg",
    "monsters_block": "monsters houden tegen",
    "turn_back": "omkeren mag",
    "may_wait": "wachten mag",
    "dead_must_roll": "dode helden gooien",
    "cards_outside_fights": "kaarten buiten gevechten",
    "no_rescue_self": "jezelf niet redden",
    "no_win_after_last_card": "lege stapel verliest",
    "jump_after_roll": "springen na elke worp",
    "three_blanks": "drie blanco's erbij",
    "no_blanks_for_two": "geen blanco's voor twee",
    "extra_life": "een leven extra",
    "one_life_fewer": "een leven minder",
    "bigger_hands": "grotere handen",
    "smaller_hands": "kleinere handen",
    "fewer_skulls": "minder doodshoofden",
    "no_skulls": "geen doodshoofden",
    "more_skulls": "meer doodshoofden",
    "fixed_crossroads": "vaste kruispunten",
}
_DUTCH_PARAMETERS = {"skill": "vaardigheid", "slips": "foutjes", "effort": "denkwerk"}
_DUTCH_EFFORTS = {"low": "laag", "default": "gewoon", "high": "hoog"}
# As `with_seats` names a table: "casual with keelin=skilled wilko=novice".
_SEAT = re.compile(rf"(?:^| with | )({'|'.join(HEROES)})=")


def box_name(name: str) -> str:
    """Of a box, a variant, or several of them joined by + or listed with commas."""
    if language() == ENGLISH:
        return name
    return "".join(DUTCH_BOXES.get(part, part) for part in re.split(r"(\+|, )", name))


def policy_name(name: str) -> str:
    if language() == ENGLISH:
        return name
    team, *seats = _SEAT.split(name)
    if not seats:
        return _team_name(team)
    return tr(
        "{team} in which {seats}",
        team=_team_name(team) or tr("a team"),
        seats=listing(
            tr("{hero} plays as {name}", hero=hero.title(), name=_team_name(own))
            for hero, own in zip(seats[::2], seats[1::2], strict=True)
        ),
    )


def _team_name(name: str) -> str:
    team, _, parameters = name.partition(":")
    if team.lower() not in DUTCH_TEAMS:
        return name
    if not parameters:
        return DUTCH_TEAMS[team.lower()]
    pairs = (each.partition("=") for each in re.split(r",(?=\s*[^\W\d]\w*\s*=)", parameters))
    words = (
        f"{parameter_name(key.strip())} {_DUTCH_EFFORTS.get(value, value).replace('.', ',')}"
        for key, _, value in pairs
    )
    return tr("{team} with {parameters}", team=DUTCH_TEAMS[team.lower()], parameters=listing(words))


def parameter_name(name: str) -> str:
    return name if language() == ENGLISH else _DUTCH_PARAMETERS.get(name, name)


def with_key(name: str, typed: str) -> str:
    """A name, followed by what to type if that differs."""
    return name if name == typed else f"{name} ({typed})"
