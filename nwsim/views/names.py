"""Boxes, variants, policies and keys, by names that a parent reads.

In English a name is what is typed. A user's own names always stay as they are.
"""

import re
from collections.abc import Mapping

from nwsim.ai.tips import split_tips
from nwsim.box.abilities import ABILITIES, KINDS
from nwsim.box.spelling import word
from nwsim.language import ENGLISH, language, listing, msg, tr
from nwsim.views.abilities import ability_key_text
from nwsim.views.readings import reading_in_words
from nwsim.views.tips import TIP_WORDS
from nwsim.views.wording import card_text, hero_text, own_text, value_text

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
_KEYS = {
    "rules.lives": msg("the lives that each hero starts with"),
    "rules.max_lives": msg("the most lives that a hero can have"),
    "rules.opening_cards": msg("the cards that each hero starts with"),
    "rules.hand_limit": msg("the most cards in a hand"),
    "rules.step_die": msg("the faces of the step die"),
    "rules.draw_on": msg("the rolls on which a card is drawn"),
    "rules.duds": msg("the kinds of card that do nothing"),
    "rules.revive_after": msg("the turns after which a dead hero comes back"),
    "pace.turn_seconds": msg("the seconds that a turn takes"),
    "pace.fight_seconds": msg("the seconds that a fight adds to a turn"),
    "monsters.cards": msg("the number of monster cards"),
    "monsters.tokens_each": msg("the tokens that each monster gets"),
    "monsters.blanks": msg("the number of blank monster cards"),
    "monsters.blanks_per_absent_hero": msg("the blanks that come in for a hero who does not play"),
    "board": msg("the board"),
}
# As `with_seats` names a table: "casual with keelin=skilled wilko=novice".
_SEAT = re.compile(r"(?:^| with |(?<![,:]) )(\w+)=(?=\D)")


def box_name(name: str) -> str:
    """Of a box, a variant, or several of them joined by + or listed with commas."""
    if language() == ENGLISH:
        return name
    return "".join(DUTCH_BOXES.get(part, part) for part in re.split(r"(\+|, )", name))


def hero_name(hero: str) -> str:
    return hero if language() == ENGLISH else hero_text(hero)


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
            tr("{hero} plays as {name}", hero=hero_text(hero), name=_team_name(own))
            for hero, own in zip(seats[::2], seats[1::2], strict=True)
        ),
    )


def _team_name(name: str) -> str:
    plain, tips = split_tips(name)
    if tips:
        titles = (f"'{tr(TIP_WORDS[tip].title)}'" if tip in TIP_WORDS else tip for tip in tips)
        return tr("{team} that keeps to {tips}", team=_team_name(plain), tips=listing(titles))
    team, _, parameters = name.partition(":")
    if team.lower() not in DUTCH_TEAMS:
        return name
    if not parameters:
        return DUTCH_TEAMS[team.lower()]
    pairs = (each.partition("=") for each in re.split(r",(?=\s*[^\W\d]\w*\s*=)", parameters))
    words = (
        f"{_parameter_name(key.strip())} {_DUTCH_EFFORTS.get(value, value).replace('.', ',')}"
        for key, _, value in pairs
    )
    return tr("{team} with {parameters}", team=DUTCH_TEAMS[team.lower()], parameters=listing(words))


def _parameter_name(name: str) -> str:
    return name if language() == ENGLISH else _DUTCH_PARAMETERS.get(name, name)


def with_key(name: str, typed: str) -> str:
    """A name, followed by what to type if that differs. Seats are typed otherwise."""
    return name if name == typed or _SEAT.search(typed) else f"{name} ({typed})"


def key_name(key: str) -> str:
    """Of the box, or of a policy."""
    if language() == ENGLISH:
        return key
    table, _, name = key.partition(".")
    return _parameter_name(name) if table == "policy" else key_in_words(key)


def value_name(value: object) -> str:
    return value_text(value) if language() == ENGLISH else value_in_words(value)


def settings_text(settings: Mapping[str, object]) -> str:
    def text(key: str, value: object) -> str:
        if language() == ENGLISH:
            return f"{key}={value_text(value)}"
        if key.startswith("readings."):
            return tr("the rule '{rule}'", rule=reading_in_words(key, bool(value)))
        return tr("{key} at {value}", key=key_name(key), value=value_name(value))

    return ", ".join(text(*each) for each in settings.items())


def key_in_words(key: str) -> str:
    table, _, name = key.partition(".")
    if key in _KEYS:
        return tr(_KEYS[key])
    if key.startswith(KINDS):
        return tr(
            "the number of monsters of the kind {kind}", kind=own_text(key.removeprefix(KINDS))
        )
    if key.startswith(ABILITIES) and "." in name:
        return ability_key_text(*name.split("."))
    if table == "policy":
        return tr("the parameter {name} of the way to play", name=_parameter_name(name))
    if table in ("cards", "tokens"):
        if not name:
            return tr("the numbers of cards") if table == "cards" else tr("the numbers of tokens")
        kind = card_text(name)
        return (
            tr("the number of {kind} cards", kind=kind)
            if table == "cards"
            else tr("the number of {kind} tokens", kind=kind)
        )
    if table == "heroes" and "." in name:
        hero, _, what = name.partition(".")
        if what == "extra_lives":
            return tr("{hero}'s extra lives", hero=hero_text(hero))
        return (
            tr("{hero}'s power dice", hero=hero_text(hero))
            if what == "dice"
            else tr("{hero}'s own power", hero=hero_text(hero))
        )
    if table == "readings" and name:
        return tr("whether {rule}", rule=reading_in_words(key, True))
    return tr("the board's {name}", name=name.replace(".", ": ")) if table == "board" else key


def value_in_words(value: object) -> str:
    if not isinstance(value, list | tuple):
        return (
            (tr("yes") if value else tr("no"))
            if isinstance(value, bool)
            else word(value_text(value))
        )
    parts = [*map(value_in_words, value)]
    if not any(isinstance(item, list | tuple) for item in value):
        return ", ".join(parts) or tr("none")
    return f"{len(parts)} × ({parts[0]})" if len(set(parts)) == 1 else "; ".join(parts)
