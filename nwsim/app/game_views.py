"""What the page shows of a game: the story since the last choice, and the choices now."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

import msgspec

from nwsim.app.choices import Choice, choices_in, costs_a_life
from nwsim.app.open_games import OpenGame
from nwsim.app.scenery import Scenery, Table, scenery_of
from nwsim.engine import state
from nwsim.engine.positions import GameState
from nwsim.engine.rules.triggers import quiet_turns
from nwsim.errors import InputError
from nwsim.games.film import Pieces, frames
from nwsim.games.forecasts import Estimator
from nwsim.language import msg, tr
from nwsim.views.abilities import ability_sentences
from nwsim.views.names import box_name
from nwsim.views.replay.narrator import Narrator
from nwsim.views.wording import card_text, hero_text, own_text, percent

MOST_TURNS_TOLD, MOST_HINTS = 9, 6
_ASKING = {
    state.LAY_TILE: msg("Turn the tiles as you like, and then start."),
    state.ROLLING: msg("What did {hero} roll?"),
    state.DRAWING: msg("Which card did {hero} draw?"),
    state.TURNING_UP: msg("What is on the card that {hero} turns up?"),
    state.SHOWING_TOKEN: msg("Which token comes next for the monster?"),
    state.THROWING: msg("What did {hero} throw?"),
    state.OVER_LIMIT: msg("{hero} has too many cards. Which one goes?"),
    state.BURNING: msg("The top card leaves the pile unused. Which is it?"),
    state.WHICH_TOKEN: msg("Which token do you take?"),
}


class Scene(msgspec.Struct):
    text: str
    table: Table
    is_heading: bool = False
    walk: Sequence[int] = ()
    pictures: Sequence[str | int] = ()  # of the dice, or of the card


class Rule(msgspec.Struct):
    """An ability."""

    name: str
    text: str
    card: str
    standing: str  # its uses left, and how far its timer is


class GameView(msgspec.Struct):
    name: str
    version: str
    title: str
    seats: Mapping[str, str]
    outcome: str | None
    table: Table
    story: list[Scene]
    question: str
    choices: list[Choice]
    can_undo: bool
    can_hint: bool
    is_assumed: bool
    abilities: list[Rule]
    scenery: Scenery | None


class Hint(msgspec.Struct):
    choice: Choice
    text: str
    chance: str


def view_of(opened: OpenGame, name: str, version: str, with_scenery: bool) -> GameView:
    now, choices, box = opened.now, opened.choices(), opened.now.kit.box
    return GameView(
        name,
        version,
        box_name(opened.record.variant),
        opened.record.app.seats,
        now.outcome,
        Table.of(Pieces(now.kit, now.game)),
        list(_story(opened)),
        _question(now, choices),
        choices,
        bool(opened.stops),
        bool(choices) and now.is_question,
        bool(box.assumed or box.open_readings),
        list(_rules(now)),
        scenery_of(box) if with_scenery else None,
    )


def _rules(now: GameState) -> Iterator[Rule]:
    abilities, game = now.kit.box.abilities, now.game
    sentences = ability_sentences(abilities)
    for number, each in enumerate(abilities):
        standing = []
        if each.uses is not None:
            standing.append(tr("Uses left: {uses}.", uses=each.uses - game.used[number]))
        if each.turns > 1 and game.turns:
            count = max(quiet_turns(game), 0) % each.turns
            standing.append(tr("Turns counted so far: {count}.", count=count))
        if each.hero in ("", *now.kit.heroes):
            yield Rule(own_text(each.name), sentences[each.name], each.card, " ".join(standing))


def _question(now: GameState, choices: Sequence[Choice]) -> str:
    game = now.game
    hero = hero_text(now.kit.heroes[game.active])
    if game.phase == state.THROWING and game.depth:
        return tr("{hero} throws again. What do the dice show?", hero=hero)
    if game.phase in _ASKING:
        return tr(_ASKING[game.phase], hero=hero)
    if game.phase == state.HELP_FIGHT:
        if game.tokens_removed:
            return tr("A hit! Do you also play a card?")
        if not costs_a_life(game):
            return tr("A miss, but it costs no life. Do you play a card?")
        return tr("A miss! Play a card, or {hero} loses a life.", hero=hero)
    if game.moment == state.BEFORE_THROW and choices:
        return tr("Does {hero} play a card before the throw?", hero=hero)
    if any(choice.kind == "walk" for choice in choices):
        return tr("Where does {hero} walk?", hero=hero)
    return tr("It is {hero}'s turn.", hero=hero) if choices else ""


def _story(opened: OpenGame) -> Iterator[Scene]:
    """From the start of the turn in which people last chose."""
    now, positions = opened.now, opened.positions
    since = positions[opened.stops[-1] if opened.stops else 0].game.turns
    turn = max(since, now.game.turns - MOST_TURNS_TOLD)
    first = next(n for n, position in enumerate(positions) if position.game.turns >= turn)
    narrator = Narrator(Pieces(now.kit, positions[first].game))
    yield _heading(narrator.pieces)
    told = frames(now.kit, positions[first].game, opened.moves[first:])
    if now.game.phase == state.SHOWING_TOKEN:  # the monster is told with all its tokens
        told = told[:-1]
    for sentence in narrator.tell(told):
        event = sentence.event or {}
        pictures = event.get("faces") or [event[key] for key in ("pips", "card") if key in event]
        if sentence.is_heading:
            yield _heading(narrator.pieces)
        else:
            yield Scene(sentence.text, Table.of(narrator.pieces), False, sentence.walk, pictures)


def _heading(pieces: Pieces) -> Scene:
    text = tr("Turn {turn}, {hero}", turn=pieces.turn, hero=hero_text(pieces.active))
    return Scene(text if pieces.turn else tr("Set-up"), Table.of(pieces), True)


def hints_for(position: GameState) -> list[Hint]:
    """The best first, by `expert`'s estimate. Of those with one card, only the best two."""
    if not position.is_question:
        raise InputError(tr("there is nothing to choose here."))
    estimator, hints = Estimator(position.kit.tables), list[Hint]()
    rated = [
        (estimator.of(reduce(GameState.played, choice.moves, position)), choice)
        for choice in choices_in(position)
    ]
    walking = max((chance for chance, choice in rated if choice.kind == "walk"), default=0)
    for chance, choice in sorted(rated, key=lambda pair: -pair[0]):
        if choice.kind == "halt" and chance <= walking:  # it would walk on, and turn no tile
            continue
        alike = [h for h in hints if choice.card and h.choice.card == choice.card]
        card = tr("{holder}'s {card}", holder=hero_text(choice.holder), card=card_text(choice.card))
        text = f"{choice.text} ({card})" if choice.holder else choice.text
        if len(alike) < 2 and all(each.choice.text != choice.text for each in alike):
            hints.append(Hint(choice, text, percent(chance)))
    return hints[:MOST_HINTS]
