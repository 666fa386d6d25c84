"""Changes to a box as a family would say them, in English and in the rulebook's Dutch."""

from collections.abc import Mapping
from typing import Any

from nwsim.box.components import POWERS
from nwsim.box.spelling import DUTCH
from nwsim.views.wording import LANGUAGES, listing, value_text

_NUMBERS = (
    ("no", "geen"), ("one", "één"), ("two", "twee"), ("three", "drie"), ("four", "vier"),
    ("five", "vijf"), ("six", "zes"), ("seven", "zeven"), ("eight", "acht"), ("nine", "negen"),
)  # fmt: skip
# In each language, the singular and the plural.
_CARD = ("card", "cards"), ("kanskaart", "kanskaarten")
_LIFE = ("life", "lives"), ("leven", "levens")
_BLANK = ("blank", "blanks"), ("blanco monsterkaart", "blanco monsterkaarten")
_TOKEN = ("token", "tokens"), ("krachtkaartje", "krachtkaartjes")
_PIECES = {
    "cards.skull": (("skull", "skulls"), ("doodshoofd", "doodshoofden")),
    "cards.bandage": (("bandage", "bandages"), ("verbandkist", "verbandkisten")),
    "cards.vega": (("Vega card", "Vega cards"), ("Vegakaart", "Vegakaarten")),
    "cards.crossroad": (
        ("crossroad card", "crossroad cards"),
        ("kruispuntkaart", "kruispuntkaarten"),
    ),
    "cards.nightwatch": (
        ("nightwatch card", "nightwatch cards"),
        ("Nachtwachtsymbool", "Nachtwachtsymbolen"),
    ),
    "monsters.cards": (("monster card", "monster cards"), ("monsterkaart", "monsterkaarten")),
    "monsters.blanks": _BLANK,
    **{
        f"{table}.{power}": (
            tuple(f"{power} {noun}" for noun in nouns[0]),
            tuple(f"{noun} met {DUTCH[power]}" for noun in nouns[1]),
        )
        for table, nouns in (("cards", _CARD), ("tokens", _TOKEN))
        for power in POWERS
    },
}
_SECOND = ("second", "seconds"), ("seconde", "seconden")
_RULES = {
    "pace.turn_seconds": (_SECOND, "take {} for a turn", "doe {} over een beurt"),
    "pace.fight_seconds": (_SECOND, "add {} for a fight", "doe bij een gevecht {} langer"),
    "rules.lives": (_LIFE, "start with {} each", "begin elk met {}"),
    "rules.max_lives": (_LIFE, "heal up to {}", "genees tot hoogstens {}"),
    "rules.hand_limit": (_CARD, "hold at most {} each", "houd elk hoogstens {}"),
    "rules.opening_cards": (_CARD, "start with {} each", "begin elk met {}"),
    "monsters.tokens_each": (_TOKEN, "lay {} at each monster", "leg {} bij elke monsterkaart"),
    "monsters.blanks_per_absent_hero": (
        _BLANK, "with two players, shuffle in {}", "schud met twee spelers {} mee",
    ),
}  # fmt: skip
_AS_BLANKS = (
    "count {} as blank (agree beforehand which)",
    "tel {} als blanco (spreek vooraf af welke)",
)
# When a reading is true, and when it is false.
_READINGS = {
    "die_clears_all": (
        (
            "a die removes all tokens of its power",
            "een krachtsteen haalt alle gelijke krachtkaartjes weg",
        ),
        ("a die removes one token", "een krachtsteen haalt één krachtkaartje weg"),
    ),
    "monsters_block": (
        ("you must stop at every monster", "stop bij elk monster"),
        ("you may walk past a face-up monster", "je mag voorbij een omgedraaid monster stappen"),
    ),
    "turn_back": (
        ("you may turn back during a walk", "je mag omkeren tijdens het stappen"),
        ("never turn back during a walk", "keer niet om tijdens het stappen"),
    ),
    "may_wait": (
        ("a living hero may skip a turn", "een levende speler mag een beurt overslaan"),
        ("a living hero may not skip a turn", "een levende speler mag geen beurt overslaan"),
    ),
    "dead_must_roll": (
        ("a dead hero must roll", "een dode speler moet met de stapsteen gooien"),
        ("a dead hero may skip a turn", "een dode speler mag een beurt overslaan"),
    ),
    "cards_outside_fights": (
        ("power cards also work outside a fight", "krachtsymbolen werken ook buiten een gevecht"),
        ("power cards work only in a fight", "krachtsymbolen werken alleen in een gevecht"),
    ),
    "rescue_self": (
        ("your own cards count after a miss", "na een misser tellen je eigen kanskaarten ook"),
        ("only others' cards count after a miss", "na een misser tellen alleen andermans kaarten"),
    ),
    "win_after_last_card": (
        ("you play on after the last card", "speel door na de laatste kanskaart"),
        ("you lose when the pile is empty", "je verliest zodra de kanskaarten op zijn"),
    ),
}  # fmt: skip


def house_rules(new: Mapping[str, Any], old: Mapping[str, Any], language: str = "en") -> str:
    side, changed, phrases = LANGUAGES.index(language), dict(new), []
    if {"monsters.cards", "monsters.blanks"} <= set(new):
        fewer = old["monsters.cards"] - new["monsters.cards"]
        if 0 < fewer == new["monsters.blanks"] - old["monsters.blanks"]:
            phrases.append(
                _AS_BLANKS[side].format(_counted(fewer, _PIECES["monsters.cards"], side))
            )
            del changed["monsters.cards"], changed["monsters.blanks"]
    # A box need not list a kind of card that it has none of.
    others = [_phrase(key, value, old.get(key, 0), side) for key, value in changed.items()]
    return "; ".join(others + phrases) or ("change nothing", "verander niets")[side]


def _phrase(key: str, new: Any, old: Any, side: int) -> str:
    if key in _PIECES:
        sentences = (
            ("add {}", "voeg {} toe") if new > old else ("take out {}", "haal {} uit het spel")
        )
        return sentences[side].format(_counted(abs(new - old), _PIECES[key], side))
    if key in _RULES:
        nouns, *wordings = _RULES[key]
        return str(wordings[side]).format(_counted(new, nouns, side))
    if key == "rules.duds":
        names = [_PIECES[f"cards.{card}"][side][1] for card in new]
        if not names:
            return ("all cards count", "alle kanskaarten tellen")[side]
        kinds = listing(names, ("and", "en")[side])
        return ("put away {} as they are drawn", "leg {} meteen weg als je ze trekt")[side].format(
            kinds
        )
    if key.startswith("readings."):
        if_true, if_false = _READINGS[key.removeprefix("readings.")]
        return if_true[side] if new else if_false[side]
    return ("set {} to {}", "zet {} op {}")[side].format(key, value_text(new))


def _counted(count: int, nouns: Any, side: int) -> str:
    number = _NUMBERS[count][side] if count < len(_NUMBERS) else count
    singular, plural = nouns[side]
    return f"{number} {singular if count == 1 else plural}"
