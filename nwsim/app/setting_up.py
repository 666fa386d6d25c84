"""Setting up a game from a real table: what the form must know, and its faults in plain words."""

from collections import Counter
from collections.abc import Mapping, Sequence

import msgspec

from nwsim.app.recounts import Recount, in_play, is_guess, recount_for, recounted
from nwsim.app.scenery import Scenery, scenery_of
from nwsim.box.arranging import arranged
from nwsim.box.contents import Box
from nwsim.box.problems import BoxError, Problem
from nwsim.box.starts import SET_UP, Start
from nwsim.errors import InputError
from nwsim.language import tr
from nwsim.views.board.naming import place_text
from nwsim.views.wording import card_text, hero_text


class Setting(msgspec.Struct):
    lives: Mapping[str, tuple[int, int]]  # by hero: at the start, and at most
    held: Sequence[str]  # the kinds of card that can be in a hand
    kinds: Sequence[str]
    uses: Mapping[str, int]  # of the abilities that have a limit
    has_timer: bool
    scenery: Scenery

    @classmethod
    def of(cls, box: Box) -> "Setting":
        lives, most = box["rules.lives"], box["rules.max_lives"]
        extras = {hero: box[f"heroes.{hero}.extra_lives"] for hero in box.heroes}
        return cls(
            {hero: (lives + extra, most + extra) for hero, extra in extras.items()},
            [card for card in box.held_cards if card not in box["rules.duds"]],
            box.monster_kinds,
            {each.name: each.uses for each in box.abilities if each.uses},
            any(each.when == "quiet" for each in box.abilities),
            scenery_of(box),
        )


def box_that_holds(start: Start, box: Box) -> tuple[Box, list[Recount]]:
    """A guessed count gives way to what lies on the table. Any other fault is an InputError."""
    if start.turn == SET_UP:
        return box, []
    showing = Counter(f"cards.{card}" for hero in start.heroes.values() for card in hero.cards)
    showing.update(f"tokens.{token}" for tokens in start.monsters.values() for token in tokens)
    recounts = []
    for key in (key for key in showing if key in box.values):
        while showing[key] > (playing := in_play(box, start.heroes))[key]:
            if not (key in playing and is_guess(box, key)):
                raise InputError(
                    tr(
                        "the table has {count} × {piece}, but these heroes play with {most}.",
                        count=showing[key],
                        piece=piece_text(key),
                        most=playing[key],
                    )
                )
            recounts.append(recount_for(box, key, playing - showing))
            box = recounted(box, recounts[-1])
    try:
        arranged(start, box)
    except BoxError as error:
        raise InputError("\n".join(_in_words(each, box) for each in error.problems)) from None
    return box, recounts


def piece_text(key: str) -> str:
    table, _, name = key.partition(".")
    if table == "cards":
        return tr("{kind} card", kind=card_text(name))
    return tr("{kind} token", kind=card_text(name))


def _in_words(problem: Problem, box: Box) -> str:
    match problem.key.split("."):
        case ["heroes", hero, "at"] if hero in box.heroes:
            return tr(
                "{hero} cannot stand there. A dead hero is never on a face-down card.",
                hero=hero_text(hero),
            )
        case ["heroes", hero, "lives"]:
            most = Setting.of(box).lives[hero][1]
            return tr("{hero} can have at most {most} lives.", hero=hero_text(hero), most=most)
        case ["heroes", hero, "cards"]:
            about = hero_text(hero)
        case ["monsters" | "kinds" | "crossroads", place]:
            about = place_text(place)
        case ["monsters"]:
            about = tr("Monsters")
        case ["pile"]:
            about = tr("Cards in the pile")
        case _:
            return str(problem)
    return f"{about}: {problem.message}"
