"""The choices of a position, ranked. static/hints.js shows them."""

from collections.abc import Iterator, Sequence
from functools import reduce

import msgspec

from nwsim.app.choices import Choice, choices_in
from nwsim.engine import state
from nwsim.engine.positions import GameState
from nwsim.errors import InputError
from nwsim.games.forecasts import Estimator
from nwsim.language import tr
from nwsim.views.wording import card_text, hero_text, percent

MOST_HINTS = 6


class Hint(msgspec.Struct):
    choice: Choice
    text: str
    chance: str


def hints_for(position: GameState, laid: Sequence[str] = ()) -> list[Hint]:
    """The best first, by `expert`'s estimate. Of those with one card, only the best two.

    At the set-up, `laid` has a move for each tile, as it has been turned on the page so far.
    """
    if not position.is_question:
        raise InputError(tr("there is nothing to choose here."))
    estimator, hints = Estimator(position.kit.tables), list[Hint]()
    is_set_up = position.game.phase == state.LAY_TILE
    rated = [
        (estimator.of(reduce(GameState.played, choice.moves, position)), choice)
        for choice in (_layouts(position, laid) if is_set_up else choices_in(position))
    ]
    walking = max((chance for chance, choice in rated if choice.kind == "walk"), default=0)
    for chance, choice in sorted(rated, key=lambda pair: -pair[0]):
        if choice.kind == "halt" and chance <= walking:  # the card would be spent for nothing
            continue
        alike = [h for h in hints if choice.card and h.choice.card == choice.card]
        card = tr("{holder}'s {card}", holder=hero_text(choice.holder), card=card_text(choice.card))
        text = f"{choice.text} ({card})" if choice.holder else choice.text
        if len(alike) < 2 and all(each.choice.text != choice.text for each in alike):
            hints.append(Hint(choice, text, percent(chance)))
    return hints[:MOST_HINTS]


def _layouts(position: GameState, laid: Sequence[str]) -> Iterator[Choice]:
    """Starting as the tiles now lie, and each way to turn one of them first."""
    start, *turns = choices_in(position)
    moves, asked = list(start.moves), position
    for number, text in enumerate(laid[: len(moves)]):
        moves[number] = asked.move(text)
        asked = asked.played(moves[number])
    yield msgspec.structs.replace(start, moves=moves)
    for turn in turns:
        if (move := turn.moves[-1]) != moves[number := len(turn.moves) - 1]:
            changed = [*moves[:number], move, *moves[number + 1 :]]
            yield msgspec.structs.replace(turn, moves=changed)
