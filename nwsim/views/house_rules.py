"""Changes to a box, as a family would say them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from nwsim.box.components import POWERS
from nwsim.box.schema import PARTIES, split_party
from nwsim.box.spelling import word
from nwsim.language import alternatives, listing, msg, nouns, plural, tr
from nwsim.views.wording import value_text

Nouns = tuple[str, str]
_NUMBERS = (
    *(msg("zero"), msg("one"), msg("two"), msg("three"), msg("four")),
    *(msg("five"), msg("six"), msg("seven"), msg("eight"), msg("nine")),
)
_CARD, _LIFE, _TURN = nouns("card", "cards"), nouns("life", "lives"), nouns("turn", "turns")
_BLANK, _TOKEN = nouns("blank", "blanks"), nouns("token", "tokens")
_SECOND = nouns("second", "seconds")
PIECES = {
    "cards.skull": nouns("skull", "skulls"),
    "cards.bandage": nouns("bandage", "bandages"),
    "cards.vega": nouns("Vega card", "Vega cards"),
    "cards.crossroad": nouns("crossroad card", "crossroad cards"),
    "cards.nightwatch": nouns("nightwatch card", "nightwatch cards"),
    "monsters.cards": nouns("monster card", "monster cards"),
    "monsters.blanks": _BLANK,
    **{f"cards.{power}": nouns("{power} card", "{power} cards") for power in POWERS},
    **{f"tokens.{power}": nouns("{power} token", "{power} tokens") for power in POWERS},
}
_RULES = {
    "pace.turn_seconds": (_SECOND, msg("take {count} for a turn")),
    "pace.fight_seconds": (_SECOND, msg("add {count} for a fight")),
    "rules.lives": (_LIFE, msg("start with {count} each")),
    "rules.max_lives": (_LIFE, msg("heal up to {count}")),
    "rules.hand_limit": (_CARD, msg("hold at most {count} each")),
    "rules.opening_cards": (_CARD, msg("start with {count} each")),
    "rules.revive_after": (_TURN, msg("after {count} dead, come back with one life")),
    "monsters.tokens_each": (_TOKEN, msg("lay {count} at each monster")),
    "monsters.blanks_per_absent_hero": (_BLANK, msg("with two players, shuffle in {count}")),
}


class Reading(NamedTuple):
    question: str
    if_yes: str
    if_no: str


# Those that move the win rate most come first.
READINGS = {
    "die_clears_all": Reading(
        msg("A monster has two tokens of one power, and one die shows it. Do both tokens go?"),
        msg("a die removes all tokens of its power"),
        msg("a die removes one token"),
    ),
    "rescue_self": Reading(
        msg("You have missed. May you save yourself with a card of your own?"),
        msg("your own cards count after a miss"),
        msg("only others' cards count after a miss"),
    ),
    "monsters_block": Reading(
        msg("Your walk comes to a monster that is already face up. Must you stop there?"),
        msg("you must stop at every monster"),
        msg("you may walk past a face-up monster"),
    ),
    "win_after_last_card": Reading(
        msg("The last card has been drawn. Do you play on until someone must draw again?"),
        msg("you play on after the last card"),
        msg("you lose when the pile is empty"),
    ),
    "cards_outside_fights": Reading(
        msg("May you play a power card on a monster that nobody is fighting?"),
        msg("power cards also work outside a fight"),
        msg("power cards work only in a fight"),
    ),
    "dead_must_roll": Reading(
        msg("Must a dead hero roll the step die, even if that may use up the cards?"),
        msg("a dead hero must roll"),
        msg("a dead hero may skip a turn"),
    ),
    "turn_back": Reading(
        msg("May you turn round in the middle of a walk?"),
        msg("you may turn back during a walk"),
        msg("never turn back during a walk"),
    ),
    "may_wait": Reading(
        msg("May a living hero skip a turn?"),
        msg("a living hero may skip a turn"),
        msg("a living hero may not skip a turn"),
    ),
    "jump_after_roll": Reading(
        msg("You have rolled, and drawn no card. May you still play Vega in place of walking?"),
        msg("Vega may replace the walk after any roll"),
        msg("after a roll, Vega may replace the walk only if you drew a card"),
    ),
}


def house_rules(new: Mapping[str, Any], old: Mapping[str, Any]) -> str:
    """`old` has the keys of `new`, with or without the players that they are for."""
    parts = []
    for party, opening in (
        ("", ""),
        (PARTIES[2], msg("with two players, {rules}")),
        (PARTIES[3], msg("with three players, {rules}")),
    ):
        if told := _told(new, old, party):
            parts.append(tr(opening, rules=listing(told)) if party else "; ".join(told))
    return "; ".join(parts) or tr("change nothing")


def count_changes(new: Mapping[str, Any], old: Mapping[str, Any]) -> int:
    return sum(len(_told(new, old, party)) for party in ("", *PARTIES.values()))


def _told(new: Mapping[str, Any], old: Mapping[str, Any], party: str) -> list[str]:
    own = {split_party(key)[1]: new[key] for key in new if split_party(key)[0] == party}
    # A box need not list a kind of card that it has none of.
    before = {key: old.get(party + key, old.get(key)) or 0 for key in own}
    return [text for _, text in phrases(own, before)]


def phrases(new: Mapping[str, Any], old: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each with a key that it is about. Keys that make one change have one phrase."""
    left = dict(new)
    if "rules.lives" in new and new["rules.lives"] == new.get("rules.max_lives"):
        del left["rules.max_lives"]
        yield (
            "rules.lives",
            tr("play with {count} each", count=spelt(left.pop("rules.lives"), _LIFE)),
        )
    if {"monsters.cards", "monsters.blanks"} <= set(new):
        fewer = old["monsters.cards"] - new["monsters.cards"]
        if 0 < fewer == new["monsters.blanks"] - old["monsters.blanks"]:
            del left["monsters.cards"], left["monsters.blanks"]
            count = spelt(fewer, PIECES["monsters.cards"])
            yield (
                "monsters.cards",
                tr("count {count} as blank (agree beforehand which)", count=count),
            )
    for key, value in left.items():
        yield key, _phrase(key, value, old[key])


def _phrase(key: str, new: Any, old: Any) -> str:
    table, _, name = key.partition(".")
    if key in PIECES:
        count = spelt(abs(new - old), PIECES[key]).format(power=word(name))
        return tr("add {count}", count=count) if new > old else tr("take out {count}", count=count)
    if key == "rules.revive_after" and not new:
        return tr("a dead hero comes back only with a bandage")
    if key in _RULES:
        return tr(_RULES[key][1], count=spelt(new, _RULES[key][0]))
    if name.endswith(".extra_lives"):
        hero = name.partition(".")[0].title()
        return tr("give {hero} {count} extra", hero=hero, count=spelt(new, _LIFE))
    if key == "rules.draw_on" and new:
        return tr("draw a card when you roll {rolls}", rolls=alternatives(map(str, new)))
    if key == "rules.duds" and new:
        kinds = (plural(2, *PIECES[f"cards.{card}"]).format(power=word(card)) for card in new)
        return tr("put away {kinds} as they are drawn", kinds=listing(kinds))
    if key == "rules.duds":
        return tr("all cards count")
    if table == "readings":
        return tr(READINGS[name].if_yes if new else READINGS[name].if_no)
    return tr("set {key} to {value}", key=key, value=value_text(new))


def spelt(count: int, names: Nouns) -> str:
    return f"{in_words(count)} {plural(count, *names)}"


def in_words(count: int) -> str:
    return tr(_NUMBERS[count]) if count < len(_NUMBERS) else str(count)
