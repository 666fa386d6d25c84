"""The choices of a position, ranked. static/hints.js shows them."""

from collections.abc import Iterator, Sequence

import msgspec

from nwsim.ai.forecasting import fit_for
from nwsim.analyses.advise.hints import estimated, hint_for
from nwsim.analyses.advise.reasons import Candidate
from nwsim.app.choices import Choice, choices_in
from nwsim.engine import state
from nwsim.engine.positions import GameState
from nwsim.errors import InputError
from nwsim.games.forecasts import Estimator
from nwsim.language import tr
from nwsim.views.wording import card_text, hero_text, percent

MOST_HINTS = 6
Rated = tuple[Choice, Candidate]


class Hint(msgspec.Struct):
    choice: Choice
    text: str
    chance: str
    rank: int  # that of its group, whose choices cannot be told apart
    reason: str = ""  # only the first has one


def hints_for(position: GameState, laid: Sequence[str] = ()) -> list[Hint]:
    """The best first. At the set-up, `laid` has a move for each tile, as the page has turned it."""
    if not position.is_question:
        raise InputError(tr("there is nothing to choose here."))
    fit_for(position.kit.tables, announce=lambda text: None)  # the page shows the wait
    estimator = Estimator(position.kit.tables)
    is_set_up = position.game.phase == state.LAY_TILE
    choices = _layouts(position, laid) if is_set_up else choices_in(position)
    rated = _worth_showing([(each, estimated(position, each.moves, estimator)) for each in choices])
    groups, reason = hint_for(position, [candidate for _, candidate in rated], estimator)
    hints = [
        Hint(rated[n][0], _text(rated[n][0]), _chance_text(rated[n][1].chance), rank)
        for rank, group in enumerate(groups, 1)
        for n in group
    ]
    hints[0].reason = reason.text()
    return hints[:MOST_HINTS]


def _worth_showing(rated: Sequence[Rated]) -> list[Rated]:
    """Of the choices with one card, only the best two."""
    walking = max((each.chance for choice, each in rated if choice.kind == "walk"), default=0)
    shown = list[Rated]()
    # Of two that are equal, the one that keeps its card comes first.
    for choice, each in sorted(rated, key=lambda pair: (-pair[1].chance, bool(pair[0].card))):
        alike = [other for other, _ in shown if choice.card and other.card == choice.card]
        is_wasted = choice.kind == "halt" and each.chance <= walking
        if not is_wasted and len(alike) < 2 and all(choice.text != c.text for c in alike):
            shown.append((choice, each))
    return shown


def _text(choice: Choice) -> str:
    card = tr("{holder}'s {card}", holder=hero_text(choice.holder), card=card_text(choice.card))
    return f"{choice.text} ({card})" if choice.holder else choice.text


def _chance_text(chance: float) -> str:
    """Only what is certain shows as 0% or 100%."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "<1%" if chance < 0.5 else ">99%"
    return percent(chance, 0)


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
